/* What the kernels share. Most work on one row, [x][c], at a time: it is widened to floats in the
 * first-level cache, so each loop is written once, plainly enough for the compiler to vectorise. */
#pragma once

#include "base/tc-bf16.h"
#include "cpu/kernels/tc-kernel.h"

#include <string.h>

/* The name of a kernel in the instruction set being compiled. */
#define TC_KERNEL(name) G_PASTE(G_PASTE(tc_kernel_##name, _), TC_ISA)

extern const TcKernel TC_KERNEL(mix), TC_KERNEL(map), TC_KERNEL(reduce), TC_KERNEL(softmax),
    TC_KERNEL(gate), TC_KERNEL(scan), TC_KERNEL(scan_gradient), TC_KERNEL(warp),
    TC_KERNEL(warp_image_gradient), TC_KERNEL(warp_field_gradient), TC_KERNEL(resize),
    TC_KERNEL(misfit), TC_KERNEL(spread);

/* The common mixes, in one pass. FALSE, with nothing done, for the others. */
gboolean TC_KERNEL(mix_whole_rows)(const TcTask *task, int t, int y, float *scratch);

/* For a function that is specialised by its constant arguments. */
#define TC_INLINE static inline __attribute__((always_inline))

/* Vectors that may lie anywhere in a row. */
typedef float TcFour __attribute__((vector_size(16), aligned(4), may_alias));
typedef float TcEight __attribute__((vector_size(32), aligned(4), may_alias));

static inline int tc_row_length(TcShape shape) {
  return shape.x * shape.c;
}

/* A single frame stands for all. */
static inline void *tc_row(const TcTensor *tensor, int t, int y) {
  TcShape shape = tensor->shape;
  gsize row = (gsize)(shape.t == 1 ? 0 : t) * shape.y + y;
  return (char *)tensor->data + row * tc_row_length(shape) * (tensor->bf16 ? 2 : 4);
}

/* Asks for the bytes a page further on. With many streams at once the processor falls behind. */
TC_INLINE void tc_prefetch(const void *now, int bytes) {
  for (int at = 0; at < bytes; at += 64)
    __builtin_prefetch((const char *)now + 4096 + at, 0, 2);
}

/* For work that goes from frame to frame. Past the last it does nothing. */
static inline void tc_prefetch_row(const TcTensor *tensor, int t, int y) {
  int bytes = t < tensor->shape.t ? tc_row_length(tensor->shape) * (tensor->bf16 ? 2 : 4) : 0;
  for (int at = 0; at < bytes; at += 64)
    __builtin_prefetch((const char *)tc_row(tensor, t, y) + at, 0, 2);
}

/* Round the beat. */
static inline int tc_shift_frame(const TcTensor *tensor, int t, int dt) {
  return dt ? ((t + dt) % tensor->shape.t + tensor->shape.t) % tensor->shape.t : t;
}

/* The row as floats: itself, or a copy in `buffer`. */
static inline const float *tc_load(const TcTensor *tensor, int t, int y, float *restrict buffer) {
  if (!tensor->bf16)
    return tc_row(tensor, t, y);
  const guint16 *restrict row = tc_row(tensor, t, y);
  for (int i = 0, n = tc_row_length(tensor->shape); i < n; i++)
    buffer[i] = tc_widen(row[i]);
  return buffer;
}

/* Where to compute a row, to be passed to tc_store() afterwards. */
static inline float *tc_target(const TcTensor *tensor, int t, int y, float *buffer) {
  return tensor->bf16 ? buffer : tc_row(tensor, t, y);
}

static inline void tc_store(const TcTensor *tensor, int t, int y, const float *restrict values) {
  if (!tensor->bf16)
    return;
  guint16 *restrict row = tc_row(tensor, t, y);
  for (int i = 0, n = tc_row_length(tensor->shape); i < n; i++)
    row[i] = tc_narrow(values[i]);
}

/* Lambert's continued fraction for tanh, cut off where it reaches 1; within 1e-4. */
static inline float tc_tanh(float x) {
  x = x > 4.97F ? 4.97F : x;
  x = x < -4.97F ? -4.97F : x;
  float s = x * x;
  return x * (135135 + s * (17325 + s * (378 + s))) / (135135 + s * (62370 + s * (3150 + s * 28)));
}

/* One item for each row of the result, with scratch for `buffers` of the widest row involved. */
static inline TcNeeds tc_needs_rows(const TcNode *node, int buffers) {
  int length = tc_row_length(node->shape);
  for (int i = 0; i < node->n_inputs; i++)
    if (node->inputs[i])
      length = MAX(length, tc_row_length(node->inputs[i]->shape));
  return (TcNeeds){.items = node->shape.t * node->shape.y,
                   .scratch_floats = (gsize)buffers * length};
}
