#include "train/tc-course.h"

#include "base/tc-error.h"
#include "train/tc-checkpoint.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
  LOG_STEPS = 20,
  VALIDATION_STEPS = 500,
  VALIDATION_SAMPLES = 24,
  CHECKPOINT_SECONDS = 30,
};

typedef struct {
  GPtrArray *folders;
  TcDataset dataset;
} Data;

static void clear_data(Data *data) {
  g_clear_pointer(&data->folders, g_ptr_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Data, clear_data)

static gboolean open_data(const TcCourse *course, GStrv names, const double *shares, Data *data,
                          GError **error) {
  data->folders = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
  g_autofree char *base = g_canonicalize_filename(course->data_folder, NULL);
  for (GStrv name = names; *name; name++) {
    g_autofree char *path = g_canonicalize_filename(*name, base);
    GPtrArray *subjects = tc_subjects_open(path, error);
    if (!subjects)
      return FALSE;
    g_ptr_array_add(data->folders, subjects);
  }
  data->dataset = (TcDataset){(GPtrArray **)data->folders->pdata, shares, data->folders->len};
  return TRUE;
}

static char *path_of(const TcCourse *course, const TcTrainingStage *stage, const char *extension) {
  return g_strconcat(course->work_folder, G_DIR_SEPARATOR_S, stage->name, extension, NULL);
}

static TcModel *untrained_model(const TcCourse *course, GError **error) {
  const TcRecipe *recipe = course->recipe;
  if (!recipe->has_architecture)
    return tc_model_from_bytes(tc_model_get_bytes(course->parent), error);
  g_autoptr(TcModel) model = tc_build_model(&recipe->architecture);
  for (GStrv network = recipe->inherited; *network; network++)
    if (!tc_weights_inherit(tc_model_get_weights(model), tc_model_get_weights(course->parent),
                            *network)) {
      g_set_error(error, TC_ERROR, TC_ERROR_INVALID,
                  _("The given model has no network “%s” of this shape"), *network);
      return NULL;
    }
  return g_steal_pointer(&model);
}

/* Puts what a stage has learnt into the model, and sets how many steps that was. */
static gboolean apply_stage(const TcCourse *course, const TcTrainingStage *stage, TcModel *model,
                            int *steps, GError **error) {
  g_autofree char *path = path_of(course, stage, ".h5");
  *steps = 0;
  return !g_file_test(path, G_FILE_TEST_EXISTS) ||
         tc_checkpoint_load(path, stage, tc_model_get_weights(model), NULL, steps, NULL, error);
}

static TcModel *starting_model(const TcCourse *course, const TcTrainingStage *stage,
                               GError **error) {
  g_autoptr(TcModel) model = untrained_model(course, error);
  for (guint i = 0; model && i < course->recipe->stages->len; i++) {
    const TcTrainingStage *earlier = course->recipe->stages->pdata[i];
    int steps;
    if (!g_strv_contains((const char *const *)stage->after, earlier->name))
      continue;
    if (!apply_stage(course, earlier, model, &steps, error))
      return NULL;
    if (steps < earlier->steps) {
      g_set_error(error, TC_ERROR, TC_ERROR_FAILED,
                  _("Stage “%s” comes after “%s”, which is not finished"), stage->name,
                  earlier->name);
      return NULL;
    }
  }
  return g_steal_pointer(&model);
}

static void log_losses(GString *log, int step, const char *set, const TcLossValues *losses) {
  if (log->len == 0) {
    g_string_append(log, "step,set,total");
    for (TcLoss loss = 0; loss < TC_N_LOSSES; loss++)
      g_string_append_printf(log, ",%s", tc_loss_names[loss]);
    g_string_append_c(log, '\n');
  }
  g_string_append_printf(log, "%d,%s", step, set);
  for (int loss = -1; loss < TC_N_LOSSES; loss++) {
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    double value = loss < 0 ? losses->total : losses->last[loss];
    g_string_append_printf(
        log, ",%s", isnan(value) ? "" : g_ascii_formatd(number, sizeof number, "%.5f", value));
  }
  g_string_append_c(log, '\n');
}

static gboolean save(const TcCourse *course, const TcTrainer *trainer, const GString *log,
                     GError **error) {
  g_autofree char *checkpoint = path_of(course, trainer->stage, ".h5");
  g_autofree char *table = path_of(course, trainer->stage, ".csv");
  return tc_checkpoint_save(checkpoint, trainer, log->str, error) &&
         g_file_set_contents(table, log->str, log->len, error);
}

static gboolean train(const TcCourse *course, TcTrainer *trainer, const TcDataset *training,
                      const TcDataset *validation, GString *log, GError **error) {
  g_autoptr(GTimer) unsaved = g_timer_new();
  TcLossValues recent = {0};
  for (int counted = 1; trainer->step < trainer->stage->steps; counted++) {
    TcLossValues losses, checked;
    if (!tc_trainer_step(trainer, training, &losses, error))
      return FALSE;
    tc_loss_values_add(&losses, -1, &recent);
    tc_loss_values_add(&recent, 1.0 / counted, &losses);

    gboolean last = trainer->step == trainer->stage->steps;
    gboolean validating =
        validation->n_folders > 0 && (last || trainer->step % VALIDATION_STEPS == 0);
    if (validating &&
        !tc_trainer_validate(trainer, validation, VALIDATION_SAMPLES, &checked, error))
      return FALSE;
    course->report(course->data, trainer, &recent, validating ? &checked : NULL);
    if (!last && trainer->step % LOG_STEPS)
      continue;
    log_losses(log, trainer->step, "training", &recent);
    if (validating)
      log_losses(log, trainer->step, "validation", &checked);
    recent = (TcLossValues){0};
    counted = 0;
    if (last || validating || g_timer_elapsed(unsaved, NULL) > CHECKPOINT_SECONDS) {
      if (!save(course, trainer, log, error))
        return FALSE;
      g_timer_start(unsaved);
    }
  }
  return TRUE;
}

gboolean tc_course_run_stage(TcCourse *course, const TcTrainingStage *stage, GError **error) {
  g_autoptr(TcModel) model = starting_model(course, stage, error);
  g_autoptr(TcTrainer) trainer =
      model ? tc_trainer_new(model, stage, course->backend, error) : NULL;
  if (!trainer)
    return FALSE;
  trainer->fall_back = course->fall_back;
  trainer->fall_back_data = course->fall_back_data;
  g_autofree char *path = path_of(course, stage, ".h5"), *earlier_log = NULL;
  if (g_file_test(path, G_FILE_TEST_EXISTS) &&
      !tc_checkpoint_load(path, stage, tc_model_get_weights(model), &trainer->optimiser,
                          &trainer->step, &earlier_log, error))
    return FALSE;
  if (trainer->step >= stage->steps)
    return TRUE;

  g_auto(Data) training = {0}, validation = {0};
  g_autoptr(GString) log = g_string_new(earlier_log);
  gboolean trained =
      open_data(course, stage->data, stage->shares, &training, error) &&
      open_data(course, stage->validation, NULL, &validation, error) &&
      tc_trainer_check_data(trainer, &training.dataset, error) &&
      (!stage->validation[0] || tc_trainer_check_data(trainer, &validation.dataset, error)) &&
      train(course, trainer, &training.dataset, &validation.dataset, log, error);
  course->backend = trainer->backend;
  return trained;
}

GBytes *tc_course_assemble(const TcCourse *course, GError **error) {
  const TcRecipe *recipe = course->recipe;
  g_autoptr(TcModel) model = untrained_model(course, error);
  if (!model)
    return NULL;
  g_autoptr(GString) data = g_string_new(NULL);
  for (guint i = 0; i < recipe->stages->len; i++) {
    const TcTrainingStage *stage = recipe->stages->pdata[i];
    int steps;
    if (!apply_stage(course, stage, model, &steps, error))
      return NULL;
    g_autofree char *folders = g_strjoinv(", ", stage->data);
    g_string_append_printf(data, "%s: %d of %d steps on %s\n", stage->name, steps, stage->steps,
                           folders);
  }
  return tc_course_serialise(model, recipe, tc_recipe_has_parent(recipe) ? course->parent : NULL,
                             data->str, error);
}

GBytes *tc_course_serialise(const TcModel *model, const TcRecipe *recipe, const TcModel *parent,
                            const char *record, GError **error) {
  /* The parent's data, and so its terms, are still in it. */
  g_autoptr(GString) data = g_string_new(parent ? tc_model_get_provenance(parent)->data : NULL);
  g_string_append(data, record);
  if (recipe->terms)
    g_string_append_printf(data, "%s\n", recipe->terms);
  TcProvenance provenance = {recipe->name, recipe->text, data->str,
                             parent ? (char *)tc_model_get_name(parent) : NULL};
  return tc_model_serialise(model, &provenance, error);
}
