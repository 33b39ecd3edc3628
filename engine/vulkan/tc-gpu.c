#include "vulkan/tc-gpu.h"

/* The first of the allowed memory types with those properties and with room, or -1. Drivers list
 * the fastest first. Many would rather swap than refuse, so the count of room is our own. */
static int find_memory_type(const TcGpu *gpu, const VkMemoryRequirements *needs,
                            VkMemoryPropertyFlags properties) {
  const VkPhysicalDeviceMemoryProperties *memory = &gpu->adapter.memory;
  for (guint32 i = 0; i < memory->memoryTypeCount; i++) {
    VkMemoryType type = memory->memoryTypes[i];
    if (needs->memoryTypeBits >> i & 1 && (type.propertyFlags & properties) == properties &&
        gpu->heap_use[type.heapIndex] + needs->size <= memory->memoryHeaps[type.heapIndex].size)
      return i;
  }
  return -1;
}

static VkResult add_memory(TcGpu *gpu, TcPlacement placement, TcBuffer *buffer) {
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(gpu->device, buffer->handle, &needs);
  VkMemoryPropertyFlags properties =
      placement == TC_ON_DEVICE
          ? VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT
          : VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  int type = -1;
  if (placement == TC_FOR_DOWNLOAD) /* memory that is not cached is very slow to read */
    type = find_memory_type(gpu, &needs, properties | VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
  if (type < 0)
    type = find_memory_type(gpu, &needs, properties);
  if (type < 0)
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                               .allocationSize = needs.size,
                               .memoryTypeIndex = type};
  VkDeviceMemory memory;
  VkResult result = vkAllocateMemory(gpu->device, &info, NULL, &memory);
  if (result != VK_SUCCESS)
    return result;
  buffer->memory = memory;
  buffer->heap = gpu->adapter.memory.memoryTypes[type].heapIndex;
  buffer->bytes = needs.size;
  gpu->heap_use[buffer->heap] += buffer->bytes;
  return vkBindBufferMemory(gpu->device, buffer->handle, buffer->memory, 0);
}

gboolean tc_gpu_allocate(TcGpu *gpu, TcPlacement placement, gsize bytes, TcBuffer *buffer,
                         GError **error) {
  if (bytes > gpu->adapter.traits.buffer_bytes)
    return tc_vk_check(VK_ERROR_OUT_OF_DEVICE_MEMORY, error);
  VkBufferCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
      .size = bytes,
      .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
               (placement == TC_ON_DEVICE ? VK_BUFFER_USAGE_STORAGE_BUFFER_BIT : 0),
  };
  VkBuffer handle;
  if (!tc_vk_check(vkCreateBuffer(gpu->device, &info, NULL, &handle), error))
    return FALSE;
  buffer->handle = handle;
  if (!tc_vk_check(add_memory(gpu, placement, buffer), error))
    return FALSE;
  return placement == TC_ON_DEVICE ||
         tc_vk_check(
             vkMapMemory(gpu->device, buffer->memory, 0, VK_WHOLE_SIZE, 0, (void **)&buffer->data),
             error);
}

void tc_gpu_release(TcGpu *gpu, const TcBuffer *buffer) {
  vkDestroyBuffer(gpu->device, buffer->handle, NULL);
  vkFreeMemory(gpu->device, buffer->memory, NULL);
  gpu->heap_use[buffer->heap] -= buffer->bytes;
}
