#include "vulkan/encoders/tc-encoder.h"

#include <string.h>

enum {
  THREADS = 128
};

static void admit(TcJob *job, const TcSpan *span) {
  const TcTraits *traits = &job->schedule->traits;
  job->too_large |= span->bytes > traits->span_bytes || span->offset % traits->alignment != 0;
}

void tc_job_call(TcJob *job, const TcCall *call) {
  TcDispatch dispatch = {
      .node = job->node,
      .variant = {call->shader,
                  {call->items ? THREADS : call->threads, call->out.half, call->width, {0}}},
      .push.shapes = {call->out.shape},
      .out = call->out,
      .groups = call->items ? tc_divide_up(call->items, THREADS) : (gsize)call->groups,
  };
  memcpy(dispatch.variant.constants.options, call->options, sizeof call->options);
  memcpy(dispatch.push.arguments, call->arguments, sizeof call->arguments);
  admit(job, &call->out);
  for (gsize i = 0; i < TC_MOST_INPUTS; i++) {
    admit(job, &call->in[i]);
    dispatch.in[i] = call->in[i].bytes ? call->in[i] : call->in[0]; /* each must be bound */
    dispatch.variant.constants.halves |= call->in[i].half << (i + 1);
    if (i + 1 < G_N_ELEMENTS(dispatch.push.shapes))
      dispatch.push.shapes[i + 1] = call->in[i].shape;
  }
  g_array_append_val(job->schedule->dispatches, dispatch);
}

/* Takes `span.bytes` at the first aligned offset from `used`, and grows the buffer to hold them. */
static TcSpan reserve(TcJob *job, TcSpan span, gsize used) {
  const TcTraits *traits = &job->schedule->traits;
  gsize *size = &g_array_index(job->schedule->buffer_bytes, gsize, span.buffer);
  span.offset = tc_divide_up(used, traits->alignment) * traits->alignment;
  *size = MAX(*size, span.offset + span.bytes);
  job->too_large |= *size > traits->buffer_bytes;
  return span;
}

static TcSpan append(TcJob *job, TcSpan span) {
  return reserve(job, span, g_array_index(job->schedule->buffer_bytes, gsize, span.buffer));
}

TcSpan tc_job_scratch(TcJob *job, TcShape shape) {
  TcSpan span = {TC_BUFFER_SCRATCH, 0, sizeof(float) * tc_shape_count(shape), shape, FALSE};
  span = reserve(job, span, job->scratch_bytes);
  job->scratch_bytes = span.offset + span.bytes;
  return span;
}

TcSpan tc_job_kernel(TcJob *job, TcShape shape) {
  gboolean half = job->schedule->traits.half;
  return append(
      job, (TcSpan){TC_BUFFER_KERNELS, 0, (half ? 2 : 4) * tc_shape_count(shape), shape, half});
}

TcSpan tc_job_table(TcJob *job, const void *data, gsize bytes) {
  TcSpan span = append(job, (TcSpan){.buffer = TC_BUFFER_TABLES, .bytes = bytes});
  g_byte_array_append(g_byte_array_set_size(job->schedule->tables, span.offset), data, bytes);
  return span;
}
