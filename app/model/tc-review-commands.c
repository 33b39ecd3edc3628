#include "model/tc-review-commands.h"

#include "edit/tc-edit.h"

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

/* What was changed must be seen, so the film stops and the result comes into view. */
static void finish(TcSession *session, GError *error) {
  tc_session_go_to(session, -1, -1);
  tc_document_edited(session->document, error);
  g_clear_error(&error);
}

static void travel(TcSession *session, gboolean (*go)(TcStudy *, TcStep *, GError **)) {
  GError *error = NULL;
  TcStep step;
  if (go(session->document->study, &step, &error))
    tc_session_go_to(session, step.slice, step.frame);
  finish(session, error);
}

void tc_session_undo(TcSession *session) {
  travel(session, tc_study_undo);
}

void tc_session_redo(TcSession *session) {
  travel(session, tc_study_redo);
}

static void edit_mask(TcSession *session, gboolean (*edit)(TcStudy *, int, int, GError **)) {
  GError *error = NULL;
  edit(session->document->study, session->view->slice, session->view->frame, &error);
  finish(session, error);
}

void tc_session_smooth(TcSession *session) {
  edit_mask(session, tc_edit_smooth);
}

void tc_session_restore(TcSession *session) {
  edit_mask(session, tc_edit_restore);
}

static void clear(TcSession *session, TcLabel label) {
  GError *error = NULL;
  tc_edit_clear(session->document->study, session->view->slice, session->view->frame, label,
                &error);
  finish(session, error);
}

void tc_session_clear(TcSession *session) {
  clear(session, session->view->label);
}

void tc_session_clear_all(TcSession *session) {
  clear(session, TC_LABEL_NONE);
}

static gboolean restore_all(gpointer study, GError **error) {
  return tc_edit_restore(study, TC_EVERY, TC_EVERY, error);
}

void tc_session_restore_all(TcSession *session) {
  tc_document_edit_on_worker(session->document, restore_all);
}

static gboolean spread(gpointer study, GError **error) {
  return tc_edit_spread(study, TC_EVERY, error);
}

void tc_session_spread(TcSession *session) {
  const TcArray *kinds = session->document->review->kinds;
  if (memchr(kinds->data, TC_MASK_CORRECTED, kinds->count) ||
      memchr(kinds->data, TC_MASK_CARRIED, kinds->count))
    tc_document_edit_on_worker(session->document, spread);
  else
    tc_session_notify(session, _("There is no correction to spread"));
}

static void paste(TcSession *session, const guint8 *labels) {
  GError *error = NULL;
  tc_edit_paste(session->document->study, session->view->slice, session->view->frame, labels,
                &error);
  finish(session, error);
}

void tc_session_copy(TcSession *session) {
  TcDocument *document = session->document;
  const TcContents *contents = document->contents;
  g_clear_pointer(&document->copied, tc_array_unref);
  document->copied = tc_array_new(TC_U8, contents->geometry.ny, contents->geometry.nx);
  memcpy(document->copied->data,
         tc_contents_get_labels(contents, session->view->slice, session->view->frame,
                                TC_ITERATION_LAST),
         document->copied->count);
  g_signal_emit_by_name(document, "reviewed");
}

void tc_session_paste(TcSession *session) {
  paste(session, session->document->copied->u8);
}

void tc_session_copy_neighbour(TcSession *session, int slices, int frames) {
  const TcContents *contents = session->document->contents;
  int slice = session->view->slice + slices * tc_contents_get_apex_step(contents);
  int frame =
      (session->view->frame + frames + contents->geometry.frames) % contents->geometry.frames;
  if (slice < 0 || slice >= contents->geometry.slices)
    tc_session_notify(session, _("The stack ends here"));
  else
    paste(session, tc_contents_get_labels(contents, slice, frame, TC_ITERATION_LAST));
}

void tc_session_choose(TcSession *session, const TcChoices *choices) {
  g_autoptr(GError) error = NULL;
  tc_study_choose(session->document->study, choices, &error);
  tc_document_edited(session->document, error);
}

static void choose_phase(TcSession *session, gboolean ed) {
  TcChoices choices = session->document->review->choices;
  *(ed ? &choices.phases.ed : &choices.phases.es) = session->view->frame;
  tc_session_go_to(session, -1, -1);
  tc_session_choose(session, &choices);
}

void tc_session_make_ed(TcSession *session) {
  choose_phase(session, TRUE);
}

void tc_session_make_es(TcSession *session) {
  choose_phase(session, FALSE);
}

void tc_session_choose_insertions(TcSession *session, double anterior_deg, double inferior_deg) {
  TcChoices choices = session->document->review->choices;
  choices.landmarks.anterior_deg = anterior_deg;
  choices.landmarks.inferior_deg = inferior_deg;
  g_object_set(session->view, "segments", TRUE, NULL);
  tc_session_choose(session, &choices);
}

void tc_session_swap_insertions(TcSession *session) {
  TcLandmarks shown = session->document->contents->landmarks;
  tc_session_choose_insertions(session, shown.inferior_deg, shown.anterior_deg);
}

void tc_session_find_insertions(TcSession *session) {
  tc_session_choose_insertions(session, NAN, NAN);
}

void tc_session_swap_base(TcSession *session) {
  TcChoices choices = session->document->review->choices;
  choices.landmarks.base =
      tc_contents_get_apex_step(session->document->contents) > 0 ? TC_BASE_LAST : TC_BASE_FIRST;
  tc_session_choose(session, &choices);
}

gboolean tc_session_approve(TcSession *session) {
  g_autoptr(GError) error = NULL;
  gboolean approved = tc_study_approve(session->document->study, NULL, &error);
  tc_document_edited(session->document, error);
  return approved;
}

void tc_session_flag(TcSession *session, const char *comment) {
  g_autoptr(GError) error = NULL;
  tc_study_flag(session->document->study, comment, &error);
  tc_document_edited(session->document, error);
}

void tc_session_reopen(TcSession *session) {
  g_autoptr(GError) error = NULL;
  tc_study_reopen(session->document->study, &error);
  tc_document_edited(session->document, error);
}
