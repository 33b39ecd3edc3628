/* Separable: along y on whole rows, then along x. Between the centres of two coarse pixels lie
 * `factor` fine ones, and half as many lie beyond the first and the last centre. */
#include "cpu/kernels/tc-rows.h"

/* The share of coarse row `coarse`, of `rows`, in fine row `fine`. */
static float row_weight(int fine, int coarse, int rows, int factor) {
  float distance = CLAMP((fine + 0.5F) / factor - 0.5F, 0, rows - 1) - coarse;
  return MAX(1 - ABS(distance), 0);
}

static void add_scaled(float *restrict sum, float weight, const float *restrict row, int length) {
  for (int i = 0; i < length; i++)
    sum[i] += weight * row[i];
}

/* Fills the fine row from the coarse one, or with `transposed` adds it into the coarse one. */
TC_INLINE void along_x(float *restrict fine, float *restrict coarse, int pixels, int channels,
                       int factor, gboolean transposed) {
  int rim = factor / 2;
  float *last = coarse + (pixels - 1) * channels, *end = fine + (pixels * factor - rim) * channels;
  for (int i = 0; i < rim * channels; i++)
    if (transposed) {
      coarse[i % channels] += fine[i];
      last[i % channels] += end[i];
    } else {
      fine[i] = coarse[i % channels];
      end[i] = last[i % channels];
    }
  for (int x = 0; x < pixels - 1; x++)
    for (int phase = 0; phase < factor; phase++)
      for (int c = 0; c < channels; c++) {
        float weight = (phase + 0.5F) / factor;
        float *left = coarse + x * channels + c, *right = left + channels;
        float *value = fine + (rim + x * factor + phase) * channels + c;
        if (transposed) {
          *left += (1 - weight) * *value;
          *right += weight * *value;
        } else {
          *value = *left + weight * (*right - *left);
        }
      }
}

static void enlarge(const TcTask *task, int t, int y, float *scratch) {
  TcShape coarse = task->in[0].shape;
  int factor = task->node->params.size, length = tc_row_length(coarse);
  memset(scratch, 0, sizeof *scratch * length);
  for (int row = MAX(y / factor - 1, 0); row < MIN(y / factor + 2, coarse.y); row++)
    add_scaled(scratch, task->node->params.scale * row_weight(y, row, coarse.y, factor),
               tc_row(&task->in[0], t, row), length);
  float *out = tc_row(&task->out, t, y);
  if (coarse.c == 2 && factor == 4)
    along_x(out, scratch, coarse.x, 2, 4, FALSE);
  else if (coarse.c == 2 && factor == 2)
    along_x(out, scratch, coarse.x, 2, 2, FALSE);
  else
    along_x(out, scratch, coarse.x, coarse.c, factor, FALSE);
}

static void shrink(const TcTask *task, int t, int y, float *scratch) {
  TcShape coarse = task->out.shape, fine = task->in[0].shape;
  int factor = task->node->params.size, length = tc_row_length(fine);
  memset(scratch, 0, sizeof *scratch * length);
  int first = y * factor - factor / 2;
  for (int row = MAX(first, 0); row < MIN(first + 2 * factor, fine.y); row++)
    add_scaled(scratch, task->node->params.scale * row_weight(row, y, coarse.y, factor),
               tc_row(&task->in[0], t, row), length);
  float *out = memset(tc_row(&task->out, t, y), 0, sizeof *out * tc_row_length(coarse));
  if (coarse.c == 1 && factor == 2)
    along_x(scratch, out, coarse.x, 1, 2, TRUE);
  else
    along_x(scratch, out, coarse.x, coarse.c, factor, TRUE);
}

static void run(const TcTask *task, int item, float *scratch) {
  int rows = task->out.shape.y;
  (task->node->params.transposed ? shrink : enlarge)(task, item / rows, item % rows, scratch);
}

static TcNeeds needs(const TcNode *node) {
  return tc_needs_rows(node, 1);
}

const TcKernel TC_KERNEL(resize) = {.needs = needs, .run = run};
