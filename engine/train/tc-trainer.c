#include "train/tc-trainer.h"

#include "base/tc-error.h"
#include "graph/tc-gradient.h"
#include "train/tc-losses.h"

#include <glib/gi18n.h>
#include <math.h>

/* Keeps the gradients of features within the range of fp16. */
#define LOSS_SCALE 4096.F

enum {
  MOST_LESSONS = 24
};

typedef struct {
  TcInstance *instance;
  TcLosses losses;
  GPtrArray *weights; /* the TcWeights that it trains */
  TcNode **gradients;
} Lesson;

static void free_lesson(gpointer data) {
  Lesson *lesson = data;
  tc_instance_free(lesson->instance);
  g_ptr_array_unref(lesson->weights);
  g_free(lesson->gradients);
  g_free(lesson);
}

static gboolean has_network(const TcWeights *weights, const char *network) {
  for (guint i = 0; i < weights->tensors->len; i++)
    if (tc_weight_is_of(weights->tensors->pdata[i], network))
      return TRUE;
  return FALSE;
}

TcTrainer *tc_trainer_new(TcModel *model, const TcTrainingStage *stage, TcBackend *backend,
                          GError **error) {
  for (GStrv network = stage->networks; *network; network++)
    if (!has_network(tc_model_get_weights(model), *network)) {
      g_set_error(error, TC_ERROR, TC_ERROR_INVALID, _("The model has no network “%s”"), *network);
      return NULL;
    }
  TcTrainer *trainer = g_new0(TcTrainer, 1);
  trainer->model = model;
  trainer->stage = stage;
  trainer->backend = backend;
  trainer->lessons = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_lesson);
  tc_optimiser_init(&trainer->optimiser, tc_model_get_weights(model));
  return trainer;
}

void tc_trainer_free(TcTrainer *trainer) {
  g_hash_table_unref(trainer->lessons);
  tc_optimiser_clear(&trainer->optimiser);
  g_free(trainer);
}

void tc_trainer_set_backend(TcTrainer *trainer, TcBackend *backend) {
  g_hash_table_remove_all(trainer->lessons);
  trainer->backend = backend;
}

gboolean tc_trainer_check_data(const TcTrainer *trainer, const TcDataset *dataset, GError **error) {
  if (dataset->n_folders == 0)
    return tc_fail(error, TC_ERROR_INVALID, _("Stage “%s” has no data"), trainer->stage->name);
  for (int i = 0; i < dataset->n_folders && trainer->stage->task < TC_TASK_TRACK; i++)
    for (guint j = 0; j < dataset->folders[i]->len; j++)
      if (!((TcSubject *)dataset->folders[i]->pdata[j])->labels[0])
        return tc_fail(error, TC_ERROR_INVALID,
                       _("Stage “%s” needs labels at ED and ES for every subject"),
                       trainer->stage->name);
  return TRUE;
}

static gboolean compile(const TcTrainer *trainer, Lesson *lesson, gboolean learning,
                        GError **error) {
  TcLosses *losses = &lesson->losses;
  if (!tc_losses_add(lesson->instance, trainer->stage, tc_model_get_iterations(trainer->model),
                     losses, error))
    return FALSE;
  const GPtrArray *tensors = tc_model_get_weights(trainer->model)->tensors;
  g_autoptr(GPtrArray) sources = g_ptr_array_new();
  for (guint i = 0; i < tensors->len && learning; i++) {
    TcNode *node = tc_instance_find_weight(lesson->instance, tensors->pdata[i]);
    if (node && tc_stage_trains(trainer->stage, tensors->pdata[i])) {
      g_ptr_array_add(sources, node);
      g_ptr_array_add(lesson->weights, tensors->pdata[i]);
    }
  }
  if (learning && sources->len == 0)
    return tc_fail(error, TC_ERROR_INVALID,
                   _("The losses of stage “%s” train none of its networks"), trainer->stage->name);
  lesson->gradients = g_new(TcNode *, sources->len);
  tc_gradients(tc_map(TC_AFFINE, losses->total, LOSS_SCALE, 0, NULL), (TcNode **)sources->pdata,
               sources->len, lesson->gradients);

  g_autoptr(GPtrArray) outputs = g_ptr_array_new();
  g_ptr_array_add(outputs, losses->total);
  for (guint i = 0; i < TC_N_LOSSES + sources->len; i++) {
    TcNode *output = i < TC_N_LOSSES ? losses->last[i] : lesson->gradients[i - TC_N_LOSSES];
    if (output)
      g_ptr_array_add(outputs, output);
  }
  return tc_instance_compile(lesson->instance, trainer->backend, (TcNode **)outputs->pdata,
                             outputs->len, error);
}

