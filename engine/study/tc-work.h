/* All that people have done to a study, in memory. It changes only by records, the same ones that
 * the journal holds, so that replaying cannot differ from editing. One thread at a time. */
#pragma once

#include "study/tc-step.h"

/* Journals hold these numbers. */
typedef enum {
  TC_RECORD_STEP, /* its content is a step */
  TC_RECORD_UNDO,
  TC_RECORD_REDO,
  TC_RECORD_VERDICT, /* "(msmsms)": flag comment, approved by, approved at */
  TC_RECORD_VIEW,    /* "ms" */
} TcRecordKind;

typedef struct {
  char *id; /* tells this study's records from those of another that had its name */
  gint64 revision;
  TcGeometry geometry;
  TcCorrections corrections;
  TcChoices choices;
  GPtrArray *steps; /* of GVariant */
  guint position;   /* how many of them are in effect; the rest can be redone */
  char *flag_comment, *approved_by, *approved_at, *view;
} TcWork;

/* None yet, with the choices that the input states. */
TcWork *tc_work_new(const TcStudyInfo *info);

/* Cheap: arrays and steps are shared. */
TcWork *tc_work_copy(const TcWork *work);

/* The record for the next revision. It takes a floating `content`, which may be NULL. */
GBytes *tc_work_new_record(const TcWork *work, TcRecordKind kind, GVariant *content);

/* Passes over a record that is not this study's next one. */
void tc_work_apply(TcWork *work, GBytes *record);

/* Whether there is anything that a person would be sorry to lose. */
gboolean tc_work_is_worth_keeping(const TcWork *work);

TcStatus tc_work_get_status(const TcWork *work);

void tc_work_free(TcWork *work);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcWork, tc_work_free)
