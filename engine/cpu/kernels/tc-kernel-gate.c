#include "cpu/kernels/tc-rows.h"

static void sum_groups(float *restrict out, const float *restrict in, int groups, int size) {
  typedef float Eight __attribute__((vector_size(32), aligned(4), may_alias));
  int i = 0;
  for (; i + 8 <= size; i += 8) {
    Eight sum = {0};
    for (int group = 0; group < groups; group++)
      sum += *(const Eight *)(in + group * size + i);
    *(Eight *)(out + i) = sum;
  }
  for (; i < size; i++) {
    out[i] = 0;
    for (int group = 0; group < groups; group++)
      out[i] += in[group * size + i];
  }
}

static void run(const TcTask *task, int item, float *scratch) {
  TcShape shape = task->in[0].shape;
  int t = item / shape.y, y = item % shape.y, length = tc_row_length(shape);
  int size = task->out.shape.c;
  float *restrict products = scratch;
  if (task->in[0].bf16) { /* the widest rows of the cascade, so not widened beforehand */
    const guint16 *gates = tc_row(&task->in[0], t, y), *values = tc_row(&task->in[1], t, y);
    for (int i = 0; i < length; i++)
      products[i] = tc_tanh(tc_widen(gates[i])) * tc_widen(values[i]);
  } else {
    const float *gates = tc_row(&task->in[0], t, y), *values = tc_row(&task->in[1], t, y);
    for (int i = 0; i < length; i++)
      products[i] = tc_tanh(gates[i]) * values[i];
  }
  float *out = tc_row(&task->out, t, y);
  for (int x = 0, groups = shape.c / size; x < shape.x; x++)
    sum_groups(out + x * size, products + x * shape.c, groups, size);
}

static TcNeeds needs(const TcNode *node) {
  return tc_needs_rows(node, 1);
}

const TcKernel TC_KERNEL(gate) = {.needs = needs, .run = run};
