#include "vulkan/tc-vulkan.h"

#include "base/tc-error.h"
#include "vulkan/tc-gpu-program.h"
#include "vulkan/tc-matrix-trial.h"

#include <glib/gi18n.h>

GArray *tc_vulkan_list(void) {
  g_autoptr(GArray) adapters = tc_adapters_find();
  GArray *list = g_array_new(FALSE, FALSE, sizeof(TcVulkanInfo));
  for (guint i = 0; i < adapters->len; i++)
    g_array_append_val(list, g_array_index(adapters, TcAdapter, i).info);
  return list;
}

static void free_backend(TcBackend *backend) {
  TcGpu *gpu = (TcGpu *)backend;
  g_clear_pointer(&gpu->pipelines, tc_pipelines_free);
  vkDestroyDevice(gpu->device, NULL);
  g_free(gpu);
}

static TcBackend *open_adapter(const TcAdapter *adapter, GError **error) {
  static const TcBackendClass class = {tc_gpu_program_new,  tc_gpu_program_write,
                                       tc_gpu_program_run,  tc_gpu_program_read,
                                       tc_gpu_program_free, free_backend};
  VkDevice device;
  if (!tc_adapter_open(adapter, &device, error))
    return NULL;
  TcGpu *gpu = g_new(TcGpu, 1);
  *gpu = (TcGpu){.base.class = &class, .adapter = *adapter, .device = device};
  g_autoptr(TcBackend) owner = &gpu->base;
  vkGetDeviceQueue(device, adapter->queue_family, 0, &gpu->queue);
  gpu->pipelines = tc_pipelines_new(adapter, device, error);
  if (!gpu->pipelines)
    return NULL;
  const TcTraits *traits = &gpu->adapter.traits;
  if (traits->matrices.m)
    tc_matrix_trial(gpu);
  gpu->base.name = g_strdup_printf("%s (Vulkan, %s)", adapter->info.name,
                                   traits->matrices.m ? _("fp16 matrices")
                                   : traits->half     ? "fp16"
                                                      : "fp32");
  return g_steal_pointer(&owner);
}

TcBackend *tc_vulkan_new(TcVulkanChoice choice, GError **error) {
  g_autoptr(GArray) adapters =
      choice == TC_VULKAN_ANY || tc_loader_may_have_gpu() ? tc_adapters_find() : NULL;
  for (guint i = 0; adapters && i < adapters->len; i++) {
    const TcAdapter *adapter = &g_array_index(adapters, TcAdapter, i);
    if (!adapter->info.lack &&
        (choice == TC_VULKAN_ANY || adapter->info.kind != TC_VULKAN_SOFTWARE))
      return open_adapter(adapter, error);
  }
  g_set_error(error, TC_ERROR, TC_ERROR_DEVICE,
              choice == TC_VULKAN_ANY
                  ? _("No usable Vulkan device was found; `tricine devices` lists what there is")
                  : _("No usable GPU was found; `tricine devices` lists what there is"));
  return NULL;
}
