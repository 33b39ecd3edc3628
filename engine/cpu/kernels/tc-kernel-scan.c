/* An item is one row of one beat. Its channels are first laid out by step of the recurrence, those
 * that run backwards with their frames reversed, so that every later loop is long and uniform. */
#include "cpu/kernels/tc-rows.h"

enum {
  BLOCK = 256 /* elements between one prefetch and the next */
};

typedef struct {
  int first, steps, y;          /* the beat's frames, and the row */
  int pixels, channels, length; /* of h */
  float *row, *carry, *product;
  float *update, *candidate, *state, *slope; /* [step][length]: z, tanh c, h and its gradient */
} Beat;

static int period_of(const TcNode *node) {
  return node->params.size ? node->params.size : node->shape.t;
}

static TcNeeds needs(const TcNode *node) {
  int steps = period_of(node);
  gsize length = tc_row_length(node->inputs[0]->shape) / 2;
  return (TcNeeds){.items = node->shape.t / steps * node->shape.y,
                   .scratch_floats = (4 + 4 * (gsize)steps) * length};
}

TC_INLINE void exchange_halves(const Beat *beat, float *row, int stride, int t, float *steps,
                               gboolean to_row, int half) {
  for (int backwards = 0; backwards < 2; backwards++) {
    float *a = row + backwards * half;
    float *b =
        steps + (gsize)(backwards ? beat->steps - 1 - t : t) * beat->length + backwards * half;
    for (int x = 0, pixels = beat->pixels; x < pixels; x++, a += stride, b += 2 * half)
      memcpy(to_row ? a : b, to_row ? b : a, sizeof *a * half);
  }
}

/* Copies h's worth of channels between the row of frame `t`, whose pixels are `stride` apart, and
 * the steps. */
TC_INLINE void exchange(const Beat *beat, float *row, int stride, int t, float *steps,
                        gboolean to_row) {
  if (beat->channels == 24)
    exchange_halves(beat, row, stride, t, steps, to_row, 12);
  else if (beat->channels == 32)
    exchange_halves(beat, row, stride, t, steps, to_row, 16);
  else
    exchange_halves(beat, row, stride, t, steps, to_row, beat->channels / 2);
}

/* The tanh of a row of x. Meanwhile it asks for that of the next frame, a little at a time. */
static void squash(float *restrict out, const TcTensor *x, int t, int y) {
  int length = tc_row_length(x->shape), size = x->bf16 ? 2 : 4;
  const char *row = tc_row(x, t, y), *next = tc_row(x, MIN(t + 1, x->shape.t - 1), y);
  for (int first = 0; first < length; first += BLOCK) {
    int end = MIN(first + BLOCK, length);
    for (int at = first * size; at < end * size; at += 64)
      __builtin_prefetch(next + at, 0, 2);
    if (x->bf16)
      for (int i = first; i < end; i++)
        out[i] = tc_tanh(tc_widen(((const guint16 *)row)[i]));
    else
      for (int i = first; i < end; i++)
        out[i] = tc_tanh(((const float *)row)[i]);
  }
}

/* Solves v[s] = keep[s] v[s - 1] + v[s] round the beat, in place, with keep = 1 - update; or its
 * transpose, v[s] = keep[s + 1] v[s + 1] + v[s]. One lap from zero gives the value to start from.
 */
static void solve(const Beat *beat, float *values, gboolean transposed) {
  float *restrict carry = beat->carry, *restrict product = beat->product;
  for (int i = 0; i < beat->length; i++) {
    carry[i] = 0;
    product[i] = 1;
  }
  for (int lap = 0; lap < 2; lap++) {
    for (int k = 0; k < beat->steps; k++) {
      int s = transposed ? beat->steps - 1 - k : k;
      const float *z =
          beat->update + (gsize)(transposed ? (s + 1) % beat->steps : s) * beat->length;
      float *restrict v = values + (gsize)s * beat->length;
      if (lap == 0)
        for (int i = 0; i < beat->length; i++) {
          carry[i] = (1 - z[i]) * carry[i] + v[i];
          product[i] = MAX(product[i] * (1 - z[i]), 1e-20F); /* denormals are slow */
        }
      else
        for (int i = 0; i < beat->length; i++)
          v[i] = carry[i] = (1 - z[i]) * carry[i] + v[i];
    }
    for (int i = 0; i < beat->length; i++)
      carry[i] /= 1 - product[i];
  }
}

