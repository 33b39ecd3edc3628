/* A study at one moment, in the form that engine/measure takes. Later edits do not change it, so it
 * may be handed to another thread. */
#pragma once

#include "measure/tc-analysis.h"
#include "study/tc-review.h"

typedef struct {
  TcHeart heart; /* with the corrections and choices; its results have no images */
  TcReview *review;
  TcStudy *study;
} TcSnapshot;

/* The first one reads every slice's masks and motion; later ones are cheap. */
TcSnapshot *tc_snapshot_new(TcStudy *study, GError **error);
void tc_snapshot_free(TcSnapshot *snapshot);

/* U8 [slice][y][x]: the masks of one frame of a complete study. */
TcArray *tc_snapshot_get_frame(const TcSnapshot *snapshot, int frame);

/* tc_analysis_new() of a snapshot. */
TcAnalysis *tc_study_analyse(TcStudy *study, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcSnapshot, tc_snapshot_free)
