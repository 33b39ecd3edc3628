/* Separable: along y on whole rows, then along x. Between the centres of two coarse pixels lie
 * `factor` fine ones, and half as many lie beyond the first and the last centre. */
#include "cpu/kernels/tc-rows.h"

/* Where fine row `fine` lies among `rows` coarse ones. */
static float place_of(int fine, int rows, int factor) {
  return CLAMP((fine + 0.5F) / factor - 0.5F, 0, rows - 1);
}

/* The share of coarse row `coarse`, of `rows`, in fine row `fine`. */
static float row_weight(int fine, int coarse, int rows, int factor) {
  float distance = place_of(fine, rows, factor) - coarse;
  return MAX(1 - ABS(distance), 0);
}

static void add_scaled(float *restrict sum, float weight, const float *restrict row, int length) {
  for (int i = 0; i < length; i++)
    sum[i] += weight * row[i];
}

TC_INLINE void stretch(float *restrict fine, const float *restrict coarse, int pixels, int channels,
                       int factor) {
  int rim = factor / 2;
  for (int i = 0; i < rim * channels; i++) {
    fine[i] = coarse[i % channels];
    fine[(pixels * factor - rim) * channels + i] = coarse[(pixels - 1) * channels + i % channels];
  }
  gssize x = 0;
  for (; channels == 2 && factor == 4 && x < pixels - 1; x++) { /* a field, for every warp */
    TcFour pair = *(const TcFour *)(coarse + 2 * x);
    TcEight left = __builtin_shufflevector(pair, pair, 0, 1, 0, 1, 0, 1, 0, 1);
    TcEight right = __builtin_shufflevector(pair, pair, 2, 3, 2, 3, 2, 3, 2, 3);
    *(TcEight *)(fine + 4 + 8 * x) = left + (TcEight){1, 1, 3, 3, 5, 5, 7, 7} / 8 * (right - left);
  }
  for (; x < pixels - 1; x++)
    for (int phase = 0; phase < factor; phase++)
      for (int c = 0; c < channels; c++) {
        float left = coarse[x * channels + c], right = coarse[(x + 1) * channels + c];
        fine[(rim + x * factor + phase) * channels + c] =
            left + (phase + 0.5F) / factor * (right - left);
      }
}

/* The adjoint of that. `fine` has a rim before and after it, in which it is mirrored here. */
TC_INLINE void squeeze(float *restrict coarse, float *restrict fine, int pixels, int channels,
                       int factor) {
  int rim = factor / 2;
  for (int x = 0, end = pixels * factor; x < rim; x++)
    for (int c = 0; c < channels; c++) {
      fine[(-1 - x) * channels + c] = fine[x * channels + c];
      fine[(end + x) * channels + c] = fine[(end - 1 - x) * channels + c];
    }
  for (gssize x = 0; x < pixels; x++)
    for (int c = 0; c < channels; c++) {
      const float *first = fine + (x * factor - rim) * channels + c;
      float sum = 0;
      for (int phase = 0; phase < factor; phase++)
        sum += (phase + 0.5F) / factor *
               (first[phase * channels] + first[(2 * factor - 1 - phase) * channels]);
      coarse[x * channels + c] = sum;
    }
}

static void enlarge(const TcTask *task, int t, int y, float *scratch) {
  TcShape coarse = task->in[0].shape;
  int factor = task->node->params.size, length = tc_row_length(coarse);
  float place = place_of(y, coarse.y, factor), down = place - (int)place;
  const float *upper = tc_row(&task->in[0], t, (int)place),
              *lower = down > 0 ? upper + length : upper;
  float *restrict between = scratch, scale = task->node->params.scale;
  for (int i = 0; i < length; i++)
    between[i] = scale * (upper[i] + down * (lower[i] - upper[i]));
  float *out = tc_row(&task->out, t, y);
  if (coarse.c == 2 && factor == 4)
    stretch(out, between, coarse.x, 2, 4);
  else if (coarse.c == 2 && factor == 2)
    stretch(out, between, coarse.x, 2, 2);
  else
    stretch(out, between, coarse.x, coarse.c, factor);
}

static void shrink(const TcTask *task, int t, int y, float *scratch) {
  TcShape coarse = task->out.shape, fine = task->in[0].shape;
  int factor = task->node->params.size, length = tc_row_length(fine);
  float *sum = memset(scratch + length, 0, sizeof *scratch * length);
  int first = y * factor - factor / 2;
  for (int row = MAX(first, 0); row < MIN(first + 2 * factor, fine.y); row++)
    add_scaled(sum, task->node->params.scale * row_weight(row, y, coarse.y, factor),
               tc_row(&task->in[0], t, row), length);
  float *out = tc_row(&task->out, t, y);
  if (coarse.c == 1 && factor == 2)
    squeeze(out, sum, coarse.x, 1, 2);
  else if (coarse.c == 2 && factor == 2)
    squeeze(out, sum, coarse.x, 2, 2);
  else if (coarse.c == 2 && factor == 4)
    squeeze(out, sum, coarse.x, 2, 4);
  else
    squeeze(out, sum, coarse.x, coarse.c, factor);
}

static void run(const TcTask *task, int item, float *scratch) {
  int rows = task->out.shape.y;
  (task->node->params.transposed ? shrink : enlarge)(task, item / rows, item % rows, scratch);
}

static TcNeeds needs(const TcNode *node) {
  return tc_needs_rows(node, 3);
}

const TcKernel TC_KERNEL(resize) = {.needs = needs, .run = run};
