/* What one window has open, and how it is looked at. Main thread only. The fields may be read.
 *
 * The study that was open stays so, out of sight, until the next one is wholly there: a failure or
 * a change of mind goes back to it.
 *
 * Signals:
 *   "switched"  `document` is another one, or NULL
 *   "changed"   anything that is drawn, or the progress
 *   "reviewed"  the document's review or analysis; also after "switched"
 *   "loaded"    `document` is complete
 *   "abandoned" (TcDocument *) it is no longer being opened
 *   "failed"    (const char *) opening did not succeed
 *   "notice"    (const char *) a sentence for the user */
#pragma once

#include "model/tc-document.h"
#include "model/tc-panes.h"
#include "model/tc-player.h"

#define TC_TYPE_SESSION (tc_session_get_type())
G_DECLARE_FINAL_TYPE(TcSession, tc_session, TC, SESSION, GObject)

struct _TcSession {
  GObject parent;

  TcViewState *view;
  TcDocument *document; /* the one in view, which has contents; or NULL */
  TcDocument *opening;  /* the one being opened, which may be `document` already; or NULL */

  /*< private >*/
  TcPlayer *player;
  TcDocument *previous;
  TcViewState *previous_view;
  gboolean wants_scores;
};

TcSession *tc_session_new(void);

void tc_session_open(TcSession *self, const TcRequest *request);

/* The same with a document that was started elsewhere and has not finished. */
void tc_session_take(TcSession *self, TcDocument *document);

void tc_session_cancel(TcSession *self);
void tc_session_close(TcSession *self);

/* `contents` is NULL with no document. */
TcScene tc_session_get_scene(TcSession *self);

/* Has the scores of the slice in view computed, whatever the panes need. */
void tc_session_want_scores(TcSession *self, gboolean wanted);

/* Shows the study's own masks there, and pauses. -1 keeps the slice or the frame. */
void tc_session_go_to(TcSession *self, int slice, int frame);

/* Along the cascade, from the zero-filled images to the result. */
void tc_session_step_iteration(TcSession *self, int step);

void tc_session_notify(TcSession *self, const char *message);
