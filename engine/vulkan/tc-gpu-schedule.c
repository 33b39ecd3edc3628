#include "vulkan/tc-gpu-schedule.h"

#include "base/tc-error.h"
#include "vulkan/encoders/tc-encoder.h"

#include <glib/gi18n.h>

static void (*const encoders[TC_N_OPS])(TcJob *) = {
    [TC_OP_CONV] = tc_encode_conv,
    [TC_OP_CONV_KERNEL_GRADIENT] = tc_encode_conv_kernel_gradient,
    [TC_OP_MIX] = tc_encode_mix,
    [TC_OP_MAP] = tc_encode_map,
    [TC_OP_REDUCE] = tc_encode_reduce,
    [TC_OP_SOFTMAX] = tc_encode_softmax,
    [TC_OP_GATE] = tc_encode_gate,
    [TC_OP_SCAN] = tc_encode_scan,
    [TC_OP_SCAN_GRADIENT] = tc_encode_scan,
    [TC_OP_WARP] = tc_encode_warp,
    [TC_OP_WARP_IMAGE_GRADIENT] = tc_encode_warp_image_gradient,
    [TC_OP_WARP_FIELD_GRADIENT] = tc_encode_warp_field_gradient,
    [TC_OP_RESIZE] = tc_encode_resize,
    [TC_OP_RESIDUAL] = tc_encode_residual,
};

TcSpan tc_gpu_schedule_locate(const TcGpuSchedule *schedule, const TcNode *node) {
  gsize offset = schedule->plan->offsets[node->id], piece = schedule->traits.buffer_bytes;
  gboolean half = schedule->traits.half && node->params.precision == TC_HALF;
  return (TcSpan){TC_BUFFER_ARENA + offset / piece, offset % piece,
                  (half ? 2 : 4) * tc_shape_count(node->shape), node->shape, half};
}

static gboolean fail_too_large(const TcNode *node, GError **error) {
  TcShape shape = node->shape;
  return tc_fail(error, TC_ERROR_TOO_LARGE,
                 _("The operation %s on %d x %d pixels and %d frames is past the limits of the "
                   "Vulkan device"),
                 tc_op_name(node->op), shape.x, shape.y, shape.t);
}

static gboolean size_arena(TcGpuSchedule *schedule, const GPtrArray *nodes, GError **error) {
  for (guint i = 0; i < nodes->len; i++) {
    TcSpan span = tc_gpu_schedule_locate(schedule, nodes->pdata[i]);
    if (span.bytes > schedule->traits.buffer_bytes)
      return fail_too_large(nodes->pdata[i], error);
    g_array_set_size(schedule->buffer_bytes, MAX(schedule->buffer_bytes->len, span.buffer + 1));
    gsize *size = &g_array_index(schedule->buffer_bytes, gsize, span.buffer);
    *size = MAX(*size, span.offset + span.bytes);
  }
  return TRUE;
}

static gboolean needs_frame_by_frame(const TcGpuSchedule *schedule, const TcNode *node) {
  if (node->op == TC_OP_SCAN || node->op == TC_OP_SCAN_GRADIENT || node->op == TC_OP_RESIDUAL ||
      node->op == TC_OP_CONV_KERNEL_GRADIENT || node->params.axis == TC_FRAMES)
    return FALSE; /* these join frames */
  gsize largest = tc_gpu_schedule_locate(schedule, node).bytes;
  for (int i = 0; i < node->n_inputs; i++)
    if (node->inputs[i])
      largest = MAX(largest, tc_gpu_schedule_locate(schedule, node->inputs[i]).bytes);
  return largest > schedule->traits.span_bytes;
}

/* Frames wrap round, so that a single one stands for all. */
static TcSpan frame_of(TcSpan span, int t) {
  int frames = span.shape.t;
  span.bytes /= frames;
  span.offset += span.bytes * ((t % frames + frames) % frames);
  span.shape.t = 1;
  return span;
}

