#include "model/tc-document.h"

#include "model/tc-signal.h"
#include "study/tc-snapshot.h"

#include <glib/gi18n.h>

#define SAVE_AFTER_SECONDS 15

G_DEFINE_FINAL_TYPE(TcDocument, tc_document, G_TYPE_OBJECT)

/* What a worker is given, and what it brings back. It keeps the document alive. */
typedef struct {
  TcDocument *document;
  TcStudy *study;
  TcWork work;
  TcAnalysis *analysis;
  TcNews *news;
} Errand;

static Errand *make_errand(TcDocument *self) {
  Errand *errand = g_new0(Errand, 1);
  errand->document = g_object_ref(self);
  return errand;
}

static void free_errand(gpointer data) {
  g_autofree Errand *errand = data;
  g_clear_pointer(&errand->study, tc_study_unref);
  g_clear_pointer(&errand->analysis, tc_analysis_free);
  g_clear_pointer(&errand->news, tc_news_free);
  g_object_unref(errand->document);
}

static void notify_user(TcDocument *self, const char *message) {
  g_signal_emit_by_name(self, "notice", message);
}

static void notify_change(TcDocument *self) {
  g_signal_emit_by_name(self, "changed");
}

static gboolean close_study(gpointer data, GError **error) {
  TcDocument *self = ((Errand *)data)->document;
  gboolean saved = tc_study_close(self->study, error);
  tc_path_release(self->path);
  return saved;
}

static void on_saved(gpointer owner, G_GNUC_UNUSED gpointer data, const GError *error) {
  if (error)
    notify_user(owner, error->message);
}

static void close_when_idle(TcDocument *self) {
  if (!self->closed || !self->claimed || self->writers > 0)
    return;
  self->claimed = FALSE;
  tc_job_start(self, close_study, on_saved, make_errand(self), free_errand);
}

static gboolean save_study(gpointer data, GError **error) {
  gboolean saved = tc_study_save(((Errand *)data)->document->study, error);
  if (!saved)
    g_prefix_error(error, _("The edits stay in the study’s journal for now. "));
  return saved;
}

static void save_in_background(gpointer data) {
  TcDocument *self = data;
  self->save_timer = 0;
  tc_job_start(self, save_study, on_saved, make_errand(self), free_errand);
}

static gboolean analyse(gpointer data, GError **error) {
  Errand *errand = data;
  return (errand->analysis = tc_study_analyse(errand->document->study, error)) != NULL;
}

static void start_analysis(TcDocument *self);

static void on_analysed(gpointer owner, gpointer data, const GError *error) {
  TcDocument *self = owner;
  self->analysing = FALSE;
  tc_contents_set_analysis(self->contents, g_steal_pointer(&((Errand *)data)->analysis));
  if (error)
    notify_user(self, error->message);
  if (self->analysis_outdated)
    start_analysis(self);
  g_signal_emit_by_name(self, "reviewed");
  notify_change(self);
}

static void start_analysis(TcDocument *self) {
  self->analysis_outdated = self->analysing;
  if (self->analysing || self->closed)
    return;
  self->analysing = TRUE;
  tc_job_start(self, analyse, on_analysed, make_errand(self), free_errand);
}

static void read_review(TcDocument *self) {
  g_clear_pointer(&self->review, tc_review_free);
  self->review = tc_study_get_review(self->study);
  TcContents *contents = self->contents;
  g_clear_pointer(&contents->kinds, tc_array_unref);
  contents->kinds = tc_array_ref(self->review->kinds);
  contents->phases = self->review->choices.phases;
}

static void refresh(TcDocument *self) {
  read_review(self);
  for (int slice = 0; slice < self->contents->geometry.slices; slice++) {
    /* They were all read on opening, so this is quick and does not fail. */
    g_autoptr(TcArray) labels = tc_study_get_labels(self->study, slice, NULL);
    tc_slice_contents_merge(&self->contents->slices[slice], &(TcSliceContents){.labels = labels});
  }
  start_analysis(self);
  g_signal_emit_by_name(self, "reviewed");
  notify_change(self);
}

void tc_document_edited(TcDocument *self, const GError *error) {
  if (error)
    notify_user(self, error->message);
  if (self->closed)
    return;
  g_clear_handle_id(&self->save_timer, g_source_remove);
  self->save_timer = g_timeout_add_once(1000 * SAVE_AFTER_SECONDS, save_in_background, self);
  refresh(self);
}

static gboolean edit(gpointer data, GError **error) {
  Errand *errand = data;
  return errand->work(errand->document->study, error);
}

static void on_edited(gpointer owner, G_GNUC_UNUSED gpointer data, const GError *error) {
  TcDocument *self = owner;
  self->writers--;
  tc_document_edited(self, error);
  close_when_idle(self);
}

void tc_document_edit_on_worker(TcDocument *self, TcWork work) {
  Errand *errand = make_errand(self);
  errand->work = work;
  self->writers++;
  tc_job_start(self, edit, on_edited, errand, free_errand);
  g_signal_emit_by_name(self, "reviewed");
}

gboolean tc_document_is_editable(TcDocument *self) {
  return self->complete && !self->closed && self->writers == 0 && tc_study_is_editable(self->study);
}

