#include "cpu/kernels/tc-rows.h"

static void add(float *restrict sum, const float *restrict values, int length) {
  for (int i = 0; i < length; i++)
    sum[i] += values[i];
}

TC_INLINE void sum_channels(float *restrict out, const float *restrict in, int pixels,
                            int channels) {
  for (int x = 0; x < pixels; x++) {
    float sum = 0;
    for (int c = 0; c < channels; c++)
      sum += in[x * channels + c];
    out[x] = sum;
  }
}

static void run(const TcTask *task, int item, float *scratch) {
  const TcTensor *in = &task->in[0];
  TcShape shape = task->out.shape;
  int t = item / shape.y, y = item % shape.y, length = tc_row_length(in->shape);
  float *out = tc_row(&task->out, t, y);
  memset(out, 0, sizeof *out * tc_row_length(shape));
  if (task->node->params.axis == TC_FRAMES) {
    for (int frame = 0; frame < in->shape.t; frame++) {
      tc_prefetch_row(in, frame + 2, y);
      add(out, tc_load(in, frame, y, scratch), length);
    }
  } else if (task->node->params.axis == TC_PIXELS) {
    float *columns = memset(scratch + length, 0, sizeof *scratch * length);
    for (int row = 0; row < in->shape.y; row++)
      add(columns, tc_load(in, t, row, scratch), length);
    for (int x = 0; x < in->shape.x; x++)
      add(out, columns + x * shape.c, shape.c);
  } else if (in->shape.c == 2) {
    sum_channels(out, tc_load(in, t, y, scratch), shape.x, 2);
  } else if (in->shape.c == 4) {
    sum_channels(out, tc_load(in, t, y, scratch), shape.x, 4);
  } else {
    sum_channels(out, tc_load(in, t, y, scratch), shape.x, in->shape.c);
  }
  if (task->node->params.mean) {
    float share =
        (float)tc_shape_count(task->node->shape) / tc_shape_count(task->node->inputs[0]->shape);
    for (int i = 0; i < tc_row_length(shape); i++)
      out[i] *= share;
  }
}

static TcNeeds needs(const TcNode *node) {
  return tc_needs_rows(node, 2);
}

const TcKernel TC_KERNEL(reduce) = {.needs = needs, .run = run};
