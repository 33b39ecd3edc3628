#include "train/tc-optimiser.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

#define MUON_MOMENTUM 0.93F
#define ADAM_MOMENTUM 0.9F
#define ADAM_MEMORY 0.99F
#define ADAM_RATE 0.4F /* of Muon's; its steps are the larger at one rate */

void tc_optimiser_init(TcOptimiser *optimiser, const TcWeights *weights) {
  gsize count = weights->values->len;
  *optimiser = (TcOptimiser){g_new0(float, count), g_new0(float, count), g_new0(float, count)};
  openblas_set_num_threads(1); /* its idle threads would spin against those of the back end */
}

void tc_optimiser_clear(TcOptimiser *optimiser) {
  g_free(optimiser->gradient);
  g_free(optimiser->momentum);
  g_free(optimiser->variance);
}

static void multiply(int n, float scale, const float *a, const float *b, float kept, float *out) {
  cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, scale, a, n, b, n, kept, out, n);
}

/* Five Newton-Schulz steps X <- X (a + b G + c G G), with G the Gram matrix of X's shorter side,
 * bring X's singular values near 1. They are taken on G alone, which is far smaller than X, and
 * give the factor by which to multiply X. */
static float *whitening_of(float *gram, int n) {
  const float a = 3.4445F, b = -4.7750F, c = 2.0315F;
  gsize cells = (gsize)n * n;
  float *factor = g_new0(float, cells), trace = 1e-30F;
  g_autofree float *step = g_new(float, cells), *product = g_new(float, cells);
  for (int i = 0; i < n; i++)
    trace += gram[i * n + i];
  for (gsize i = 0; i < cells; i++)
    gram[i] /= trace;
  for (int i = 0; i < n; i++)
    factor[i * n + i] = 1 / sqrtf(trace);
  for (int iteration = 0; iteration < 5; iteration++) {
    memcpy(step, gram, sizeof *step * cells);
    multiply(n, c, gram, gram, b, step);
    for (int i = 0; i < n; i++)
      step[i * n + i] += a;
    multiply(n, 1, factor, step, 0, product);
    memcpy(factor, product, sizeof *step * cells);
    if (iteration < 4) {
      multiply(n, 1, gram, step, 0, product);
      multiply(n, 1, step, product, 0, gram);
    }
  }
  return factor;
}

static void muon(float *values, float *gradient, float *momentum, TcShape shape, float rate,
                 float kept) {
  int rows = shape.t * shape.y * shape.x, columns = shape.c, n = MIN(rows, columns);
  for (int i = 0; i < rows * columns; i++) {
    momentum[i] = MUON_MOMENTUM * momentum[i] + gradient[i];
    gradient[i] += MUON_MOMENTUM * momentum[i]; /* Nesterov's look ahead */
  }
  gboolean tall = rows >= columns;
  g_autofree float *gram = g_new(float, n *n);
  cblas_sgemm(CblasRowMajor, tall ? CblasTrans : CblasNoTrans, tall ? CblasNoTrans : CblasTrans, n,
              n, MAX(rows, columns), 1, gradient, columns, gradient, columns, 0, gram, n);
  g_autofree float *factor = whitening_of(gram, n);
  float size = 0.2F * rate * sqrtf(MAX(rows, columns)); /* about that of an Adam step */
  cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, rows, columns, n, -size,
              tall ? gradient : factor, n, tall ? factor : gradient, columns, kept, values,
              columns);
}

static void adam(const TcOptimiser *optimiser, float *values, const TcWeight *weight, int step,
                 float rate) {
  float *momentum = optimiser->momentum + weight->offset,
        *variance = optimiser->variance + weight->offset;
  const float *gradient = optimiser->gradient + weight->offset;
  rate *= ADAM_RATE * sqrtf(1 - powf(ADAM_MEMORY, step)) / (1 - powf(ADAM_MOMENTUM, step));
  for (gsize i = 0; i < tc_shape_count(weight->shape); i++) {
    momentum[i] += (1 - ADAM_MOMENTUM) * (gradient[i] - momentum[i]);
    variance[i] += (1 - ADAM_MEMORY) * (gradient[i] * gradient[i] - variance[i]);
    values[i] -= rate * momentum[i] / (sqrtf(variance[i]) + 1e-9F);
  }
}

void tc_optimiser_step(TcOptimiser *optimiser, TcWeights *weights, const char *network, int step,
                       float rate, float weight_decay) {
  double power = 0;
  for (guint i = 0; i < weights->tensors->len; i++) {
    const TcWeight *weight = weights->tensors->pdata[i];
    const float *gradient = optimiser->gradient + weight->offset;
    if (tc_weight_is_of(weight, network))
      power += cblas_sdot(tc_shape_count(weight->shape), gradient, 1, gradient, 1);
  }
  if (!isfinite(power))
    return;

#pragma omp parallel for schedule(dynamic)
  for (guint i = 0; i < weights->tensors->len; i++) {
    const TcWeight *weight = weights->tensors->pdata[i];
    if (!tc_weight_is_of(weight, network))
      continue;
    float *values = tc_weights_values(weights, weight),
          *gradient = optimiser->gradient + weight->offset;
    cblas_sscal(tc_shape_count(weight->shape), 1 / MAX(sqrt(power), 1), gradient, 1);
    if (weight->shape.x == 1 || strstr(weight->name, ".head"))
      adam(optimiser, values, weight, step, rate);
    else
      muon(values, gradient, optimiser->momentum + weight->offset, weight->shape, rate,
           1 - rate * weight_decay);
  }
}
