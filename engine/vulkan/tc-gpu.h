/* An open device, and buffers on it. */
#pragma once

#include "graph/tc-backend-class.h"
#include "vulkan/tc-pipelines.h"

typedef struct {
  TcBackend base;
  TcAdapter adapter;
  VkDevice device;
  VkQueue queue;
  TcPipelines *pipelines;
  guint64 heap_use[VK_MAX_MEMORY_HEAPS]; /* bytes */
} TcGpu;

typedef enum {
  TC_ON_DEVICE,
  TC_FOR_UPLOAD,
  TC_FOR_DOWNLOAD,
} TcPlacement;

typedef struct {
  VkBuffer handle;
  VkDeviceMemory memory;
  guint32 heap;
  gsize bytes; /* of that heap */
  char *data;  /* mapped and coherent, unless TC_ON_DEVICE */
} TcBuffer;

/* Fills in a zeroed `buffer`, which is to be released even after a failure. */
gboolean tc_gpu_allocate(TcGpu *gpu, TcPlacement placement, gsize bytes, TcBuffer *buffer,
                         GError **error);
void tc_gpu_release(TcGpu *gpu, const TcBuffer *buffer);
