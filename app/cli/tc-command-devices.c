#include "cli/tc-cli.h"
#include "cpu/tc-cpu.h"
#include "vulkan/tc-vulkan.h"

#include <glib/gi18n.h>

static void print_device(const TcVulkanInfo *device) {
  static const char *const kinds[] = {
      [TC_VULKAN_DISCRETE] = N_("discrete GPU"),
      [TC_VULKAN_INTEGRATED] = N_("integrated GPU"),
      [TC_VULKAN_OTHER] = N_("GPU"),
      [TC_VULKAN_SOFTWARE] = N_("software, for checks only"),
  };
  g_autofree char *memory = g_format_size_full(device->memory_bytes, G_FORMAT_SIZE_IEC_UNITS);
  g_print("vulkan  %s: %s; %s; %s", device->name, _(kinds[device->kind]), memory,
          device->half ? "fp16" : "fp32");
  if (device->matrices)
    g_print("; %s", _("cooperative matrices"));
  if (device->lack)
    g_print(_("; unusable, as it does not offer %s"), device->lack);
  g_print("\n");
}

static gboolean run(GOptionContext *context, GStrv *arguments, GError **error) {
  if (!tc_cli_parse(context, (GOptionEntry[]){G_OPTION_ENTRY_NULL}, arguments, 0, 0, error))
    return FALSE;
  g_autoptr(TcBackend) cpu = tc_cpu_new(0, TC_CPU_FAST);
  g_print("cpu     %s\n", tc_backend_get_name(cpu));
  g_autoptr(GArray) devices = tc_vulkan_list();
  for (guint i = 0; i < devices->len; i++)
    print_device(&g_array_index(devices, TcVulkanInfo, i));
  if (devices->len == 0)
    g_print("vulkan  %s\n", _("No Vulkan driver with a device was found."));
  g_autoptr(TcBackend) gpu = tc_vulkan_new(TC_VULKAN_GPU_ONLY, NULL);
  g_print("auto    %s\n", tc_backend_get_name(gpu ? gpu : cpu));
  return TRUE;
}

const TcCommand tc_command_devices = {
    .name = "devices",
    .summary = N_("List the devices that can run the network"),
    .example = "tricine devices",
    .run = run,
};
