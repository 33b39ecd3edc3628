#include "learn/tc-restraint.h"

#include <math.h>

/* A change that takes this share off the loss is kept whole. */
#define FULL_GAIN 0.5
#define LEAST_KEPT 0.2

enum {
  MOST_SAMPLES = 24
};

/* Sets the weights that the stage trains to `share` of the way from `from` to `to`. */
static void blend(TcTrainer *trainer, const GArray *from, const GArray *to, float share) {
  TcWeights *weights = tc_model_get_weights(trainer->model);
  for (guint i = 0; i < weights->tensors->len; i++) {
    const TcWeight *weight = weights->tensors->pdata[i];
    if (!tc_stage_trains(trainer->stage, weight))
      continue;
    float *values = tc_weights_values(weights, weight);
    const float *start = &g_array_index(from, float, weight->offset);
    const float *end = &g_array_index(to, float, weight->offset);
    for (gsize j = 0, count = tc_shape_count(weight->shape); j < count; j++)
      values[j] = start[j] + share * (end[j] - start[j]);
  }
}

gboolean tc_restrain(TcTrainer *trainer, const TcModel *parent, const TcDataset *dataset,
                     double *kept, GError **error) {
  const GArray *inherited = tc_model_get_weights(parent)->values;
  g_autoptr(GArray) trained = g_array_copy(tc_model_get_weights(trainer->model)->values);
  int samples = MIN(trainer->step, MOST_SAMPLES);
  TcLossValues before, after;
  if (!tc_trainer_validate(trainer, dataset, samples, &after, error))
    return FALSE;
  blend(trainer, inherited, trained, 0);
  if (!tc_trainer_validate(trainer, dataset, samples, &before, error))
    return FALSE;
  *kept = fmin(fmax((1 - after.total / before.total) / FULL_GAIN, LEAST_KEPT), 1);
  blend(trainer, inherited, trained, *kept);
  return TRUE;
}
