#include "model/tc-session.h"

#include "model/tc-signal.h"

G_DEFINE_FINAL_TYPE(TcSession, tc_session, G_TYPE_OBJECT)

TcScene tc_session_get_scene(TcSession *self) {
  return (TcScene){self->document ? self->document->contents : NULL, self->view};
}

void tc_session_notify(TcSession *self, const char *message) {
  g_signal_emit_by_name(self, "notice", message);
}

static void on_changed(TcSession *self) {
  TcScene scene = tc_session_get_scene(self);
  if (scene.contents) {
    /* The view's actions take any number. */
    const TcGeometry *geometry = &scene.contents->geometry;
    self->view->slice = MIN(self->view->slice, geometry->slices - 1);
    self->view->frame = MIN(self->view->frame, geometry->frames - 1);
    self->view->origin_frame = MIN(self->view->origin_frame, geometry->frames - 1);
    gboolean needed = tc_scene_needs_steps(&scene);
    tc_recomputer_ask(self->document->recomputer,
                      needed || self->wants_scores ? self->view->slice : -1,
                      needed && self->view->layout == TC_PANES_STACK);
  }
  g_signal_emit_by_name(self, "changed");
}

static void on_reviewed(TcSession *self) {
  g_signal_emit_by_name(self, "reviewed");
}

static void show(TcSession *self, TcDocument *document, const char *place) {
  /* No one may see a view that does not fit the document. */
  g_clear_object(&self->document);
  g_object_set(self->view, "playing", FALSE, NULL);
  if (document) {
    const TcContents *contents = document->contents;
    gboolean resumed = tc_view_state_restore_place(self->view, place, &contents->geometry);
    tc_player_set_beat(self->player, contents->geometry.frames, contents->geometry.frame_ms);
    g_object_set(self->view, "playing", !resumed && contents->geometry.frames > 2,
                 "other-iteration",
                 contents->has_reference ? TC_ITERATION_REFERENCE : TC_ITERATION_ZERO_FILLED, NULL);
    self->document = g_object_ref(document);
  }
  g_signal_emit_by_name(self, "switched");
  on_reviewed(self);
  on_changed(self);
}

/* Its notices are still passed on, for it has yet to be saved. */
static void drop(TcSession *self, TcDocument **slot, const TcViewState *view) {
  g_autoptr(TcDocument) document = g_steal_pointer(slot);
  if (!document)
    return;
  g_signal_handlers_disconnect_by_data(document, self);
  tc_signal_follow(document, "notice", tc_session_notify, self);
  tc_document_close(document, view);
}

static void give_up(TcSession *self) {
  gboolean shown = self->opening && self->opening == self->document;
  if (self->opening)
    g_signal_emit_by_name(self, "abandoned", self->opening);
  drop(self, &self->opening, NULL);
  if (shown) {
    g_autoptr(TcDocument) previous = g_steal_pointer(&self->previous);
    g_autofree char *place = previous ? tc_view_state_save_place(self->previous_view) : NULL;
    show(self, previous, place);
  }
}

void tc_session_cancel(TcSession *self) {
  give_up(self);
  /* It was closed to make way for a new run. */
  if (self->document && self->document->closed) {
    g_autoptr(TcRequest) request = tc_request_new(self->document->path);
    drop(self, &self->document, NULL);
    show(self, NULL, NULL);
    tc_session_open(self, request);
  }
  on_changed(self);
}

static void on_located(TcSession *self) {
  TcDocument *open = self->document;
  if (!open || open->closed || !g_str_equal(open->path, self->opening->path))
    return;
  if (self->opening->request->again)
    tc_document_close(open, self->view);
  else
    tc_session_cancel(self);
}

static void on_opened(TcSession *self) {
  g_clear_object(&self->previous_view);
  self->previous_view = tc_view_state_copy(self->view);
  self->previous = g_steal_pointer(&self->document);
  if (self->previous)
    g_clear_pointer(&self->previous->contents->draft.labels, tc_array_unref);
  show(self, self->opening, self->opening->review->view);
}

