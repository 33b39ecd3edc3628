#include "study/tc-device.h"

#include "base/tc-error.h"
#include "cpu/tc-cpu.h"
#include "vulkan/tc-vulkan.h"

#include <glib/gi18n.h>

struct TcDevice {
  TcDeviceKind kind;
  int threads;
  TcBackend *gpu, *cpu; /* the CPU is in use if there is one */
  char *notice;
  GError *absence; /* why no GPU could be chosen */
  gboolean profiling;
};

TcDevice *tc_device_open(TcDeviceKind kind, int threads, GError **error) {
  TcBackend *gpu = NULL;
  g_autoptr(GError) absence = NULL;
  if (kind == TC_DEVICE_VULKAN && !(gpu = tc_vulkan_new(TC_VULKAN_ANY, error)))
    return NULL;
  if (kind == TC_DEVICE_AUTO)
    gpu = tc_vulkan_new(TC_VULKAN_GPU_ONLY, &absence);
  TcDevice *device = g_new(TcDevice, 1);
  *device = (TcDevice){.kind = kind,
                       .threads = threads,
                       .gpu = gpu,
                       .cpu = gpu ? NULL : tc_cpu_new(threads, TC_CPU_FAST),
                       .absence = g_steal_pointer(&absence)};
  return device;
}

void tc_device_start_profile(TcDevice *device) {
  device->profiling = TRUE;
  tc_backend_start_profile(tc_device_get_backend(device));
}

char *tc_device_describe(TcDevice *device) {
  const char *name = tc_backend_get_name(tc_device_get_backend(device));
  if (device->absence)
    return g_strdup_printf(_("Computed on: %s. %s."), name, device->absence->message);
  return g_strdup_printf(_("Computed on: %s."), name);
}

TcBackend *tc_device_get_backend(TcDevice *device) {
  return device->cpu ? device->cpu : device->gpu;
}

TcBackend *tc_device_fall_back(TcDevice *device, const GError *cause) {
  if (device->cpu || device->kind != TC_DEVICE_AUTO ||
      !(g_error_matches(cause, TC_ERROR, TC_ERROR_DEVICE) ||
        g_error_matches(cause, TC_ERROR, TC_ERROR_TOO_LARGE)))
    return NULL;
  device->cpu = tc_cpu_new(device->threads, TC_CPU_FAST);
  if (device->profiling)
    tc_backend_start_profile(device->cpu);
  device->notice = g_strdup_printf(_("The CPU took over from the GPU: %s"), cause->message);
  return device->cpu;
}

const char *tc_device_get_notice(const TcDevice *device) {
  return device->notice;
}

void tc_device_free(TcDevice *device) {
  g_clear_pointer(&device->cpu, tc_backend_free);
  g_clear_pointer(&device->gpu, tc_backend_free);
  g_free(device->notice);
  g_clear_error(&device->absence);
  g_free(device);
}
