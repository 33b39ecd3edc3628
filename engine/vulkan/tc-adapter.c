#include "vulkan/tc-adapter.h"

#include "vulkan/tc-spirv.h"

#include <glib/gi18n.h>

enum {
  MOST_DEVICES = 64,
  MOST_FAMILIES = 16,
};

#ifdef VK_KHR_cooperative_matrix

static gboolean has_extension(VkPhysicalDevice handle, const char *name) {
  guint32 count = 0;
  if (vkEnumerateDeviceExtensionProperties(handle, NULL, &count, NULL) < VK_SUCCESS)
    return FALSE;
  g_autofree VkExtensionProperties *extensions = g_new(VkExtensionProperties, count);
  if (vkEnumerateDeviceExtensionProperties(handle, NULL, &count, extensions) < VK_SUCCESS)
    return FALSE;
  for (guint32 i = 0; i < count; i++)
    if (g_str_equal(extensions[i].extensionName, name))
      return TRUE;
  return FALSE;
}

/* Vulkan 1.3 implies the memory model and the full subgroups that the shader needs too. */
static gboolean has_matrix_features(const TcAdapter *adapter) {
  if (adapter->properties.apiVersion < VK_API_VERSION_1_3 ||
      !has_extension(adapter->handle, VK_KHR_COOPERATIVE_MATRIX_EXTENSION_NAME))
    return FALSE;
  VkPhysicalDeviceShaderFloat16Int8Features arithmetic = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES};
  VkPhysicalDeviceCooperativeMatrixFeaturesKHR matrices = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_FEATURES_KHR,
      .pNext = &arithmetic};
  VkPhysicalDeviceFeatures2 features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                        .pNext = &matrices};
  vkGetPhysicalDeviceFeatures2(adapter->handle, &features);
  return matrices.cooperativeMatrix && arithmetic.shaderFloat16;
}

static gboolean suits_shader(const VkCooperativeMatrixPropertiesKHR *p) {
  return p->AType == VK_COMPONENT_TYPE_FLOAT16_KHR && p->BType == VK_COMPONENT_TYPE_FLOAT16_KHR &&
         p->CType == VK_COMPONENT_TYPE_FLOAT32_KHR && p->ResultType == p->CType &&
         p->scope == VK_SCOPE_SUBGROUP_KHR && (p->MSize == 8 || p->MSize == 16) &&
         (p->NSize == 8 || p->NSize == 16) && (p->KSize == 8 || p->KSize == 16);
}

/* The largest that conv_matrix.comp can use. */
static TcMatrices find_matrices(const TcAdapter *adapter, int subgroup_size) {
  TcMatrices best = {0};
  if (!tc_spirv_find("conv_matrix", adapter->traits.half) || 4 * subgroup_size > TC_MOST_THREADS ||
      !has_matrix_features(adapter))
    return best;
  /* volk may be older than the headers. */
  PFN_vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR list =
      (PFN_vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR)vkGetInstanceProcAddr(
          tc_loader_get_instance(), "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR");
  VkCooperativeMatrixPropertiesKHR offers[128];
  guint32 count = G_N_ELEMENTS(offers);
  for (guint32 i = 0; i < count; i++)
    offers[i] = (VkCooperativeMatrixPropertiesKHR){
        .sType = VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_KHR};
  if (!list || list(adapter->handle, &count, offers) < VK_SUCCESS)
    return best;
  for (guint32 i = 0; i < count; i++) {
    TcMatrices offer = {offers[i].MSize, offers[i].NSize, offers[i].KSize, subgroup_size};
    if (suits_shader(&offers[i]) && offer.m * offer.n * offer.k > best.m * best.n * best.k)
      best = offer;
  }
  return best;
}

static VkResult create_with_matrices(VkPhysicalDevice handle, VkDeviceCreateInfo info,
                                     VkDevice *device) {
  VkPhysicalDeviceVulkan12Features features_12 = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
      .pNext = (void *)info.pNext,
      .shaderFloat16 = VK_TRUE,
      .vulkanMemoryModel = VK_TRUE,
      .vulkanMemoryModelDeviceScope = VK_TRUE};
  VkPhysicalDeviceVulkan13Features features_13 = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
      .pNext = &features_12,
      .computeFullSubgroups = VK_TRUE};
  VkPhysicalDeviceCooperativeMatrixFeaturesKHR matrices = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_FEATURES_KHR,
      .pNext = &features_13,
      .cooperativeMatrix = VK_TRUE};
  info.pNext = &matrices;
  info.enabledExtensionCount = 1;
  info.ppEnabledExtensionNames = (const char *[]){VK_KHR_COOPERATIVE_MATRIX_EXTENSION_NAME};
  return vkCreateDevice(handle, &info, NULL, device);
}

#endif

static gboolean find_queue_family(TcAdapter *adapter) {
  VkQueueFamilyProperties families[MOST_FAMILIES];
  guint32 count = MOST_FAMILIES;
  vkGetPhysicalDeviceQueueFamilyProperties(adapter->handle, &count, families);
  gboolean found = FALSE;
  for (guint32 i = 0; i < count; i++) {
    VkQueueFlags flags = families[i].queueFlags;
    /* One that does not draw leaves the desktop responsive. */
    if (flags & VK_QUEUE_COMPUTE_BIT && (!found || !(flags & VK_QUEUE_GRAPHICS_BIT))) {
      adapter->queue_family = i;
      adapter->timestamp_bits = families[i].timestampValidBits;
      found = TRUE;
    }
  }
  return found;
}

