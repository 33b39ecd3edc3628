#include "cpu/kernels/tc-rows.h"

enum {
  BLOCK = 256 /* elements between one prefetch and the next */
};

TC_INLINE void sum_groups(float *restrict out, const float *restrict in, int pixels, int groups,
                          int size) {
  for (int x = 0; x < pixels; x++, in += groups * size, out += size) {
    int i = 0;
    for (; i + 8 <= size; i += 8) {
      TcEight sum = {0};
      for (int group = 0; group < groups; group++)
        sum += *(const TcEight *)(in + group * size + i);
      *(TcEight *)(out + i) = sum;
    }
    for (; i < size; i++) {
      out[i] = 0;
      for (int group = 0; group < groups; group++)
        out[i] += in[group * size + i];
    }
  }
}

/* The widest rows of the cascade, so they are not widened beforehand. */
TC_INLINE void open_gates(float *restrict products, const TcTask *task, int t, int y, int first,
                          int count) {
  if (task->in[0].bf16) {
    const guint16 *gates = (guint16 *)tc_row(&task->in[0], t, y) + first,
                  *values = (guint16 *)tc_row(&task->in[1], t, y) + first;
    tc_prefetch(values, 2 * count);
    for (int i = 0; i < count; i++)
      products[i] = tc_tanh(tc_widen(gates[i])) * tc_widen(values[i]);
  } else {
    const float *gates = (float *)tc_row(&task->in[0], t, y) + first,
                *values = (float *)tc_row(&task->in[1], t, y) + first;
    for (int i = 0; i < count; i++)
      products[i] = tc_tanh(gates[i]) * values[i];
  }
}

TC_INLINE void gate_row(const TcTask *task, int t, int y, int channels, int size, float *scratch) {
  float *out = tc_row(&task->out, t, y);
  int pixels = task->out.shape.x, block = MAX(BLOCK / channels, 1), x = 0;
  for (; x + block <= pixels; x += block) {
    open_gates(scratch, task, t, y, x * channels, block * channels);
    sum_groups(out + x * size, scratch, block, channels / size, size);
  }
  open_gates(scratch, task, t, y, x * channels, (pixels - x) * channels);
  sum_groups(out + x * size, scratch, pixels - x, channels / size, size);
}

static void run(const TcTask *task, int item, float *scratch) {
  TcShape shape = task->in[0].shape;
  int t = item / shape.y, y = item % shape.y, size = task->out.shape.c;
  if (shape.c == 64 && size == 8)
    gate_row(task, t, y, 64, 8, scratch);
  else
    gate_row(task, t, y, shape.c, size, scratch);
}

static TcNeeds needs(const TcNode *node) {
  return tc_needs_rows(node, 1);
}

const TcKernel TC_KERNEL(gate) = {.needs = needs, .run = run};
