/* The choice of back end. A device serves one thread at a time. */
#pragma once

#include "graph/tc-backend.h"

typedef enum {
  TC_DEVICE_AUTO, /* a real GPU, else the CPU */
  TC_DEVICE_CPU,
  TC_DEVICE_VULKAN, /* any Vulkan device, or failure */
} TcDeviceKind;

typedef struct TcDevice TcDevice;

/* With `threads` 0, one for each processor. */
TcDevice *tc_device_open(TcDeviceKind kind, int threads, GError **error);

/* The back end now in use. It lives as long as the device. */
TcBackend *tc_device_get_backend(TcDevice *device);

/* If the GPU was chosen automatically and `cause` says that it is lost or too small, changes to
 * the CPU and gives that: the work is then worth another try. Else NULL. */
TcBackend *tc_device_fall_back(TcDevice *device, const GError *cause);

/* On this back end, and on any that takes over from it. */
void tc_device_start_profile(TcDevice *device);

/* Sentences that name the back end and, where a GPU was wanted, say why it is not one. */
char *tc_device_describe(TcDevice *device);

/* A sentence that says why it fell back, or NULL. */
const char *tc_device_get_notice(const TcDevice *device);

void tc_device_free(TcDevice *device);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcDevice, tc_device_free)
