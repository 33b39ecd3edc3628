/* An item is one row of one beat. Its channels are first laid out by step of the recurrence, those
 * that run backwards with their frames reversed, so that every later loop is long and uniform. */
#include "cpu/kernels/tc-rows.h"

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

/* Copies h's worth of channels between the row of frame `t`, whose pixels are `stride` apart, and
 * the steps. */
TC_INLINE void exchange(const Beat *beat, float *row, int stride, int t, float *steps,
                        gboolean to_row) {
  int half = beat->channels / 2;
  for (int backwards = 0; backwards < 2; backwards++) {
    float *step = steps + (gsize)(backwards ? beat->steps - 1 - t : t) * beat->length;
    for (int x = 0; x < beat->pixels; x++) {
      float *a = row + x * stride + backwards * half;
      float *b = step + x * beat->channels + backwards * half;
      float *to = to_row ? a : b, *from = to_row ? b : a;
      int c = 0;
      for (; c + 4 <= half; c += 4)
        *(TcFour *)(to + c) = *(TcFour *)(from + c);
      for (; c < half; c++)
        to[c] = from[c];
    }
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
    float *row = (float *)tc_load(&task->in[0], beat.first + t, beat.y, beat.row);
    tc_prefetch_row(&task->in[0], beat.first + t + 1, beat.y);
    tc_prefetch_row(&task->out, beat.first + t, beat.y);
    exchange(&beat, row, shape.c, t, beat.update, FALSE);
    exchange(&beat, row + beat.channels, shape.c, t, beat.candidate, FALSE);
  }
  float *restrict z = beat.update, *restrict c = beat.candidate, *restrict h = beat.state;
  for (gsize i = 0; i < all; i++) {
    z[i] = TC_SCAN_LEAST_UPDATE + (1 - TC_SCAN_LEAST_UPDATE) / 2 * (1 + tc_tanh(z[i]));
    c[i] = tc_tanh(c[i]);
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
