#include "vulkan/tc-recording.h"

enum {
  /* Dispatches in one submission. A desktop's driver resets a GPU that is busy with one for long.
   */
  BATCH = 128,
  MOST_GROUPS = 65535, /* along one axis, on any device */
};

struct TcRecording {
  const TcGpuWork *work;
  VkDevice device;
  VkDescriptorPool descriptors;
  VkCommandPool pool;
  VkCommandBuffer *batches;
  guint n_batches;
  VkQueryPool clock; /* if timed: a reading before the first step of the plan, and after each */
  guint n_readings;
};

static gboolean create_pools(TcRecording *recording, GError **error) {
  guint sets = MAX(recording->work->schedule->dispatches->len, 1);
  VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, sets * (1 + TC_MOST_INPUTS)};
  VkDescriptorPoolCreateInfo descriptors = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                            .maxSets = sets,
                                            .poolSizeCount = 1,
                                            .pPoolSizes = &size};
  VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                  .queueFamilyIndex = recording->work->gpu->adapter.queue_family};
  VkDevice device = recording->device;
  if (!tc_vk_check(vkCreateDescriptorPool(device, &descriptors, NULL, &recording->descriptors),
                   error) ||
      !tc_vk_check(vkCreateCommandPool(device, &pool, NULL, &recording->pool), error))
    return FALSE;
  recording->n_batches = (sets + BATCH - 1) / BATCH;
  recording->batches = g_new(VkCommandBuffer, recording->n_batches);
  VkCommandBufferAllocateInfo batches = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                         .commandPool = recording->pool,
                                         .commandBufferCount = recording->n_batches};
  return tc_vk_check(vkAllocateCommandBuffers(device, &batches, recording->batches), error);
}

static gboolean create_clock(TcRecording *recording, GError **error) {
  VkQueryPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                .queryCount = recording->work->schedule->plan->steps->len + 1};
  return tc_vk_check(vkCreateQueryPool(recording->device, &info, NULL, &recording->clock), error);
}

static void read_clock(TcRecording *recording, VkCommandBuffer commands) {
  vkCmdResetQueryPool(commands, recording->clock, recording->n_readings, 1);
  vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, recording->clock,
                      recording->n_readings++);
}

typedef struct {
  VkPipelineStageFlags stages;
  VkAccessFlags reads, writes;
} Party;

static const Party shaders = {VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_READ_BIT,
                              VK_ACCESS_SHADER_WRITE_BIT};
static const Party shaders_and_copies = {VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT |
                                             VK_PIPELINE_STAGE_TRANSFER_BIT,
                                         VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT,
                                         VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT};
static const Party host = {VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT, 0};

static void hand_over(VkCommandBuffer commands, Party from, Party to) {
  VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                             .srcAccessMask = from.writes,
                             .dstAccessMask = to.reads | to.writes};
  vkCmdPipelineBarrier(commands, from.stages, to.stages, 0, 1, &barrier, 0, NULL, 0, NULL);
}

/* After all that came before, and before `next`. */
static void record_copies(VkCommandBuffer commands, const GArray *copies, Party next) {
  hand_over(commands, shaders_and_copies, shaders_and_copies);
  for (guint i = 0; i < copies->len; i++) {
    const TcCopy *copy = &g_array_index(copies, TcCopy, i);
    vkCmdCopyBuffer(commands, copy->from, copy->to, 1, &copy->region);
  }
  hand_over(commands, shaders_and_copies, next);
}

static VkDescriptorSet describe_spans(const TcRecording *recording, const TcDispatch *dispatch,
                                      GError **error) {
  const TcGpuWork *work = recording->work;
  VkDescriptorSetAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                      .descriptorPool = recording->descriptors,
                                      .descriptorSetCount = 1,
                                      .pSetLayouts = &work->gpu->pipelines->set_layout};
  VkDescriptorSet set;
  if (!tc_vk_check(vkAllocateDescriptorSets(recording->device, &info, &set), error))
    return VK_NULL_HANDLE;
  VkDescriptorBufferInfo spans[1 + TC_MOST_INPUTS];
  for (int i = 0; i <= TC_MOST_INPUTS; i++) {
    const TcSpan *span = i ? &dispatch->in[i - 1] : &dispatch->out;
    spans[i] =
        (VkDescriptorBufferInfo){work->buffers[span->buffer].handle, span->offset, span->bytes};
  }
  VkWriteDescriptorSet writes[2];
  for (int binding = 0; binding < 2; binding++)
    writes[binding] = (VkWriteDescriptorSet){.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                             .dstSet = set,
                                             .dstBinding = binding,
                                             .descriptorCount = binding ? TC_MOST_INPUTS : 1,
                                             .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                             .pBufferInfo = spans + binding};
  vkUpdateDescriptorSets(recording->device, 2, writes, 0, NULL);
  return set;
}

