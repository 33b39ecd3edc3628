#include "cpu/kernels/tc-rows.h"

/* Equally spaced runs of elements to add to a row. */
typedef struct {
  int from, from_step, to, to_step, length, count;
} Runs;

/* Runs are often a few floats long, too short for a vectorised loop, so each is taken in vectors of
 * a width that divides it. */
#define ADD_RUNS(width)                                                                            \
  static void add_runs_##width(float *out, const float *in, float scale, Runs runs) {              \
    typedef float Vector __attribute__((vector_size(4 * (width)), aligned(4), may_alias));         \
    for (int i = 0; i < runs.length; i += (width))                                                 \
      for (gssize run = 0; run < runs.count; run++)                                                \
        *(Vector *)(out + runs.to + i + run * runs.to_step) +=                                     \
            scale * *(const Vector *)(in + runs.from + i + run * runs.from_step);                  \
  }
ADD_RUNS(1)
ADD_RUNS(2)
ADD_RUNS(4)
ADD_RUNS(8)
ADD_RUNS(16)

static void add_runs(float *restrict out, const float *restrict in, float scale, Runs runs) {
  if (runs.length == runs.from_step && runs.length == runs.to_step) {
    for (gssize i = 0; i < runs.length * runs.count; i++)
      out[runs.to + i] += scale * in[runs.from + i];
    return;
  }
  if (runs.length == 1 && runs.from_step == 1 && runs.to_step == 2) { /* half of a vector field */
    for (gssize i = 0; i < runs.count; i++)
      out[runs.to + 2 * i] += scale * in[runs.from + i];
    return;
  }
  static void (*const by_width[])(float *, const float *, float, Runs) = {
      add_runs_1, add_runs_2, add_runs_4, add_runs_8, add_runs_16};
  by_width[__builtin_ctz(runs.length | 16)](out, in, scale, runs);
}

/* Between a row of the fine grid and half of a coarse pixel's channels. */
static void add_pairs(float *out, const float *in, const TcTerm *term, TcShape fine, TcShape coarse,
                      int parity) {
  gboolean to_depth = term->layout == TC_TO_DEPTH;
  int n = term->channels;
  int in_fine = to_depth ? term->from : term->to;
  int in_coarse = (to_depth ? term->to : term->from) + 2 * parity * n;
  gboolean adjacent = n == fine.c && fine.x % 2 == 0; /* two pixels make one run */
  for (int b = 0; b < (adjacent ? 1 : 2); b++) {
    int f = in_fine + b * fine.c, c = in_coarse + b * n;
    int length = adjacent ? 2 * n : n, count = MIN(coarse.x, (fine.x + 1 - b) / 2);
    add_runs(out, in, term->scale,
             to_depth ? (Runs){f, 2 * fine.c, c, coarse.c, length, count}
                      : (Runs){c, coarse.c, f, 2 * fine.c, length, count});
  }
}

/* Remembers the last row that it widened, as neighbouring terms often read the same one. */
typedef struct {
  float *buffer;
  const void *source;
  const float *values;
} Reader;

static const float *read_row(Reader *reader, const TcTensor *tensor, int t, int y) {
  if (y < 0 || y >= tensor->shape.y)
    return NULL;
  if (reader->source != tc_row(tensor, t, y)) {
    reader->source = tc_row(tensor, t, y);
    reader->values = tc_load(tensor, t, y, reader->buffer);
  }
  return reader->values;
}

static void add_term(float *out, TcShape shape, int t, int y, const TcTensor *in,
                     const TcTerm *term, Reader *reader) {
  TcShape source = in->shape;
  t = tc_shift_frame(in, t, term->dt);
  if (term->layout == TC_TO_DEPTH) {
    for (int parity = 0; parity < 2; parity++) {
      const float *row = read_row(reader, in, t, 2 * y + parity);
      if (row)
        add_pairs(out, row, term, source, shape, parity);
    }
    return;
  }
  const float *row = read_row(reader, in, t, term->layout == TC_PLAIN ? y + term->dy : y / 2);
  if (row && term->layout == TC_TO_SPACE) {
    add_pairs(out, row, term, shape, source, y % 2);
  } else if (row) {
    int first = MAX(0, -term->dx), end = MIN(shape.x, source.x - term->dx);
    add_runs(out, row, term->scale,
             (Runs){(first + term->dx) * source.c + term->from, source.c,
                    first * shape.c + term->to, shape.c, term->channels, end - first});
  }
}

static void run(const TcTask *task, int item, float *scratch) {
  TcShape shape = task->out.shape;
  int t = item / shape.y, y = item % shape.y, length = tc_row_length(shape);
  if (TC_KERNEL(mix_whole_rows)(task, t, y, scratch))
    return;
  float *out = tc_target(&task->out, t, y, scratch);
  Reader reader = {.buffer = scratch + length};
  memset(out, 0, sizeof *out * length);
  for (int i = 0; i < task->node->n_inputs; i++)
    add_term(out, shape, t, y, &task->in[i], &task->node->terms[i], &reader);
  tc_store(&task->out, t, y, out);
}

static TcNeeds needs(const TcNode *node) {
  return tc_needs_rows(node, 2);
}

const TcKernel TC_KERNEL(mix) = {.needs = needs, .run = run};
