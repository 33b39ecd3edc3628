#include "cpu/kernels/tc-rows.h"

#include <math.h>

TC_INLINE void repeat_channels(float *restrict out, const float *restrict in, int pixels,
                               int channels) {
  for (int x = 0; x < pixels; x++)
    for (int c = 0; c < channels; c++)
      out[x * channels + c] = in[x];
}

/* An input's row, repeated to the shape of the result's. Uses two rows of `scratch`. */
static const float *load_repeated(const TcTensor *in, TcShape shape, int t, int y, float *scratch) {
  int length = tc_row_length(shape), pixels = in->shape.x;
  const float *row = tc_load(in, t, in->shape.y == 1 ? 0 : y, scratch + length);
  if (tc_row_length(in->shape) == length)
    return row;
  if (in->shape.c == shape.c)
    memcpy(scratch, row, sizeof *row * shape.c);
  else if (shape.c == 2)
    repeat_channels(scratch, row, pixels, 2);
  else if (shape.c == 4)
    repeat_channels(scratch, row, pixels, 4);
  else
    repeat_channels(scratch, row, pixels, shape.c);
  for (int filled = pixels * shape.c; filled < length; filled *= 2)
    memcpy(scratch + filled, scratch, sizeof *row * MIN(filled, length - filled));
  return scratch;
}

#define EACH(function, expression)                                                                 \
  case function:                                                                                   \
    for (int i = 0; i < length; i++) {                                                             \
      float u = scale * a[i] + offset;                                                             \
      out[i] = (expression);                                                                       \
    }                                                                                              \
    break

static void run(const TcTask *task, int item, float *scratch) {
  TcShape shape = task->out.shape;
  int t = item / shape.y, y = item % shape.y, length = tc_row_length(shape);
  float scale = task->node->params.scale, offset = task->node->params.offset;
  float *restrict out = tc_target(&task->out, t, y, scratch);
  const float *a = load_repeated(&task->in[0], shape, t, y, scratch + length);
  const float *b =
      task->in[1].data ? load_repeated(&task->in[1], shape, t, y, scratch + 3 * length) : a;
  switch (task->node->params.function) {
    EACH(TC_AFFINE, u);
    EACH(TC_SQRT, sqrtf(u));
    EACH(TC_LOG, logf(u));
    EACH(TC_TANH, tc_tanh(u));
    EACH(TC_PLUS, u + b[i]);
    EACH(TC_TIMES, u * b[i]);
    EACH(TC_OVER, u / b[i]);
    EACH(TC_RELU_SLOPE, b[i] > 0 ? u : 0);
    EACH(TC_TANH_SLOPE, u * (1 - b[i] * b[i]));
  default:
    g_assert_not_reached();
  }
  tc_store(&task->out, t, y, out);
}

static TcNeeds needs(const TcNode *node) {
  return tc_needs_rows(node, 5);
}

const TcKernel TC_KERNEL(map) = {.needs = needs, .run = run};
