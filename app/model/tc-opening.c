#include "model/tc-opening.h"

#include "learn/tc-adoption.h"
#include "study/tc-pipeline.h"

#include <glib/gi18n.h>

typedef struct {
  const TcOpening *opening;
  const TcModel *model;
  GError *error; /* of reading back a slice, which the pipeline does not hear of */
} Run;

void tc_news_free(TcNews *news) {
  g_free(news->path);
  g_clear_pointer(&news->study, tc_study_unref);
  tc_slice_contents_clear(&news->contents);
  g_clear_pointer(&news->long_axes, g_ptr_array_unref);
  g_free(news->notice);
  g_free(news);
}

static void tell(const TcOpening *opening, TcNews news) {
  opening->tell(g_memdup2(&news, sizeof news), opening->data);
}

static gboolean tell_slice(const TcOpening *opening, TcStudy *study, TcNews news, GError **error) {
  TcSliceContents *contents = &news.contents;
  gboolean read = (contents->result = tc_study_read_result(study, news.slice, error)) &&
                  (contents->labels = tc_study_get_labels(study, news.slice, error)) &&
                  (!tc_study_get_info(study)->has_reference ||
                   (contents->reference = tc_study_read_reference(study, news.slice, error)));
  if (read)
    tell(opening, news);
  else
    tc_slice_contents_clear(contents);
  return read;
}

static gboolean tell_long_axes(const TcOpening *opening, TcStudy *study, TcNews news,
                               GError **error) {
  if (!(news.long_axes = tc_study_read_long_axes(study, error)))
    return FALSE;
  tell(opening, news);
  return TRUE;
}

static void report(const TcProgress *progress, gpointer data) {
  Run *run = data;
  TcStudy *study = progress->study;
  TcNews news = {TC_ACTIVITY_READING, progress->done, progress->total, .slice = progress->slice};
  if (run->error)
    return;
  if (progress->stage == TC_STAGE_COMPUTING) {
    news.activity = TC_ACTIVITY_COMPUTING;
    if (progress->slice < 0)
      tell(run->opening, news);
    else if (tell_slice(run->opening, study, news, &run->error) && progress->done == 1)
      tell_long_axes(run->opening, study, news, &run->error);
    return;
  }
  if (progress->slice < 0) {
    news.study = tc_study_ref(study);
    news.iterations = tc_model_get_iterations(run->model);
  } else if (tc_study_get_info(study)->coils == 0) {
    news.contents.input = tc_study_read_images(study, progress->slice, &run->error);
  }
  if (progress->done == progress->total)
    news.activity = TC_ACTIVITY_COMPUTING, news.done = 0;
  tell(run->opening, news);
}

static TcStudy *compute(const TcOpening *opening, TcScan *scan, const char *path,
                        const TcModel *model, GError **error) {
  g_autoptr(TcDevice) device = tc_device_open(TC_DEVICE_AUTO, 0, error);
  if (!device)
    return NULL;
  Run run = {.opening = opening, .model = model};
  TcPipeline pipeline = {model, device, opening->cancellable, report, &run};
  g_autoptr(GError) failure = NULL;
  g_autoptr(TcStudy) study = tc_pipeline_run(scan, path, &pipeline, &failure);
  if (run.error || !study) {
    g_propagate_error(error, run.error ? run.error : g_steal_pointer(&failure));
    return NULL;
  }
  tell(opening, (TcNews){TC_ACTIVITY_COMPUTING, scan->geometry.slices, scan->geometry.slices,
                         .notice = g_strdup(tc_device_get_notice(device))});
  return g_steal_pointer(&study);
}

/* The slice that the study was left at comes first, so that the first image is quick. */
static gboolean load(const TcOpening *opening, TcStudy *study, GError **error) {
  const TcGeometry *geometry = &tc_study_get_info(study)->geometry;
  g_autoptr(TcReview) review = tc_study_get_review(study);
  g_autoptr(TcViewState) view = tc_view_state_new();
  tc_view_state_restore_place(view, review->view, geometry);
  int slices = geometry->slices;
  tell(opening, (TcNews){TC_ACTIVITY_LOADING, 0, slices, .study = tc_study_ref(study)});
  for (int i = 0; i < slices; i++) {
    TcNews news = {TC_ACTIVITY_LOADING, i + 1, slices, .slice = (view->slice + i) % slices};
    if (g_cancellable_set_error_if_cancelled(opening->cancellable, error) ||
        !tell_slice(opening, study, news, error) ||
        (i == 0 && !tell_long_axes(opening, study, news, error)))
      return FALSE;
  }
  /* Only the earlier iterations need the model, and recomputing them says what is wrong with it. */
  g_autoptr(TcModel) model = tc_study_read_model(study, NULL);
  if (model)
    tell(opening, (TcNews){TC_ACTIVITY_LOADING, slices, slices,
                           .iterations = tc_model_get_iterations(model)});
  return TRUE;
}

/* A study that cannot be written is still worth looking at. */
static TcStudy *open_study(const TcOpening *opening, const char *path, GError **error) {
  g_autoptr(GError) refusal = NULL;
  TcStudy *study =
      opening->request->read_only ? NULL : tc_study_open(path, TC_STUDY_WRITE, &refusal);
  if (!study && (study = tc_study_open(path, TC_STUDY_READ, error)) && refusal)
    tell(opening, (TcNews){.notice = g_strdup_printf(_("Opened read-only: %s"), refusal->message)});
  return study;
}

/* Whether the shelved study is another model's, and nobody has worked on it. */
static gboolean is_outdated(TcStudy *study, const TcModel *model) {
  g_autoptr(TcReview) review = tc_study_get_review(study);
  return tc_study_is_editable(study) && review->status == TC_STATUS_PREDICTED &&
         review->undo_steps + review->redo_steps == 0 &&
         g_strcmp0(tc_study_get_info(study)->model_name, tc_model_get_name(model)) != 0;
}

static TcStudy *open_claimed(const TcOpening *opening, const char *path, TcScan **scan,
                             GError **error) {
  gboolean again = opening->request->again;
  g_autoptr(TcModel) model = NULL;
  if ((*scan || again) && !(model = tc_adoption_open_model(NULL, error)))
    return NULL;
  if (*scan && !g_file_test(path, G_FILE_TEST_EXISTS))
    return compute(opening, *scan, path, model, error);

  g_autoptr(TcStudy) study = open_study(opening, path, error);
  if (!study)
    return NULL;
  if (!again && !(*scan && is_outdated(study, model)))
    return load(opening, study, error) ? g_steal_pointer(&study) : NULL;
  if (!tc_study_close(study, error) || (!*scan && !(*scan = tc_input_from_study(study, error))))
    return NULL;
  return compute(opening, *scan, path, model, error);
}

TcStudy *tc_opening_run(const TcOpening *opening, GError **error) {
  g_autoptr(TcScan) scan = NULL;
  g_autofree char *path = tc_request_locate(opening->request, &scan, error);
  if (!path)
    return NULL;
  tell(opening, (TcNews){.path = g_strdup(path)});
  if (!tc_path_claim(path, opening->cancellable, error))
    return NULL;
  TcStudy *study = open_claimed(opening, path, &scan, error);
  if (!study)
    tc_path_release(path);
  return study;
}
