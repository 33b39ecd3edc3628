/* A device's compute pipelines, made when first asked for. What the driver compiled is kept from
 * run to run in the user's cache folder. */
#pragma once

#include "vulkan/tc-adapter.h"

typedef struct {
  VkDevice device;
  gboolean half;
  VkDescriptorSetLayout set_layout; /* these two serve every shader */
  VkPipelineLayout layout;
  VkPipelineCache cache;
  char *cache_path;
  gsize cache_bytes; /* when it was read */
  GHashTable *made;  /* TcVariant -> VkPipeline */
} TcPipelines;

TcPipelines *tc_pipelines_new(const TcAdapter *adapter, VkDevice device, GError **error);

/* Borrowed. */
VkPipeline tc_pipelines_get(TcPipelines *pipelines, const TcVariant *variant, GError **error);

void tc_pipelines_free(TcPipelines *pipelines);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcPipelines, tc_pipelines_free)