static void on_finished(TcSession *self, const GError *error) {
  if (error) {
    tc_session_cancel(self);
    g_signal_emit_by_name(self, "failed", error->message);
    return;
  }
  g_clear_object(&self->opening);
  drop(self, &self->previous, self->previous_view);
  on_changed(self);
  g_signal_emit_by_name(self, "loaded");
}

void tc_session_take(TcSession *self, TcDocument *document) {
  give_up(self);
  self->opening = g_object_ref(document);
  tc_signal_follow(document, "located", on_located, self);
  tc_signal_follow(document, "opened", on_opened, self);
  tc_signal_follow(document, "changed", on_changed, self);
  tc_signal_follow(document, "reviewed", on_reviewed, self);
  tc_signal_follow(document, "finished", on_finished, self);
  tc_signal_follow(document, "notice", tc_session_notify, self);
  if (document->contents)
    on_opened(self);
  on_changed(self);
}

void tc_session_open(TcSession *self, const TcRequest *request) {
  g_autoptr(TcDocument) document = tc_document_new(request);
  tc_session_take(self, document);
}

void tc_session_close(TcSession *self) {
  give_up(self);
  drop(self, &self->document, self->view);
  show(self, NULL, NULL);
}

void tc_session_want_scores(TcSession *self, gboolean wanted) {
  self->wants_scores = wanted;
  on_changed(self);
}

void tc_session_go_to(TcSession *self, int slice, int frame) {
  TcViewState *view = self->view;
  g_object_set(view, "slice", slice < 0 ? view->slice : slice, "frame",
               frame < 0 ? view->frame : frame, "playing", FALSE, "iteration", TC_ITERATION_LAST,
               "hide-overlays", FALSE, NULL);
}

void tc_session_step_iteration(TcSession *self, int step) {
  const TcContents *contents = self->document->contents;
  int iteration = tc_contents_clamp_iteration(contents, self->view->iteration);
  if (iteration == TC_ITERATION_REFERENCE)
    iteration = contents->iterations + 1;
  else if (iteration == TC_ITERATION_LAST)
    iteration = contents->iterations;
  g_object_set(
      self->view, "iteration",
      tc_contents_clamp_iteration(contents, MAX(iteration + step, TC_ITERATION_ZERO_FILLED)), NULL);
}

TcSession *tc_session_new(void) {
  return g_object_new(TC_TYPE_SESSION, NULL);
}

static void tc_session_finalize(GObject *object) {
  TcSession *self = TC_SESSION(object);
  g_warn_if_fail(!self->document && !self->opening);
  g_clear_object(&self->previous_view);
  g_object_unref(self->player);
  g_object_unref(self->view);
  G_OBJECT_CLASS(tc_session_parent_class)->finalize(object);
}

static void tc_session_class_init(TcSessionClass *class) {
  G_OBJECT_CLASS(class)->finalize = tc_session_finalize;
  tc_signal_new(class, "switched", G_TYPE_NONE);
  tc_signal_new(class, "changed", G_TYPE_NONE);
  tc_signal_new(class, "reviewed", G_TYPE_NONE);
  tc_signal_new(class, "loaded", G_TYPE_NONE);
  tc_signal_new(class, "abandoned", TC_TYPE_DOCUMENT);
  tc_signal_new(class, "failed", G_TYPE_STRING);
  tc_signal_new(class, "notice", G_TYPE_STRING);
}

static void on_tool_chosen(TcSession *self) {
  TcViewState *view = self->view;
  if (view->tool == TC_MODE_LINE)
    g_object_set(view, "profile", TRUE, NULL);
  if (tc_mode_edits(view->tool))
    g_object_set(view, "playing", FALSE, "hide-overlays", FALSE, "contours", TRUE, NULL);
}

static void tc_session_init(TcSession *self) {
  self->view = tc_view_state_new();
  self->player = tc_player_new(self->view);
  tc_signal_follow(self->view, "notify::tool", on_tool_chosen, self);
  tc_signal_follow(self->view, "changed", on_changed, self);
}