static void take_study(TcDocument *self, TcStudy *study) {
  const TcStudyInfo *info = tc_study_get_info(study);
  self->study = tc_study_ref(study);
  self->contents = tc_contents_new(&info->geometry);
  self->contents->synthetic = info->synthetic;
  self->contents->simulated = info->simulated;
  self->contents->has_reference = info->has_reference;
  self->recomputer = tc_recomputer_new(study, self->contents);
  tc_signal_follow(self->recomputer, "recomputed", notify_change, self);
  tc_signal_follow(self->recomputer, "failed", notify_user, self);
  read_review(self);
  g_signal_emit_by_name(self, "opened");
}

static void take_slice(TcDocument *self, const TcNews *news) {
  TcContents *contents = self->contents;
  tc_slice_contents_merge(&contents->slices[news->slice], &news->contents);
  if (news->contents.result)
    contents->acceleration = tc_study_get_acceleration(self->study);
  /* The picture would jump about if it followed every slice. */
  if (news->contents.result ? news->done == 1 : news->slice <= contents->geometry.slices / 2)
    tc_contents_frame_heart(contents, news->slice);
}

static void take_news(TcDocument *self, TcNews *news) {
  if (news->path) {
    self->path = g_strdup(news->path);
    g_signal_emit_by_name(self, "located");
  }
  if (self->closed)
    return;
  self->activity = news->activity;
  self->done = news->done;
  self->total = news->total;
  if (news->study)
    take_study(self, news->study);
  if (news->contents.result || news->contents.input)
    take_slice(self, news);
  if (news->long_axes)
    self->contents->long_axes = g_steal_pointer(&news->long_axes);
  if (news->iterations > 0)
    self->contents->iterations = news->iterations;
  if (news->notice)
    notify_user(self, news->notice);
  notify_change(self);
}

static void hear(gpointer data) {
  Errand *errand = data;
  take_news(errand->document, errand->news);
  free_errand(errand);
}

static void pass_on(TcNews *news, gpointer data) {
  Errand *errand = make_errand(data);
  errand->news = news;
  tc_job_tell(hear, errand);
}

static gboolean open_study(gpointer data, GError **error) {
  Errand *errand = data;
  TcDocument *self = errand->document;
  errand->study =
      tc_opening_run(&(TcOpening){self->request, self->cancellable, pass_on, self}, error);
  return errand->study != NULL;
}

static void on_opened(gpointer owner, gpointer data, const GError *error) {
  TcDocument *self = owner;
  self->writers--;
  self->activity = TC_ACTIVITY_NONE;
  self->claimed = !error;
  if (!self->study)
    self->study = g_steal_pointer(&((Errand *)data)->study);
  if (self->closed) {
    close_when_idle(self);
    return;
  }
  if (!error) {
    self->complete = TRUE;
    read_review(self);
    tc_contents_frame_heart(self->contents, self->contents->geometry.slices / 2);
    refresh(self);
  }
  g_signal_emit_by_name(self, "finished", error);
}

TcDocument *tc_document_new(const TcRequest *request) {
  TcDocument *self = g_object_new(TC_TYPE_DOCUMENT, NULL);
  self->request = tc_request_copy(request);
  self->writers++;
  tc_job_start(self, open_study, on_opened, make_errand(self), free_errand);
  return self;
}

void tc_document_close(TcDocument *self, const TcViewState *view) {
  g_autofree char *place = view ? tc_view_state_save_place(view) : NULL;
  /* Losing the place is not worth a message. */
  if (place && tc_document_is_editable(self) && g_strcmp0(place, self->review->view) != 0)
    tc_study_set_view(self->study, place, NULL);
  self->closed = TRUE;
  g_cancellable_cancel(self->cancellable);
  g_clear_handle_id(&self->save_timer, g_source_remove);
  if (self->recomputer)
    tc_recomputer_ask(self->recomputer, -1, FALSE);
  close_when_idle(self);
}

char *tc_document_get_title(TcDocument *self) {
  const TcStudyInfo *info = self->study ? tc_study_get_info(self->study) : NULL;
  if (!self->request->path || (info && info->synthetic))
    return g_strdup(_("Phantom"));
  if (info && (info->patient.name || info->patient.id))
    return g_strdup(info->patient.name ? info->patient.name : info->patient.id);
  return tc_path_get_title(self->request->path);
}

static void tc_document_finalize(GObject *object) {
  TcDocument *self = TC_DOCUMENT(object);
  tc_request_free(self->request);
  g_free(self->path);
  g_clear_object(&self->recomputer);
  g_clear_pointer(&self->study, tc_study_unref);
  g_clear_pointer(&self->contents, tc_contents_free);
  g_clear_pointer(&self->review, tc_review_free);
  g_clear_pointer(&self->copied, tc_array_unref);
  g_object_unref(self->cancellable);
  G_OBJECT_CLASS(tc_document_parent_class)->finalize(object);
}

static void tc_document_class_init(TcDocumentClass *class) {
  G_OBJECT_CLASS(class)->finalize = tc_document_finalize;
  tc_signal_new(class, "located", G_TYPE_NONE);
  tc_signal_new(class, "opened", G_TYPE_NONE);
  tc_signal_new(class, "changed", G_TYPE_NONE);
  tc_signal_new(class, "reviewed", G_TYPE_NONE);
  tc_signal_new(class, "finished", G_TYPE_POINTER);
  tc_signal_new(class, "notice", G_TYPE_STRING);
}

static void tc_document_init(TcDocument *self) {
  self->cancellable = g_cancellable_new();
}
