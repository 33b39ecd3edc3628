/* The Vulkan back end. Any thread may call these.
 *
 * Here and in its programs, a missing or lost device is TC_ERROR_DEVICE, and work that does not fit
 * the device is TC_ERROR_TOO_LARGE. */
#pragma once

#include "graph/tc-backend.h"

/* Best first. */
typedef enum {
  TC_VULKAN_DISCRETE,
  TC_VULKAN_INTEGRATED,
  TC_VULKAN_OTHER,
  TC_VULKAN_SOFTWARE, /* runs on the processor, as lavapipe does */
} TcVulkanKind;

typedef struct {
  char name[256];
  TcVulkanKind kind;
  guint64 memory_bytes;
  gboolean half;     /* it keeps features in fp16 */
  gboolean matrices; /* it and this build have cooperative matrices */
  const char *lack;  /* something that Tricine needs and it does not have, or NULL */
} TcVulkanInfo;

/* A TcVulkanInfo for each device, best first; empty without a loader or a driver. */
GArray *tc_vulkan_list(void);

typedef enum {
  TC_VULKAN_GPU_ONLY, /* on a machine with no GPU, fails without loading a driver */
  TC_VULKAN_ANY,
} TcVulkanChoice;

/* Opens the best device that lacks nothing. */
TcBackend *tc_vulkan_new(TcVulkanChoice choice, GError **error);