/* Frame `t` of the node, or with -1 all of it. */
static gboolean encode(TcGpuSchedule *schedule, const TcNode *node, int t, GHashTable *packed,
                       GError **error) {
  g_autofree TcSpan *in = g_new0(TcSpan, node->n_inputs);
  for (int i = 0; i < node->n_inputs; i++) {
    if (!node->inputs[i])
      continue;
    in[i] = tc_gpu_schedule_locate(schedule, node->inputs[i]);
    gboolean is_kernel = node->op == TC_OP_CONV && i == 1;
    if (t >= 0 && !is_kernel)
      in[i] = frame_of(in[i], node->terms ? t + node->terms[i].dt : t);
  }
  TcSpan out = tc_gpu_schedule_locate(schedule, node);
  TcJob job = {schedule, node, t >= 0 ? frame_of(out, t) : out, in, packed, 0, FALSE};
  encoders[node->op](&job);
  return !job.too_large || fail_too_large(node, error);
}

static gboolean encode_steps(TcGpuSchedule *schedule, GError **error) {
  g_autoptr(GHashTable) packed = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  for (guint i = 0; i < schedule->plan->steps->len; i++) {
    const TcNode *node = schedule->plan->steps->pdata[i];
    gboolean split = needs_frame_by_frame(schedule, node);
    for (int t = 0; t < (split ? node->shape.t : 1); t++)
      if (!encode(schedule, node, split ? t : -1, packed, error))
        return FALSE;
  }
  return TRUE;
}

static gboolean overlap(const TcSpan *a, const TcSpan *b) {
  return a->buffer == b->buffer && a->offset < b->offset + b->bytes &&
         b->offset < a->offset + a->bytes;
}

static gboolean conflict(const TcDispatch *a, const TcDispatch *b) {
  for (int i = 0; i < TC_MOST_INPUTS; i++)
    if (overlap(&a->out, &b->in[i]) || overlap(&b->out, &a->in[i]))
      return TRUE;
  return overlap(&a->out, &b->out);
}

/* A dispatch waits only if it conflicts with one since the last that waited. */
static void place_barriers(GArray *list) {
  TcDispatch *dispatches = (TcDispatch *)(void *)list->data;
  for (guint i = 0, first = 0; i < list->len; i++) {
    for (guint earlier = first; earlier < i && !dispatches[i].waits; earlier++)
      dispatches[i].waits = conflict(&dispatches[earlier], &dispatches[i]);
    if (dispatches[i].waits)
      first = i;
  }
}

TcGpuSchedule *tc_gpu_schedule_new(const TcTraits *traits, TcNode *const *outputs, int n_outputs,
                                   GError **error) {
  g_autoptr(TcGpuSchedule) schedule = g_new(TcGpuSchedule, 1);
  *schedule = (TcGpuSchedule){
      .traits = *traits,
      .plan = tc_plan_new(outputs[0]->graph, outputs, n_outputs, traits->half ? 2 : 4,
                          MAX(traits->alignment, 256), /* whole cache lines */
                          traits->buffer_bytes),
      .dispatches = g_array_new(FALSE, FALSE, sizeof(TcDispatch)),
      .buffer_bytes = g_array_new(FALSE, TRUE, sizeof(gsize)),
      .tables = g_byte_array_new(),
  };
  if (!size_arena(schedule, schedule->plan->leaves, error) ||
      !size_arena(schedule, schedule->plan->steps, error) || !encode_steps(schedule, error))
    return NULL;
  place_barriers(schedule->dispatches);
  return g_steal_pointer(&schedule);
}

void tc_gpu_schedule_free(TcGpuSchedule *schedule) {
  tc_plan_free(schedule->plan);
  g_array_unref(schedule->dispatches);
  g_array_unref(schedule->buffer_bytes);
  g_byte_array_unref(schedule->tables);
  g_free(schedule);
}
