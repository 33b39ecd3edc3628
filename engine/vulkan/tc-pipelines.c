#include "vulkan/tc-pipelines.h"

#include "vulkan/tc-spirv.h"

#include <string.h>

typedef struct {
  TcVariant variant;
  VkPipeline pipeline;
} Made;

static guint hash_variant(gconstpointer key) {
  const TcVariant *variant = key;
  return g_str_hash(variant->shader) + 31 * variant->constants.halves +
         variant->constants.options[0];
}

static gboolean equal_variants(gconstpointer a, gconstpointer b) {
  const TcVariant *first = a, *second = b;
  return g_str_equal(first->shader, second->shader) &&
         memcmp(&first->constants, &second->constants, sizeof first->constants) == 0;
}

static gboolean create_layouts(TcPipelines *pipelines, GError **error) {
  VkDescriptorSetLayoutBinding bindings[] = {
      {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
      {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, TC_MOST_INPUTS, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
  };
  VkDescriptorSetLayoutCreateInfo set = {.sType =
                                             VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                         .bindingCount = G_N_ELEMENTS(bindings),
                                         .pBindings = bindings};
  VkPushConstantRange push = {VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(TcPushConstants)};
  VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                       .setLayoutCount = 1,
                                       .pSetLayouts = &pipelines->set_layout,
                                       .pushConstantRangeCount = 1,
                                       .pPushConstantRanges = &push};
  VkDevice device = pipelines->device;
  return tc_vk_check(vkCreateDescriptorSetLayout(device, &set, NULL, &pipelines->set_layout),
                     error) &&
         tc_vk_check(vkCreatePipelineLayout(device, &layout, NULL, &pipelines->layout), error);
}

/* The file is a checksum and then the driver's data, which a driver trusts blindly. */
enum {
  CHECKSUM_LENGTH = 32
};

static gboolean read_cache(TcPipelines *pipelines, GError **error) {
  VkPipelineCacheCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
  g_autofree char *contents = NULL;
  gsize length = 0;
  if (g_file_get_contents(pipelines->cache_path, &contents, &length, NULL) &&
      length > CHECKSUM_LENGTH) {
    const char *data = contents + CHECKSUM_LENGTH;
    g_autofree char *checksum =
        g_compute_checksum_for_string(G_CHECKSUM_MD5, data, length - CHECKSUM_LENGTH);
    if (g_str_has_prefix(contents, checksum)) {
      info.pInitialData = data;
      info.initialDataSize = pipelines->cache_bytes = length - CHECKSUM_LENGTH;
    }
  }
  return tc_vk_check(vkCreatePipelineCache(pipelines->device, &info, NULL, &pipelines->cache),
                     error);
}

/* A failure only costs time in the next run. */
static void write_cache(const TcPipelines *pipelines) {
  gsize bytes = 0;
  if (vkGetPipelineCacheData(pipelines->device, pipelines->cache, &bytes, NULL) != VK_SUCCESS ||
      bytes == pipelines->cache_bytes)
    return;
  g_autofree char *contents = g_malloc0(CHECKSUM_LENGTH + bytes);
  char *data = contents + CHECKSUM_LENGTH;
  if (vkGetPipelineCacheData(pipelines->device, pipelines->cache, &bytes, data) != VK_SUCCESS)
    return;
  g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_MD5, data, bytes);
  g_autofree char *folder = g_path_get_dirname(pipelines->cache_path);
  memcpy(contents, checksum, CHECKSUM_LENGTH);
  g_mkdir_with_parents(folder, 0700);
  g_file_set_contents(pipelines->cache_path, contents, CHECKSUM_LENGTH + bytes, NULL);
}

TcPipelines *tc_pipelines_new(const TcAdapter *adapter, VkDevice device, GError **error) {
  g_autoptr(TcPipelines) pipelines = g_new(TcPipelines, 1);
  *pipelines = (TcPipelines){
      .device = device,
      .half = adapter->traits.half,
      .cache_path = g_strdup_printf("%s/tricine/pipelines-%x-%x", g_get_user_cache_dir(),
                                    adapter->properties.vendorID, adapter->properties.deviceID),
      .made = g_hash_table_new_full(hash_variant, equal_variants, g_free, NULL),
  };
  if (!create_layouts(pipelines, error) || !read_cache(pipelines, error))
    return NULL;
  return g_steal_pointer(&pipelines);
}

static VkResult specialise(const TcPipelines *pipelines, VkShaderModule module, Made *made) {
  VkSpecializationMapEntry entries[sizeof made->variant.constants / sizeof(int)];
  for (guint32 id = 0; id < G_N_ELEMENTS(entries); id++)
    entries[id] = (VkSpecializationMapEntry){id, id * sizeof(int), sizeof(int)};
  VkSpecializationInfo constants = {G_N_ELEMENTS(entries), entries, sizeof made->variant.constants,
                                    &made->variant.constants};
  VkComputePipelineCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = module,
                .pName = "main",
                .pSpecializationInfo = &constants},
      .layout = pipelines->layout,
  };
  if (g_str_equal(made->variant.shader, "conv_matrix"))
    info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
  return vkCreateComputePipelines(pipelines->device, pipelines->cache, 1, &info, NULL,
                                  &made->pipeline);
}

VkPipeline tc_pipelines_get(TcPipelines *pipelines, const TcVariant *variant, GError **error) {
  const Made *known = g_hash_table_lookup(pipelines->made, variant);
  if (known)
    return known->pipeline;
  const TcSpirv *spirv = tc_spirv_find(variant->shader, pipelines->half);
  VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                   .codeSize = spirv->bytes,
                                   .pCode = spirv->code};
  VkShaderModule module;
  if (!tc_vk_check(vkCreateShaderModule(pipelines->device, &info, NULL, &module), error))
    return VK_NULL_HANDLE;
  Made made = {.variant = *variant};
  VkResult result = specialise(pipelines, module, &made);
  vkDestroyShaderModule(pipelines->device, module, NULL);
  if (!tc_vk_check(result, error))
    return VK_NULL_HANDLE;
  g_hash_table_add(pipelines->made, g_memdup2(&made, sizeof made));
  return made.pipeline;
}

void tc_pipelines_free(TcPipelines *pipelines) {
  if (g_hash_table_size(pipelines->made) > 0)
    write_cache(pipelines);
  g_autoptr(GList) all = g_hash_table_get_keys(pipelines->made);
  for (const GList *link = all; link; link = link->next)
    vkDestroyPipeline(pipelines->device, ((Made *)link->data)->pipeline, NULL);
  vkDestroyPipelineCache(pipelines->device, pipelines->cache, NULL);
  vkDestroyPipelineLayout(pipelines->device, pipelines->layout, NULL);
  vkDestroyDescriptorSetLayout(pipelines->device, pipelines->set_layout, NULL);
  g_hash_table_unref(pipelines->made);
  g_free(pipelines->cache_path);
  g_free(pipelines);
}