static gboolean record_dispatch(const TcRecording *recording, VkCommandBuffer commands,
                                const TcDispatch *dispatch, GError **error) {
  TcPipelines *pipelines = recording->work->gpu->pipelines;
  VkPipeline pipeline = tc_pipelines_get(pipelines, &dispatch->variant, error);
  VkDescriptorSet set = pipeline ? describe_spans(recording, dispatch, error) : VK_NULL_HANDLE;
  if (!set)
    return FALSE;
  if (dispatch->waits || recording->clock)
    hand_over(commands, shaders, shaders);
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipelines->layout, 0, 1, &set,
                          0, NULL);
  vkCmdPushConstants(commands, pipelines->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                     sizeof dispatch->push, &dispatch->push);
  guint rows = (dispatch->groups + MOST_GROUPS - 1) / MOST_GROUPS;
  vkCmdDispatch(commands, (dispatch->groups + rows - 1) / rows, rows, 1);
  return TRUE;
}

static gboolean record_batch(TcRecording *recording, guint batch, GError **error) {
  const TcGpuWork *work = recording->work;
  const GArray *list = work->schedule->dispatches;
  VkCommandBuffer commands = recording->batches[batch];
  VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  if (!tc_vk_check(vkBeginCommandBuffer(commands, &begin), error))
    return FALSE;
  if (batch == 0)
    record_copies(commands, work->uploads, shaders);
  if (batch == 0 && recording->clock)
    read_clock(recording, commands);
  for (guint i = batch * BATCH; i < MIN(list->len, (batch + 1) * BATCH); i++) {
    const TcDispatch *dispatch = &g_array_index(list, TcDispatch, i);
    if (!record_dispatch(recording, commands, dispatch, error))
      return FALSE;
    if (recording->clock && (i + 1 == list->len || dispatch[1].node != dispatch->node))
      read_clock(recording, commands);
  }
  if (batch + 1 == recording->n_batches)
    record_copies(commands, work->downloads, host);
  return tc_vk_check(vkEndCommandBuffer(commands), error);
}

TcRecording *tc_recording_new(const TcGpuWork *work, gboolean timed, GError **error) {
  g_autoptr(TcRecording) recording = g_new(TcRecording, 1);
  *recording = (TcRecording){.work = work, .device = work->gpu->device};
  if (!create_pools(recording, error) ||
      (timed && work->gpu->adapter.timestamp_bits && !create_clock(recording, error)))
    return NULL;
  for (guint batch = 0; batch < recording->n_batches; batch++)
    if (!record_batch(recording, batch, error))
      return NULL;
  return g_steal_pointer(&recording);
}

static gboolean add_to_profile(const TcRecording *recording, GError **error) {
  TcGpu *gpu = recording->work->gpu;
  guint count = recording->n_readings;
  g_autofree guint64 *ticks = g_new(guint64, count);
  if (!tc_vk_check(vkGetQueryPoolResults(recording->device, recording->clock, 0, count,
                                         sizeof *ticks * count, ticks, sizeof *ticks,
                                         VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
                   error))
    return FALSE;
  guint64 valid = G_MAXUINT64 >> (64 - gpu->adapter.timestamp_bits);
  double tick_seconds = 1e-9 * gpu->adapter.properties.limits.timestampPeriod;
  for (guint i = 0; i + 1 < count; i++)
    tc_backend_record(&gpu->base, recording->work->schedule->plan->steps->pdata[i],
                      tick_seconds * ((ticks[i + 1] - ticks[i]) & valid));
  return TRUE;
}

gboolean tc_recording_play(TcRecording *recording, GError **error) {
  VkQueue queue = recording->work->gpu->queue;
  VkResult submitted = VK_SUCCESS;
  for (guint batch = 0; batch < recording->n_batches && submitted == VK_SUCCESS; batch++) {
    VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         .commandBufferCount = 1,
                         .pCommandBuffers = &recording->batches[batch]};
    submitted = vkQueueSubmit(queue, 1, &info, VK_NULL_HANDLE);
  }
  VkResult finished = vkQueueWaitIdle(queue); /* even after a failure, so that all can be freed */
  return tc_vk_check(submitted, error) && tc_vk_check(finished, error) &&
         (!recording->clock || add_to_profile(recording, error));
}

void tc_recording_free(TcRecording *recording) {
  vkDestroyQueryPool(recording->device, recording->clock, NULL);
  vkDestroyCommandPool(recording->device, recording->pool, NULL);
  vkDestroyDescriptorPool(recording->device, recording->descriptors, NULL);
  g_free(recording->batches);
  g_free(recording);
}