static Lesson *find_lesson(TcTrainer *trainer, const TcSample *sample, gboolean learning,
                           GError **error) {
  g_autofree char *shapes = tc_inputs_describe(sample->inputs);
  g_autofree char *key = g_strdup_printf("%d %d %s", learning, sample->beat, shapes);
  Lesson *lesson = g_hash_table_lookup(trainer->lessons, key);
  if (lesson) {
    tc_instance_reload_weights(lesson->instance);
    return lesson;
  }
  if (g_hash_table_size(trainer->lessons) == MOST_LESSONS)
    g_hash_table_remove_all(trainer->lessons);
  lesson = g_new0(Lesson, 1);
  lesson->instance = tc_instance_new(trainer->model, sample->inputs, sample->beat);
  if (trainer->stage->skip_coil_steps)
    tc_instance_skip_coil_steps(lesson->instance);
  lesson->weights = g_ptr_array_new();
  if (!compile(trainer, lesson, learning, error)) {
    free_lesson(lesson);
    return NULL;
  }
  g_hash_table_insert(trainer->lessons, g_steal_pointer(&key), lesson);
  return lesson;
}

/* Draws sample `number`, and runs it. */
static Lesson *run(TcTrainer *trainer, const TcDataset *dataset, int number, gboolean learning,
                   TcLossValues *values, GError **error) {
  const TcTrainingStage *stage = trainer->stage;
  guint32 seeds[] = {stage->seed, g_str_hash(stage->name), number};
  g_autoptr(GRand) random = g_rand_new_with_seed_array(seeds, G_N_ELEMENTS(seeds));
  TcSampler sampler = {trainer->model, stage, dataset, random, !learning};
  TcSample sample =
      stage->task < TC_TASK_TRACK ? tc_sample_views(&sampler) : tc_sample_cine(&sampler);
  g_autoptr(TcInputs) inputs = sample.inputs;
  Lesson *lesson = find_lesson(trainer, &sample, learning, error);
  if (!lesson || !tc_instance_run(lesson->instance, inputs, error))
    return NULL;
  values->total = *tc_instance_read(lesson->instance, lesson->losses.total);
  for (TcLoss loss = 0; loss < TC_N_LOSSES; loss++) {
    const TcNode *node = lesson->losses.last[loss];
    values->last[loss] = node ? *tc_instance_read(lesson->instance, node) : NAN;
  }
  return lesson;
}

static Lesson *run_somewhere(TcTrainer *trainer, const TcDataset *dataset, TcLossValues *values,
                             GError **error) {
  g_autoptr(GError) cause = NULL;
  Lesson *lesson = run(trainer, dataset, trainer->step, TRUE, values, &cause);
  if (lesson)
    return lesson;
  TcBackend *other = trainer->fall_back ? trainer->fall_back(trainer->fall_back_data, cause) : NULL;
  if (!other) {
    g_propagate_error(error, g_steal_pointer(&cause));
    return NULL;
  }
  tc_trainer_set_backend(trainer, other);
  return run(trainer, dataset, trainer->step, TRUE, values, error);
}

/* Up at the start, level, then down to nothing. Until the cooldown, it does not depend on the
 * number of steps, so a stage can be lengthened while it runs. */
static double rate_at(const TcTrainingStage *stage, int step) {
  double rising = (step + 1.0) / stage->warm_up;
  double falling = (stage->steps - step) / (stage->cooldown * stage->steps + 1);
  return stage->rate * MIN(MIN(rising, falling), 1);
}

gboolean tc_trainer_step(TcTrainer *trainer, const TcDataset *dataset, TcLossValues *losses,
                         GError **error) {
  const Lesson *lesson = run_somewhere(trainer, dataset, losses, error);
  if (!lesson)
    return FALSE;
  for (guint i = 0; i < lesson->weights->len; i++) {
    const TcWeight *weight = lesson->weights->pdata[i];
    const float *scaled =
        lesson->gradients[i] ? tc_instance_read(lesson->instance, lesson->gradients[i]) : NULL;
    float *gradient = trainer->optimiser.gradient + weight->offset;
    for (gsize j = 0, count = tc_shape_count(weight->shape); j < count; j++)
      gradient[j] = scaled ? scaled[j] / LOSS_SCALE : 0;
  }
  const TcTrainingStage *stage = trainer->stage;
  double rate = rate_at(stage, trainer->step++);
  for (GStrv network = stage->networks; *network; network++)
    tc_optimiser_step(&trainer->optimiser, tc_model_get_weights(trainer->model), *network,
                      trainer->step, rate, stage->weight_decay);
  return TRUE;
}

gboolean tc_trainer_validate(TcTrainer *trainer, const TcDataset *dataset, int samples,
                             TcLossValues *losses, GError **error) {
  *losses = (TcLossValues){0};
  for (int number = 0; number < samples; number++) {
    TcLossValues values;
    if (!run(trainer, dataset, number, FALSE, &values, error))
      return FALSE;
    tc_loss_values_add(losses, 1.0 / samples, &values);
  }
  return TRUE;
}

void tc_loss_values_add(TcLossValues *sum, double share, const TcLossValues *values) {
  sum->total += share * values->total;
  for (TcLoss loss = 0; loss < TC_N_LOSSES; loss++)
    sum->last[loss] += share * values->last[loss];
}
