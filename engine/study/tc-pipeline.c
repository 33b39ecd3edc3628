#include "study/tc-pipeline.h"

#include "base/tc-error.h"
#include "coils/tc-coils.h"
#include "study/tc-files.h"
#include "study/tc-study-private.h"

typedef struct {
  const TcPipeline *pipeline;
  TcScan *scan;
  TcJournal *journal;
  TcDraft *draft;
  TcStudy *study;
  TcStudy *reviewed; /* the study whose work is carried over, or NULL */
  double acquired_lines, all_lines;
} Run;

/* The draft goes before the lock that protects it. */
static void run_clear(Run *run) {
  g_clear_pointer(&run->draft, tc_draft_free);
  g_clear_pointer(&run->journal, tc_journal_free);
  g_clear_pointer(&run->study, tc_study_unref);
  g_clear_pointer(&run->reviewed, tc_study_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

static gboolean report(Run *run, TcStage stage, int slice, int done, GError **error) {
  const TcPipeline *pipeline = run->pipeline;
  TcProgress progress = {run->study, stage, slice, done, run->scan->geometry.slices};
  if (pipeline->report)
    pipeline->report(&progress, pipeline->data);
  return !g_cancellable_set_error_if_cancelled(pipeline->cancellable, error);
}

static gboolean has_work(TcStudy *study) {
  if (!study)
    return FALSE;
  TC_HOLD(&study->lock);
  return tc_work_is_worth_keeping(study->work);
}

static gboolean claim_path(Run *run, const char *path, GError **error) {
  g_autoptr(TcStudy) replaced = NULL;
  run->journal = tc_journal_lock(path, error);
  if (!run->journal || !tc_study_load_replaced(path, &replaced, error))
    return FALSE;
  TcStudy *source = run->pipeline->model ? tc_input_get_study(run->scan) : NULL;
  TcStudy *reviewed = has_work(replaced) ? replaced : has_work(source) ? source : NULL;
  run->reviewed = reviewed ? tc_study_ref(reviewed) : NULL;
  return TRUE;
}

static gboolean read_slice(TcScan *scan, int slice, gboolean compress, TcSliceInput *input,
                           GError **error) {
  if (scan->coils == 0)
    input->images = tc_scan_read_images(scan, slice, error);
  else
    input->lines = tc_scan_read_lines(scan, slice, error);
  if (!input->lines && !input->images)
    return FALSE;
  /* A computed study's coils are compressed already, and would lose more each time. */
  const TcStudy *source = tc_input_get_study(scan);
  if (input->lines && compress && !(source && source->info.model_name)) {
    g_autoptr(TcLines) all_coils = input->lines;
    input->lines = tc_coils_compress(all_coils);
  }
  if (scan->read_reference)
    input->reference = scan->read_reference(scan, slice, error);
  return !scan->read_reference || input->reference;
}

/* Rows outside the band that any frame reaches are zero padding, and no saving of time. */
static void count_lines(Run *run, const TcArray *mask) {
  int rows = mask->dims[1], first = rows, last = -1;
  for (gsize i = 0; i < mask->count; i++)
    if (mask->u8[i]) {
      first = MIN(first, (int)(i % rows));
      last = MAX(last, (int)(i % rows));
      run->acquired_lines++;
    }
  run->all_lines += mask->dims[0] * (last - first + 1);
}

static gboolean start_study(Run *run, const char *path, GError **error) {
  const TcModel *model = run->pipeline->model;
  TcStudyInfo info;
  tc_study_info_init(&info, run->scan, model ? tc_model_get_name(model) : NULL);
  run->study = tc_study_new(path, &info);
  run->study->work = tc_work_new(&info);
  if (run->reviewed && (!tc_study_check_same_grid(run->study, run->reviewed, error) ||
                        !tc_study_inherit_work(run->study, run->reviewed, error)))
    return FALSE;
  run->draft = tc_draft_new(path, H5I_INVALID_HID, error);
  if (!run->draft || !tc_store_write_info(run->draft, &info, error) ||
      !tc_store_write_long_axes(run->draft, run->scan->long_axes, error) ||
      (model && !tc_store_write_model(run->draft, tc_model_get_bytes(model), error)))
    return FALSE;
  tc_study_set_file(run->study, tc_draft_share(run->draft));
  return report(run, TC_STAGE_READING, -1, 0, error);
}

static gboolean store_input(Run *run, GError **error) {
  for (int slice = 0; slice < run->scan->geometry.slices; slice++) {
    g_auto(TcSliceInput) input = {0};
    if (!read_slice(run->scan, slice, run->pipeline->model != NULL, &input, error) ||
        (run->reviewed && !tc_study_check_same_input(run->reviewed, slice, &input, error)) ||
        !tc_store_write_input(run->draft, slice, &input, error) ||
        !report(run, TC_STAGE_READING, slice, slice + 1, error))
      return FALSE;
    if (input.lines)
      count_lines(run, input.lines->mask);
  }
  TC_HOLD(&run->study->lock);
  run->study->acceleration = run->scan->coils > 0 ? run->all_lines / run->acquired_lines : 1;
  return tc_store_write_acceleration(run->draft, run->study->acceleration, error);
}

static gboolean repeats_input(TcStudy *study, int slice, const TcResult *result) {
  g_autoptr(TcArray) input = study->info.coils ? NULL : tc_study_read_images(study, slice, NULL);
  return input && tc_arrays_are_equal(input, result->images);
}

static gboolean store_result(Run *run, int slice, const TcResult *result, GError **error) {
  TcStudy *study = run->study;
  if (!tc_store_write_result(run->draft, slice, result, repeats_input(study, slice, result), error))
    return FALSE;
  TC_HOLD(&study->lock);
  study->computed[slice] = TRUE;
  return TRUE;
}

/* A slice on its way to the file, while the next is computed. */
typedef struct {
  Run *run;
  int slice, done;
  TcResult *result;
  GThread *thread;
} Delivery;

/* Gives a GError, or NULL. */
static gpointer deliver(gpointer data) {
  Delivery *delivery = data;
  GError *error = NULL;
  gboolean stored = store_result(delivery->run, delivery->slice, delivery->result, &error);
  tc_result_unref(delivery->result);
  if (stored)
    report(delivery->run, TC_STAGE_COMPUTING, delivery->slice, delivery->done, &error);
  return error;
}

static GError *await(Delivery *delivery) {
  return delivery->thread ? g_thread_join(g_steal_pointer(&delivery->thread)) : NULL;
}

static gboolean compute(Run *run, GError **error) {
  const TcPipeline *pipeline = run->pipeline;
  g_autoptr(TcTracer) tracer =
      tc_tracer_new_for_model(run->study, pipeline->model, pipeline->device);
  Delivery delivery = {0};
  GError *failure = NULL;
  for (int done = 0, slices = run->scan->geometry.slices; done < slices; done++) {
    int slice = slices / 2 + (done % 2 ? -(done + 1) / 2 : done / 2);
    g_autoptr(GError) cause = NULL;
    g_autoptr(TcResult) result = g_cancellable_set_error_if_cancelled(pipeline->cancellable, &cause)
                                     ? NULL
                                     : tc_tracer_run(tracer, slice, &cause);
    if ((failure = await(&delivery)) || (failure = g_steal_pointer(&cause)))
      break;
    delivery = (Delivery){run, slice, done + 1, g_steal_pointer(&result), NULL};
    delivery.thread = g_thread_new("deliver", deliver, &delivery);
  }
  if (!failure && !(failure = await(&delivery)))
    return TRUE;
  g_propagate_error(error, failure);
  return FALSE;
}

static gboolean store_work(Run *run, GError **error) {
  TcStudy *study = run->study;
  {
    TC_HOLD(&study->lock);
    study->work->choices.phases = tc_study_find_phases(study);
  }
  return tc_study_write_work(study, run->draft, &study->saved_revision, error);
}

static gboolean reopen_read_only(Run *run, GError **error) {
  TC_HOLD(&run->study->file_lock);
  tc_study_set_file(run->study, H5I_INVALID_HID);
  tc_study_set_file(run->study, tc_draft_finish(run->draft, error));
  return run->study->file >= 0;
}

static gboolean finish(Run *run, GError **error) {
  if (!reopen_read_only(run, error) || !tc_draft_commit(run->draft, error))
    return FALSE;
  g_clear_pointer(&run->draft, tc_draft_free);
  tc_journal_empty(run->journal);
  TC_HOLD(&run->study->lock);
  run->study->complete = run->pipeline->model != NULL;
  run->study->journal = g_steal_pointer(&run->journal);
  return TRUE;
}

TcStudy *tc_pipeline_run(TcScan *scan, const char *path, const TcPipeline *pipeline,
                         GError **error) {
  g_auto(Run) run = {.pipeline = pipeline, .scan = scan};
  g_autofree char *resolved = tc_resolve_path(path);
  if (!claim_path(&run, resolved, error) || !start_study(&run, resolved, error) ||
      !store_input(&run, error) ||
      (pipeline->model && (!compute(&run, error) || !store_work(&run, error))) ||
      !finish(&run, error))
    return NULL;
  return g_steal_pointer(&run.study);
}

gboolean tc_pipeline_check_input(TcScan *scan, TcStudy *study, GError **error) {
  int slice = MIN(scan->geometry.slices, study->info.geometry.slices) / 2;
  g_auto(TcSliceInput) input = {0};
  return read_slice(scan, slice, TRUE, &input, error) &&
         tc_study_check_same_input(study, slice, &input, error);
}
