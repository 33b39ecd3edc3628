/* Mixes whose terms take whole rows of their inputs: sums, the joins of a U-Net, and the packing of
 * candidates. Terms are summed in registers, in the layout of the fine grid, and rearranged as
 * bytes. The sums are taken in the order of tc-kernel-mix.c, and give the same. */
#include "cpu/kernels/tc-rows.h"

enum {
  MOST_SUMMED = 8,
  BLOCK = 64, /* elements that stay in registers */
};

typedef struct {
  const void *row;
  gboolean bf16;
  float scale;
} Source;

static int size_of(const TcTensor *tensor) {
  return tensor->bf16 ? 2 : 4;
}

TC_INLINE void sum_block(void *out, gboolean bf16, const Source *sources, int n_sources, int first,
                         int count) {
  float sum[BLOCK] = {0};
  for (const Source *source = sources; source < sources + n_sources; source++) {
    int size = source->bf16 ? 2 : 4;
    tc_prefetch((const char *)source->row + first * size, count * size);
    if (source->bf16)
      for (int i = 0; i < count; i++)
        sum[i] += source->scale * tc_widen(((const guint16 *)source->row + first)[i]);
    else
      for (int i = 0; i < count; i++)
        sum[i] += source->scale * ((const float *)source->row + first)[i];
  }
  tc_prefetch((char *)out + first * (bf16 ? 2 : 4), count * (bf16 ? 2 : 4));
  if (bf16)
    for (int i = 0; i < count; i++)
      ((guint16 *)out + first)[i] = tc_narrow(sum[i]);
  else
    for (int i = 0; i < count; i++)
      ((float *)out + first)[i] = sum[i];
}

static void sum_rows(void *out, gboolean bf16, const Source *sources, int n_sources, int length) {
  int first = 0;
  for (; first + BLOCK <= length; first += BLOCK)
    sum_block(out, bf16, sources, n_sources, first, BLOCK);
  if (first < length)
    sum_block(out, bf16, sources, n_sources, first, length - first);
}

TC_INLINE void copy_sized(char *restrict to, gssize to_step, const char *restrict from,
                          gssize from_step, int count, int bytes) {
#pragma GCC unroll 4
  for (int i = 0; i < count; i++)
    memcpy(to + i * to_step, from + i * from_step, bytes);
}

/* Steps are in bytes. */
static void copy_runs(void *to, int to_step, const void *from, int from_step, int count,
                      int bytes) {
  if (bytes == 4)
    copy_sized(to, to_step, from, from_step, count, 4);
  else if (bytes == 8)
    copy_sized(to, to_step, from, from_step, count, 8);
  else if (bytes == 16)
    copy_sized(to, to_step, from, from_step, count, 16);
  else if (bytes == 128)
    copy_sized(to, to_step, from, from_step, count, 128);
  else if (bytes == 192)
    copy_sized(to, to_step, from, from_step, count, 192);
  else
    copy_sized(to, to_step, from, from_step, count, bytes);
}

static gboolean takes_whole_rows(const TcTerm *term, TcShape in, TcShape out) {
  if (term->from || term->dy || term->dx)
    return FALSE;
  if (term->layout == TC_TO_DEPTH)
    return term->channels == in.c && in.y == 2 * out.y && in.x == 2 * out.x;
  int factor = term->layout == TC_TO_SPACE ? 2 : 1;
  return term->channels == out.c && in.c == factor * factor * out.c && factor * in.y == out.y &&
         factor * in.x == out.x;
}

/* Every term covers the whole result, and at most one comes from the coarse grid. */
static gboolean is_sum(const TcTask *task) {
  int coarse = 0;
  for (int i = 0; i < task->node->n_inputs; i++) {
    const TcTerm *term = &task->node->terms[i];
    coarse += term->layout == TC_TO_SPACE;
    if (term->layout == TC_TO_DEPTH || !takes_whole_rows(term, task->in[i].shape, task->out.shape))
      return FALSE;
  }
  return coarse <= 1 && task->node->n_inputs <= MOST_SUMMED;
}

