/* One study from the moment it is asked for until it is closed. Main thread only: whatever is slow
 * happens on workers. The fields may be read.
 *
 * Signals:
 *   "located"   `path` is known
 *   "opened"    `study`, `contents` and `review` are there
 *   "changed"   the contents, or the activity and its progress
 *   "reviewed"  `review`, the analysis, or what can be done
 *   "finished"  (const GError *) it is all in memory; or, with an error, it never will be
 *   "notice"    (const char *) a sentence for the user */
#pragma once

#include "model/tc-job.h"
#include "model/tc-opening.h"
#include "model/tc-recomputer.h"

#define TC_TYPE_DOCUMENT (tc_document_get_type())
G_DECLARE_FINAL_TYPE(TcDocument, tc_document, TC, DOCUMENT, GObject)

struct _TcDocument {
  GObject parent;

  TcRequest *request;
  char *path;
  TcStudy *study;
  TcContents *contents;
  TcRecomputer *recomputer;
  TcReview *review;
  TcArray *copied; /* U8 [y][x]: the mask to paste, or NULL */
  TcActivity activity;
  int done, total;
  gboolean complete;

  /*< private >*/
  GCancellable *cancellable;
  gboolean closed, claimed, analysing, analysis_outdated;
  int writers; /* workers that must end before the study is closed */
  guint save_timer;
};

/* Starts to open it. Call tc_document_close() before the last reference goes. */
TcDocument *tc_document_new(const TcRequest *request);

/* Stops what is being computed, and saves in the background. `view`, unless NULL, is where the
 * study will open next time. */
void tc_document_close(TcDocument *self, const TcViewState *view);

gboolean tc_document_is_editable(TcDocument *self);

/* To be called after any function that changes the study, with the error that it gave or NULL. */
void tc_document_edited(TcDocument *self, const GError *error);

/* The same for a change that is too slow for the main thread: `work` is given the TcStudy. The
 * document is not editable meanwhile. */
void tc_document_edit_on_worker(TcDocument *self, TcWork work);

/* The patient's name or id, else the file's name. */
char *tc_document_get_title(TcDocument *self);
