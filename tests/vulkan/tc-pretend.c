#include "vulkan/tc-pretend.h"

#include "vulkan/tc-loader.h"
#include "vulkan/tc-vulkan.h"

static TcPretence now;

static struct {
  PFN_vkGetPhysicalDeviceProperties properties;
  PFN_vkGetPhysicalDeviceProperties2 properties2;
  PFN_vkGetPhysicalDeviceFeatures2 features;
  PFN_vkGetPhysicalDeviceMemoryProperties memory;
  PFN_vkQueueSubmit submit;
} real;

static void *find_in_chain(void *chain, VkStructureType type) {
  VkBaseOutStructure *link = chain;
  while (link && link->sType != type)
    link = link->pNext;
  return link;
}

static void get_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties *properties) {
  real.properties(device, properties);
  if (now.gpu && properties->deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
    properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_OTHER;
  if (now.span_bytes)
    properties->limits.maxStorageBufferRange = now.span_bytes;
}

static void get_properties2(VkPhysicalDevice device, VkPhysicalDeviceProperties2 *properties) {
  real.properties2(device, properties);
  VkPhysicalDeviceMaintenance3Properties *limits =
      find_in_chain(properties, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES);
  if (limits && now.buffer_bytes)
    limits->maxMemoryAllocationSize = now.buffer_bytes;
}

static void get_features(VkPhysicalDevice device, VkPhysicalDeviceFeatures2 *features) {
  real.features(device, features);
  VkPhysicalDevice16BitStorageFeatures *storage =
      find_in_chain(features, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES);
  if (storage && now.no_half)
    storage->storageBuffer16BitAccess = VK_FALSE;
}

static void get_memory(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties *memory) {
  real.memory(device, memory);
  for (guint32 i = 0; i < memory->memoryHeapCount && now.memory_bytes; i++)
    memory->memoryHeaps[i].size = now.memory_bytes;
}

static VkResult submit(VkQueue queue, guint32 count, const VkSubmitInfo *infos, VkFence fence) {
  return now.lost ? VK_ERROR_DEVICE_LOST : real.submit(queue, count, infos, fence);
}

void tc_pretend(TcPretence pretence) {
  now = pretence;
}

gboolean tc_pretend_start(void) {
  g_autoptr(GArray) devices = tc_vulkan_list();
  if (devices->len == 0) {
    g_print("1..0 # SKIP no Vulkan device, or no validation layer\n");
    return FALSE;
  }
  real.properties = vkGetPhysicalDeviceProperties;
  real.properties2 = vkGetPhysicalDeviceProperties2;
  real.features = vkGetPhysicalDeviceFeatures2;
  real.memory = vkGetPhysicalDeviceMemoryProperties;
  real.submit = vkQueueSubmit;
  vkGetPhysicalDeviceProperties = get_properties;
  vkGetPhysicalDeviceProperties2 = get_properties2;
  vkGetPhysicalDeviceFeatures2 = get_features;
  vkGetPhysicalDeviceMemoryProperties = get_memory;
  vkQueueSubmit = submit;
  return TRUE;
}
