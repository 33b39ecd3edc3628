/* What people make of a study: corrections, choices, their history, flag and approval. All of it is
 * kept apart from the predictions, and survives running again.
 *
 * A function that changes something needs tc_study_is_editable(). When it returns TRUE the change
 * is on disk; when it fails, nothing has changed. engine/edit has the tools built on this. */
#pragma once

#include "measure/tc-heart.h"
#include "study/tc-study.h"

/* Where the mask of one slice and frame comes from. Files hold these numbers. */
typedef enum {
  TC_MASK_PREDICTED,
  TC_MASK_CARRIED,   /* moved here from a corrected frame; no person drew it */
  TC_MASK_CORRECTED, /* drawn or imported by a person */
  TC_MASK_KEPT,      /* an earlier model's prediction, kept because it was approved */
  TC_N_MASK_KINDS,
} TcMaskKind;

/* What one step of the history did. Files hold these numbers. */
typedef enum {
  TC_ACTION_BRUSH,
  TC_ACTION_ERASE,
  TC_ACTION_LASSO,
  TC_ACTION_NUDGE,
  TC_ACTION_SMOOTH,
  TC_ACTION_PASTE,
  TC_ACTION_CLEAR,
  TC_ACTION_RESTORE,
  TC_ACTION_SPREAD,
  TC_ACTION_IMPORT,
  TC_ACTION_CHOOSE,
  TC_ACTION_KEEP,
  TC_N_ACTIONS,
} TcAction;

/* Besides the masks, what the measurements rest on. */
typedef struct {
  /* At first the input's own, else those of the largest and smallest predicted LV, else unknown.
   * An edit never moves them. */
  TcPhases phases;
  TcLandmarks
      landmarks; /* the RV insertion points and the base; unknown until a person sets them */
  TcSex sex;     /* these four are at first the input's; NAN is unknown */
  double height_cm, weight_kg, heart_rate_bpm;
} TcChoices;

typedef enum {
  TC_STATUS_PREDICTED,
  TC_STATUS_EDITED,
  TC_STATUS_FLAGGED,
  TC_STATUS_APPROVED,
} TcStatus;

/* The state at one moment. */
typedef struct {
  gint64 revision; /* grows with every change */
  TcStatus status;
  TcChoices choices;
  TcArray *kinds;     /* U8 [slice][frame], each a TcMaskKind */
  char *flag_comment; /* NULL unless flagged */
  char *approved_by;  /* NULL unless approved */
  char *approved_at;  /* ISO 8601, UTC */
  char *view;         /* see tc_study_set_view(); or NULL */
  int undo_steps, redo_steps;
} TcReview;

/* A copy; cheap. */
TcReview *tc_study_get_review(TcStudy *study);
void tc_review_free(TcReview *review);

TcMaskKind tc_review_get_kind(const TcReview *review, int slice, int frame);

TcChoices tc_study_get_choices(TcStudy *study);

/* U8 [frame][y][x], corrections included, as a new reference. An edit makes a new array, so the
 * same pointer means the same masks. */
TcArray *tc_study_get_labels(TcStudy *study, int slice, GError **error);

typedef struct {
  int slice, frame;
  TcMaskKind kind;
  const guint8 *labels; /* [y][x]; not read for TC_MASK_PREDICTED, which restores the prediction */
} TcMaskChange;

/* The one way in which masks change: as one step of the history, which withdraws an approval. Each
 * slice and frame may be named once. If nothing would differ, no step is made. */
gboolean tc_study_change_masks(TcStudy *study, TcAction action, const TcMaskChange *changes,
                               int count, GError **error);

/* Refuses what is out of range, such as a height in metres. */
gboolean tc_study_check_choices(TcStudy *study, const TcChoices *choices, GError **error);

/* Checks the choices, and makes them one step. */
gboolean tc_study_choose(TcStudy *study, const TcChoices *choices, GError **error);

/* A step, and the place to show for it. */
typedef struct {
  TcAction action;
  int slice, frame; /* the first mask that it changed; -1 if none */
} TcStep;

/* Each withdraws an approval, and fails if there is no such step. `step` may be NULL. */
gboolean tc_study_undo(TcStudy *study, TcStep *step, GError **error);
gboolean tc_study_redo(TcStudy *study, TcStep *step, GError **error);

/* Approves the ED and ES masks and the choices, and takes away a flag. `reviewer` NULL is the
 * person who is logged in. */
gboolean tc_study_approve(TcStudy *study, const char *reviewer, GError **error);

/* Flags the study, which withdraws an approval. The comment may be empty. */
gboolean tc_study_flag(TcStudy *study, const char *comment, GError **error);

/* Takes away the approval or the flag. */
gboolean tc_study_reopen(TcStudy *study, GError **error);

/* Where the window was left, as text that only the window understands. It is no edit. */
gboolean tc_study_set_view(TcStudy *study, const char *view, GError **error);

/* The frames that an approval is about: ED and then ES, or the only one. Gives how many. */
int tc_get_reviewed_frames(const TcGeometry *geometry, TcPhases phases, int frames[2]);

/* Names for files, which are never translated: "predicted", "carried", "approved", ... */
const char *tc_mask_kind_to_string(TcMaskKind kind);
const char *tc_status_to_string(TcStatus status);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcReview, tc_review_free)
