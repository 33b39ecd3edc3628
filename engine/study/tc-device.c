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
};

TcDevice *tc_device_open(TcDeviceKind kind, int threads, GError **error) {
  TcBackend *gpu = kind == TC_DEVICE_VULKAN ? tc_vulkan_new(TC_VULKAN_ANY, error)
                   : kind == TC_DEVICE_AUTO ? tc_vulkan_new(TC_VULKAN_GPU_ONLY, NULL)
                                            : NULL;
  if (!gpu && kind == TC_DEVICE_VULKAN)
    return NULL;
  TcDevice *device = g_new(TcDevice, 1);
  *device = (TcDevice){kind, threads, gpu, gpu ? NULL : tc_cpu_new(threads, TC_CPU_FAST), NULL};
  return device;
}

TcBackend *tc_device_get_backend(TcDevice *device) {
  return device->cpu ? device->cpu : device->gpu;
}

gboolean tc_device_fall_back(TcDevice *device, const GError *cause) {
  if (device->cpu || device->kind != TC_DEVICE_AUTO ||
      !(g_error_matches(cause, TC_ERROR, TC_ERROR_DEVICE) ||
        g_error_matches(cause, TC_ERROR, TC_ERROR_TOO_LARGE)))
    return FALSE;
  device->cpu = tc_cpu_new(device->threads, TC_CPU_FAST);
  device->notice = g_strdup_printf(_("The CPU took over from the GPU: %s"), cause->message);
  return TRUE;
}

const char *tc_device_get_notice(const TcDevice *device) {
  return device->notice;
}

void tc_device_free(TcDevice *device) {
  g_clear_pointer(&device->cpu, tc_backend_free);
  g_clear_pointer(&device->gpu, tc_backend_free);
  g_free(device->notice);
  g_free(device);
}