static void sum(const TcTask *task, int t, int y, float *scratch) {
  Source sources[MOST_SUMMED];
  for (int i = 0; i < task->node->n_inputs; i++) {
    const TcTerm *term = &task->node->terms[i];
    const TcTensor *in = &task->in[i];
    gboolean coarse = term->layout == TC_TO_SPACE;
    const char *row = tc_row(in, tc_shift_frame(in, t, term->dt), coarse ? y / 2 : y);
    int pair = 2 * term->channels * size_of(in);
    if (coarse)
      copy_runs(scratch, pair, row + y % 2 * pair, 2 * pair, in->shape.x, pair);
    sources[i] = (Source){coarse ? (void *)scratch : row, in->bf16, term->scale};
  }
  sum_rows(tc_row(&task->out, t, y), task->out.bf16, sources, task->node->n_inputs,
           tc_row_length(task->out.shape));
}

/* The end of the terms, from `first`, that go to the same channels. */
static int end_of_group(const TcNode *node, int first) {
  int end = first + 1;
  while (end < node->n_inputs && end - first < MOST_SUMMED &&
         node->terms[end].to == node->terms[first].to &&
         node->terms[end].channels == node->terms[first].channels)
    end++;
  return end;
}

/* Every term goes to the coarse grid, and their groups fill its channels in order. */
static gboolean is_packing(const TcTask *task) {
  const TcNode *node = task->node;
  for (int i = 0; i < node->n_inputs; i++)
    if (node->terms[i].layout != TC_TO_DEPTH ||
        !takes_whole_rows(&node->terms[i], task->in[i].shape, task->out.shape))
      return FALSE;
  int filled = 0;
  for (int i = 0; i < node->n_inputs; i = end_of_group(node, i)) {
    if (node->terms[i].to != filled)
      return FALSE;
    filled += 4 * node->terms[i].channels;
  }
  return filled == task->out.shape.c;
}

static void pack_group(const TcTask *task, int first, int count, int t, int y, char *packed,
                       float *scratch) {
  const TcTensor *out = &task->out, *in = task->in + first;
  const TcTerm *terms = task->node->terms + first;
  int size = size_of(out), pair = 2 * terms->channels * size;
  gboolean as_it_is = count == 1 && terms->scale == 1 && in->bf16 == out->bf16;
  for (int parity = 0; parity < 2; parity++) {
    Source sources[MOST_SUMMED];
    for (int i = 0; i < count; i++)
      sources[i] = (Source){tc_row(&in[i], tc_shift_frame(&in[i], t, terms[i].dt), 2 * y + parity),
                            in[i].bf16, terms[i].scale};
    if (!as_it_is)
      sum_rows(scratch, out->bf16, sources, count, tc_row_length(in->shape));
    copy_runs(packed + terms->to * size + parity * pair, out->shape.c * size,
              as_it_is ? sources->row : scratch, pair, out->shape.x, pair);
  }
}

gboolean TC_KERNEL(mix_whole_rows)(const TcTask *task, int t, int y, float *scratch) {
  if (is_sum(task)) {
    sum(task, t, y, scratch);
    return TRUE;
  }
  if (!is_packing(task))
    return FALSE;
  int length = tc_row_length(task->out.shape);
  char *out = tc_row(&task->out, t, y);
  if (task->node->n_inputs == 1) { /* two passes over the row, where several terms take many */
    pack_group(task, 0, 1, t, y, out, scratch);
    return TRUE;
  }
  for (int first = 0, end; first < task->node->n_inputs; first = end) {
    end = end_of_group(task->node, first);
    pack_group(task, first, end - first, t, y, (char *)scratch, scratch + length);
    int part = length * size_of(&task->out) / task->node->n_inputs;
    tc_prefetch(out + first * part, (end - first) * part);
  }
  memcpy(out, scratch, (gsize)length * size_of(&task->out));
  return TRUE;
}
