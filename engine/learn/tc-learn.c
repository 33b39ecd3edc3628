#include "learn/tc-learn.h"

#include "base/tc-error.h"
#include "learn/tc-evaluation.h"
#include "learn/tc-restraint.h"
#include "learn/tc-roster.h"
#include "learn/tc-syllabus.h"
#include "study/tc-files.h"
#include "study/tc-input.h"
#include "train/tc-course.h"

#include <glib/gi18n.h>
#include <math.h>

/* Where two parts of the job begin, as shares of its time. */
#define TRAINING_START 0.02
#define COMPARING_START 0.85

/* Over which the reported loss is averaged. */
#define RECENT_STEPS 20

typedef struct {
  const TcLearning *learning;
  TcLearnt *learnt;
  GPtrArray *training, *hold_out; /* of TcApproved */
  GString *record;                /* for the model's provenance */
  int steps_done, all_steps;      /* of every stage */
  int mask_steps_done, runs_done;
  double recent_loss;
} Job;

static void clear_job(Job *job) {
  g_clear_pointer(&job->learnt, tc_learnt_free);
  g_ptr_array_unref(job->training);
  g_ptr_array_unref(job->hold_out);
  g_string_free(job->record, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, clear_job)

static gboolean report(const Job *job, const char *text, double fraction, double loss,
                       GError **error) {
  const TcLearning *learning = job->learning;
  TcLearningProgress progress = {text, fraction, job->mask_steps_done, learning->steps, loss};
  if (learning->report)
    learning->report(&progress, learning->data);
  return !g_cancellable_set_error_if_cancelled(learning->cancellable, error);
}

static gboolean report_reading(const Job *job, GError **error) {
  return report(job, _("Reading the studies"), 0, NAN, error);
}

/* An order that depends neither on the files' names nor on the order in which they came. */
static int compare_content(gconstpointer a, gconstpointer b) {
  const TcApproved *first = *(TcApproved *const *)a, *second = *(TcApproved *const *)b;
  int order = strcmp(first->checksum, second->checksum);
  return order ? order : strcmp(first->path, second->path);
}

/* All go into `training` at first. */
static gboolean read_studies(Job *job, GError **error) {
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (const char *const *path = job->learning->paths; *path; path++) {
    TcApproved *approved;
    if (!g_hash_table_add(seen, tc_resolve_path(*path)))
      continue;
    if (!report_reading(job, error) || !tc_approved_read(*path, &approved, error))
      return FALSE;
    if (approved)
      g_ptr_array_add(job->training, approved);
    else
      g_ptr_array_add(job->learnt->left_out, g_strdup(*path));
  }
  g_ptr_array_sort(job->training, compare_content);
  return job->training->len > 0 ||
         tc_fail(error, TC_ERROR_INVALID, _("None of the studies is approved"));
}

static gboolean split_patients(Job *job, GError **error) {
  g_autoptr(TcRoster) roster = tc_roster_new(tc_model_get_provenance(job->learning->parent)->data);
  g_autoptr(GPtrArray) codes = g_ptr_array_new();
  for (guint i = 0; i < job->training->len; i++)
    g_ptr_array_add(codes, ((TcApproved *)job->training->pdata[i])->code);
  tc_roster_enrol(roster, codes, job->record);
  for (guint i = codes->len; i-- > 0;)
    if (tc_roster_holds_out(roster, codes->pdata[i]))
      g_ptr_array_add(job->hold_out, g_ptr_array_steal_index(job->training, i));
  job->learnt->trained = job->training->len;
  return job->training->len > 0 ||
         tc_fail(error, TC_ERROR_INVALID,
                 _("All the approved studies are of patients who are held out for comparison"));
}

static gboolean report_step(Job *job, const TcTrainingStage *stage, double loss, GError **error) {
  double fraction =
      TRAINING_START + (COMPARING_START - TRAINING_START) * ++job->steps_done / job->all_steps;
  if (stage->task == TC_TASK_CASCADE)
    return report(job, _("Learning the reconstruction"), fraction, NAN, error);
  job->mask_steps_done++;
  if (isfinite(loss))
    job->recent_loss += (loss - job->recent_loss) / MIN(job->mask_steps_done, RECENT_STEPS);
  return report(job, _("Learning the masks"), fraction, job->recent_loss, error);
}

static gboolean restrain(Job *job, TcTrainer *trainer, const TcDataset *dataset, GError **error) {
  double kept;
  if (!tc_restrain(trainer, job->learning->parent, dataset, &kept, error))
    return FALSE;
  g_string_append_printf(job->record, "%ld%% of the change to the segmentation was kept\n",
                         lround(100 * kept));
  return TRUE;
}

static gboolean run_stage(Job *job, TcModel *model, const TcTrainingStage *stage,
                          GPtrArray *subjects, GError **error) {
  TcDevice *device = job->learning->device;
  g_autoptr(TcTrainer) trainer = tc_trainer_new(model, stage, tc_device_get_backend(device), error);
  if (!trainer)
    return FALSE;
  trainer->fall_back = (TcFallBack)tc_device_fall_back;
  trainer->fall_back_data = device;
  TcDataset dataset = {&subjects, NULL, 1};
  while (trainer->step < stage->steps) {
    TcLossValues losses;
    if (!tc_trainer_step(trainer, &dataset, &losses, error) ||
        !report_step(job, stage, losses.last[TC_LOSS_LABELS], error))
      return FALSE;
  }
  job->learnt->reconstruction_learnt |= stage->task == TC_TASK_CASCADE;
  g_string_append_printf(job->record, "%s: %d steps on approved studies (%u)\n", stage->name,
                         stage->steps, subjects->len);
  return stage->task != TC_TASK_SEGMENT || restrain(job, trainer, &dataset, error);
}

static TcSyllabus *read_subjects(const Job *job, GError **error) {
  g_autoptr(TcSyllabus) syllabus = tc_syllabus_new(tc_model_get_views(job->learning->parent));
  for (guint i = 0; i < job->training->len; i++)
    if (!report_reading(job, error) || !tc_syllabus_add(syllabus, job->training->pdata[i], error))
      return NULL;
  return g_steal_pointer(&syllabus);
}

static gboolean train(Job *job, GError **error) {
  const TcModel *parent = job->learning->parent;
  g_autoptr(TcSyllabus) syllabus = read_subjects(job, error);
  g_autoptr(TcRecipe) recipe =
      syllabus ? tc_syllabus_write_recipe(syllabus, job->learning->steps, error) : NULL;
  g_autoptr(TcModel) model = recipe ? tc_model_from_bytes(tc_model_get_bytes(parent), error) : NULL;
  if (!model)
    return FALSE;
  TcTrainingStage **stages = (TcTrainingStage **)recipe->stages->pdata;
  for (guint i = 0; i < recipe->stages->len; i++)
    job->all_steps += stages[i]->steps;
  for (guint i = 0; i < recipe->stages->len; i++)
    if (!run_stage(job, model, stages[i], tc_syllabus_get_subjects(syllabus, stages[i]->task),
                   error))
      return FALSE;
  /* The file rounds the weights, and it is the file that is to be judged. */
  g_autoptr(GBytes) file = tc_course_serialise(model, recipe, parent, job->record->str, error);
  return file && (job->learnt->model = tc_model_from_bytes(file, error));
}

static gboolean report_comparing(double of_run, gpointer data, GError **error) {
  const Job *job = data;
  double done = (job->runs_done + of_run) / (2 * job->hold_out->len);
  return report(job, _("Comparing the two models"), COMPARING_START + (1 - COMPARING_START) * done,
                NAN, error);
}

static gboolean score(Job *job, const TcApproved *approved, const TcModel *model, TcScorecard *card,
                      GError **error) {
  g_autoptr(TcScan) scan = tc_approved_open_scan(approved, error);
  /* As it is, fully sampled k-space would say nothing of a new reconstruction. */
  if (scan && job->learnt->reconstruction_learnt && approved->has_truth && !scan->read_reference)
    scan = tc_input_undersample(g_steal_pointer(&scan), &TC_UNDERSAMPLING_DEFAULT, error);
  TcEvaluation evaluation = {model, job->learning->device, FALSE, report_comparing, job};
  g_autoptr(GArray) cards = scan ? tc_evaluate(scan, &evaluation, error) : NULL;
  if (cards)
    *card = g_array_index(cards, TcScorecard, 0);
  job->runs_done++;
  return cards != NULL;
}

static int compare_dice(gconstpointer a, gconstpointer b) {
  double first = (*(TcComparison *const *)a)->after.values[TC_SCORE_DICE];
  double second = (*(TcComparison *const *)b)->after.values[TC_SCORE_DICE];
  return (first > second) - (first < second);
}

static gboolean compare_models(Job *job, GError **error) {
  TcLearnt *learnt = job->learnt;
  TcTally before = {0}, after = {0};
  for (guint i = 0; i < job->hold_out->len; i++) {
    const TcApproved *approved = job->hold_out->pdata[i];
    TcComparison *comparison = g_new0(TcComparison, 1);
    comparison->path = g_strdup(approved->path);
    g_ptr_array_add(learnt->hold_out, comparison);
    if (!score(job, approved, job->learning->parent, &comparison->before, error) ||
        !score(job, approved, learnt->model, &comparison->after, error))
      return FALSE;
    tc_tally_add_all(&before, &comparison->before);
    tc_tally_add_all(&after, &comparison->after);
  }
  g_ptr_array_sort(learnt->hold_out, compare_dice);
  learnt->before = tc_tally_get_means(&before);
  learnt->after = tc_tally_get_means(&after);
  return TRUE;
}

static void free_comparison(gpointer comparison) {
  g_free(((TcComparison *)comparison)->path);
  g_free(comparison);
}

TcLearnt *tc_learn(const TcLearning *learning, GError **error) {
  g_auto(Job) job = {
      .learning = learning,
      .learnt = g_new0(TcLearnt, 1),
      .training = g_ptr_array_new_with_free_func((GDestroyNotify)tc_approved_free),
      .hold_out = g_ptr_array_new_with_free_func((GDestroyNotify)tc_approved_free),
      .record = g_string_new(NULL),
  };
  job.learnt->left_out = g_ptr_array_new_with_free_func(g_free);
  job.learnt->hold_out = g_ptr_array_new_with_free_func(free_comparison);
  if (!read_studies(&job, error) || !split_patients(&job, error) || !train(&job, error) ||
      !compare_models(&job, error))
    return NULL;
  return g_steal_pointer(&job.learnt);
}

void tc_learnt_free(TcLearnt *learnt) {
  g_clear_pointer(&learnt->model, tc_model_unref);
  g_ptr_array_unref(learnt->left_out);
  g_ptr_array_unref(learnt->hold_out);
  g_free(learnt);
}
