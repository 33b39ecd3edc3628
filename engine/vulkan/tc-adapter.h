/* What a physical device offers, as far as Tricine cares. */
#pragma once

#include "vulkan/tc-gpu-schedule.h"
#include "vulkan/tc-loader.h"
#include "vulkan/tc-vulkan.h"

typedef struct {
  VkPhysicalDevice handle;
  VkPhysicalDeviceProperties properties;
  VkPhysicalDeviceMemoryProperties memory;
  guint32 queue_family;
  guint32 timestamp_bits; /* 0 if that family has no clock */
  TcTraits traits;
  TcVulkanInfo info;
} TcAdapter;

/* A TcAdapter for each device, best first. */
GArray *tc_adapters_find(void);

/* With one queue, and the features that its traits need. */
gboolean tc_adapter_open(const TcAdapter *adapter, VkDevice *device, GError **error);