static Beat run_forward(const TcTask *task, int item, float *scratch) {
  TcShape shape = task->in[0].shape;
  int steps = period_of(task->node), length = tc_row_length(shape) / 2;
  gsize all = (gsize)steps * length;
  float *by_step = scratch + 4 * length;
  Beat beat = {item / shape.y * steps,
               steps,
               item % shape.y,
               shape.x,
               shape.c / 2,
               length,
               scratch,
               scratch + 2 * length,
               scratch + 3 * length,
               by_step,
               by_step + all,
               by_step + 2 * all,
               by_step + 3 * all};
  for (int t = 0; t < steps; t++) {
    squash(beat.row, &task->in[0], beat.first + t, beat.y);
    tc_prefetch_row(&task->out, beat.first + t, beat.y);
    exchange(&beat, beat.row, shape.c, t, beat.update, FALSE);
    exchange(&beat, beat.row + beat.channels, shape.c, t, beat.candidate, FALSE);
  }
  float *restrict z = beat.update, *restrict c = beat.candidate, *restrict h = beat.state;
  for (gsize i = 0; i < all; i++) {
    z[i] = TC_SCAN_LEAST_UPDATE + (1 - TC_SCAN_LEAST_UPDATE) / 2 * (1 + z[i]);
    h[i] = z[i] * c[i];
  }
  solve(&beat, beat.state, FALSE);
  return beat;
}

static void run(const TcTask *task, int item, float *scratch) {
  Beat beat = run_forward(task, item, scratch);
  for (int t = 0; t < beat.steps; t++) {
    float *row = tc_target(&task->out, beat.first + t, beat.y, beat.row);
    exchange(&beat, row, beat.channels, t, beat.state, TRUE);
    tc_store(&task->out, beat.first + t, beat.y, row);
  }
}

static void run_gradient(const TcTask *task, int item, float *scratch) {
  Beat beat = run_forward(task, item, scratch);
  for (int t = 0; t < beat.steps; t++) {
    float *row = (float *)tc_load(&task->in[1], beat.first + t, beat.y, beat.row);
    exchange(&beat, row, beat.channels, t, beat.slope, FALSE);
  }
  solve(&beat, beat.slope, TRUE);
  for (int s = 0; s < beat.steps; s++) { /* z and c give way to the gradients of their inputs */
    gsize at = (gsize)s * beat.length;
    float *restrict z = beat.update + at, *restrict c = beat.candidate + at;
    const float *slope = beat.slope + at;
    const float *before = beat.state + (gsize)((s + beat.steps - 1) % beat.steps) * beat.length;
    for (int i = 0; i < beat.length; i++) {
      float z_slope = 2 / (1 - TC_SCAN_LEAST_UPDATE) * (z[i] - TC_SCAN_LEAST_UPDATE) * (1 - z[i]);
      float of_g = slope[i] * (c[i] - before[i]) * z_slope;
      c[i] = slope[i] * z[i] * (1 - c[i] * c[i]);
      z[i] = of_g;
    }
  }
  for (int t = 0; t < beat.steps; t++) {
    float *row = tc_target(&task->out, beat.first + t, beat.y, beat.row);
    exchange(&beat, row, 2 * beat.channels, t, beat.update, TRUE);
    exchange(&beat, row + beat.channels, 2 * beat.channels, t, beat.candidate, TRUE);
    tc_store(&task->out, beat.first + t, beat.y, row);
  }
}

const TcKernel TC_KERNEL(scan) = {.needs = needs, .run = run};
const TcKernel TC_KERNEL(scan_gradient) = {.needs = needs, .run = run_gradient};