/* Fills in the rest of `adapter`, and gives what it lacks. */
static const char *examine(TcAdapter *adapter) {
  const VkPhysicalDeviceLimits *limits = &adapter->properties.limits;
  if (adapter->properties.apiVersion < VK_API_VERSION_1_1)
    return "Vulkan 1.1";
  VkPhysicalDevice16BitStorageFeatures storage = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES};
  VkPhysicalDeviceFeatures2 features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                        .pNext = &storage};
  vkGetPhysicalDeviceFeatures2(adapter->handle, &features);
  VkPhysicalDeviceSubgroupProperties subgroups = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
  VkPhysicalDeviceMaintenance3Properties allocation = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES, .pNext = &subgroups};
  VkPhysicalDeviceProperties2 properties = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                            .pNext = &allocation};
  vkGetPhysicalDeviceProperties2(adapter->handle, &properties);
  adapter->traits = (TcTraits){
      .buffer_bytes = MIN(allocation.maxMemoryAllocationSize, 1 << 30), /* any device allows that */
      .span_bytes = limits->maxStorageBufferRange,
      .alignment = limits->minStorageBufferOffsetAlignment,
      .half = storage.storageBuffer16BitAccess,
  };
#ifdef VK_KHR_cooperative_matrix
  adapter->traits.matrices = find_matrices(adapter, subgroups.subgroupSize);
#endif

  if (!find_queue_family(adapter))
    return _("a compute queue");
  if (limits->maxComputeSharedMemorySize < TC_SHARED_BYTES)
    return _("32 KiB of shared memory");
  if (MIN(limits->maxComputeWorkGroupInvocations, limits->maxComputeWorkGroupSize[0]) <
      TC_MOST_THREADS)
    return _("workgroups of 256 threads");
  if (limits->maxPerStageDescriptorStorageBuffers <= TC_MOST_INPUTS ||
      !features.features.shaderStorageBufferArrayDynamicIndexing)
    return _("arrays of 13 storage buffers");
  return NULL;
}

static TcVulkanKind kind_of(VkPhysicalDeviceType type) {
  switch (type) {
  case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
    return TC_VULKAN_DISCRETE;
  case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
    return TC_VULKAN_INTEGRATED;
  case VK_PHYSICAL_DEVICE_TYPE_CPU:
    return TC_VULKAN_SOFTWARE;
  default:
    return TC_VULKAN_OTHER;
  }
}

static TcAdapter describe(VkPhysicalDevice handle) {
  TcAdapter adapter = {.handle = handle};
  TcVulkanInfo *info = &adapter.info;
  vkGetPhysicalDeviceProperties(handle, &adapter.properties);
  vkGetPhysicalDeviceMemoryProperties(handle, &adapter.memory);
  g_strlcpy(info->name, adapter.properties.deviceName, sizeof info->name);
  info->kind = kind_of(adapter.properties.deviceType);
  for (guint32 i = 0; i < adapter.memory.memoryHeapCount; i++)
    if (adapter.memory.memoryHeaps[i].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT)
      info->memory_bytes = MAX(info->memory_bytes, adapter.memory.memoryHeaps[i].size);
  info->lack = examine(&adapter);
  info->half = adapter.traits.half;
  info->matrices = adapter.traits.matrices.m > 0;
  return adapter;
}

static int best_first(gconstpointer a, gconstpointer b) {
  const TcVulkanInfo *first = &((const TcAdapter *)a)->info,
                     *second = &((const TcAdapter *)b)->info;
  if (first->kind != second->kind)
    return first->kind < second->kind ? -1 : 1;
  return (first->memory_bytes < second->memory_bytes) -
         (first->memory_bytes > second->memory_bytes);
}

GArray *tc_adapters_find(void) {
  GArray *adapters = g_array_new(FALSE, FALSE, sizeof(TcAdapter));
  VkInstance instance = tc_loader_get_instance();
  VkPhysicalDevice handles[MOST_DEVICES];
  guint32 count = MOST_DEVICES;
  if (!instance || vkEnumeratePhysicalDevices(instance, &count, handles) < VK_SUCCESS)
    return adapters;
  for (guint32 i = 0; i < count; i++) {
    TcAdapter adapter = describe(handles[i]);
    g_array_append_val(adapters, adapter);
  }
  g_array_sort(adapters, best_first);
  return adapters;
}

gboolean tc_adapter_open(const TcAdapter *adapter, VkDevice *device, GError **error) {
  VkPhysicalDevice16BitStorageFeatures storage = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES,
      .storageBuffer16BitAccess = adapter->traits.half};
  VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                   .queueFamilyIndex = adapter->queue_family,
                                   .queueCount = 1,
                                   .pQueuePriorities = &(float){0.5F}};
  VkPhysicalDeviceFeatures features = {.shaderStorageBufferArrayDynamicIndexing = VK_TRUE};
  VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                             .pNext = &storage,
                             .queueCreateInfoCount = 1,
                             .pQueueCreateInfos = &queue,
                             .pEnabledFeatures = &features};
#ifdef VK_KHR_cooperative_matrix
  if (adapter->traits.matrices.m)
    return tc_vk_check(create_with_matrices(adapter->handle, info, device), error);
#endif
  return tc_vk_check(vkCreateDevice(adapter->handle, &info, NULL, device), error);
}
