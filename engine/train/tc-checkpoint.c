#include "train/tc-checkpoint.h"

#include "base/tc-error.h"
#include "io/tc-hdf5.h"
#include "io/tc-text.h"

#include <glib/gi18n.h>

/* The rows of a weight's dataset. */
enum {
  VALUES,
  MOMENTUM,
  VARIANCE,
  ROWS
};

gboolean tc_checkpoint_save(const char *path, const TcTrainer *trainer, const char *log,
                            GError **error) {
  const TcWeights *weights = tc_model_get_weights(trainer->model);
  const float *rows[ROWS] = {&g_array_index(weights->values, float, 0), trainer->optimiser.momentum,
                             trainer->optimiser.variance};
  g_auto(TcH5) file = tc_h5_create_in_memory();
  if (!tc_h5_set_text(file, "settings", trainer->stage->settings, error) ||
      !tc_h5_set_integer(file, "step", trainer->step, error) ||
      !tc_h5_write_text(file, "log", log, error))
    return FALSE;
  for (guint i = 0; i < weights->tensors->len; i++) {
    const TcWeight *weight = weights->tensors->pdata[i];
    if (!tc_stage_trains(trainer->stage, weight))
      continue;
    g_autoptr(TcArray) state = tc_array_new(TC_F32, ROWS, tc_shape_count(weight->shape));
    for (int row = 0; row < ROWS; row++)
      memcpy(tc_array_at(state, row), rows[row] + weight->offset, sizeof(float) * state->dims[1]);
    if (!tc_h5_write_array(file, weight->name, state, FALSE, error))
      return FALSE;
  }
  g_autoptr(GBytes) bytes = tc_h5_get_bytes(file);
  return g_file_set_contents(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
}

static gboolean load(TcH5 file, const TcTrainingStage *stage, TcWeights *weights,
                     TcOptimiser *optimiser, GError **error) {
  g_autofree char *settings = tc_h5_get_text(file, "settings");
  if (g_strcmp0(settings, stage->settings) != 0)
    return tc_fail(
        error, TC_ERROR_INVALID,
        _("This checkpoint was made with other settings; remove it to start the stage again"));
  float *rows[ROWS] = {&g_array_index(weights->values, float, 0),
                       optimiser ? optimiser->momentum : NULL,
                       optimiser ? optimiser->variance : NULL};
  for (guint i = 0; i < weights->tensors->len; i++) {
    const TcWeight *weight = weights->tensors->pdata[i];
    if (!tc_stage_trains(stage, weight))
      continue;
    int count = tc_shape_count(weight->shape);
    g_autoptr(TcArray) state =
        tc_h5_read_array(file, weight->name, TC_F32, 2, (int[]){ROWS, count}, G_MAXSIZE, error);
    if (!state)
      return FALSE;
    for (int row = 0; row < ROWS && rows[row]; row++)
      memcpy(rows[row] + weight->offset, tc_array_at(state, row), sizeof(float) * count);
  }
  return TRUE;
}

gboolean tc_checkpoint_load(const char *path, const TcTrainingStage *stage, TcWeights *weights,
                            TcOptimiser *optimiser, int *step, char **log, GError **error) {
  g_auto(TcH5) file = tc_h5_open(path, error);
  if (file < 0)
    return FALSE;
  *step = tc_h5_get_integer(file, "step", 0, G_MAXINT, 0);
  if (load(file, stage, weights, optimiser, error) &&
      (!log || (*log = tc_h5_read_text(file, "log", error))))
    return TRUE;
  tc_prefix_path(error, path);
  return FALSE;
}
