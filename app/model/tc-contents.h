/* What there is to draw of a study, in memory. It names nobody, so no picture made from it can.
 * Its arrays are never changed, only replaced: a copy is cheap, and another thread may draw it. */
#pragma once

#include "measure/tc-analysis.h"
#include "measure/tc-scores.h"
#include "model/tc-view-state.h"
#include "study/tc-review.h"

typedef enum {
  TC_STEP_PSNR,
  TC_STEP_PSNR_HEART,
  TC_STEP_SSIM,
  TC_STEP_SSIM_HEART,
  TC_STEP_DICE, /* the mean over the structures, at ED and ES */
  TC_N_STEP_SCORES,
} TcStepScore;

/* Each is NULL until it is there, or if the study has none. */
typedef struct {
  TcResult *result;
  TcArray *labels;    /* U8 [frame][y][x], corrections included */
  TcArray *input;     /* fully sampled images, shown while the result is awaited */
  TcArray *reference; /* F32 [frame][y][x] */
  /* These come from recomputing the slice. Row i is iteration i + TC_ITERATION_ZERO_FILLED. */
  GPtrArray *steps;     /* of TcResult; the first two rows have at most images */
  GPtrArray *augmented; /* of TcArray, from iteration 1 on; empty if fully sampled */
  TcArray *templates;   /* F32 [row][y][x] */
  TcArray *scores;      /* F32 [row][TcStepScore]; NAN where there is nothing to compare with */
  TcArray *sampling;    /* U8 [frame][ky] */
} TcSliceContents;

typedef struct {
  TcGeometry geometry;
  gboolean synthetic, simulated, has_reference;
  double acceleration; /* 1 if fully sampled */
  int iterations;      /* 0 until known */
  TcSliceContents *slices;
  GPtrArray *long_axes; /* of TcLongAxis; may be NULL */
  TcArray *kinds;       /* see TcReview; may be NULL */
  TcPhases phases;
  const TcAnalysis *analysis; /* NULL until the study is complete */
  GBytes *analysis_owner;
  TcLandmarks landmarks; /* the analysis's, or where one is being dragged to */
  float white;           /* a magnitude that suits the top of the grey window; 0 until known */
  TcCamera heart;        /* the whole image until a heart is seen */
  struct {
    int slice, frame;
    TcArray *labels; /* U8 [y][x] */
  } draft;           /* the stroke being drawn, if `labels` is set */
} TcContents;

TcContents *tc_contents_new(const TcGeometry *geometry);
TcContents *tc_contents_copy(const TcContents *contents);
void tc_contents_free(TcContents *contents);

/* Takes it over. It may be NULL. */
void tc_contents_set_analysis(TcContents *contents, TcAnalysis *analysis);

/* Gives `to` a reference to each thing that `from` has. */
void tc_slice_contents_merge(TcSliceContents *to, const TcSliceContents *from);
void tc_slice_contents_forget_steps(TcSliceContents *slice);
void tc_slice_contents_clear(TcSliceContents *slice);

/* In a slice that has `steps`. */
int tc_slice_contents_get_row(const TcSliceContents *slice, int iteration);

/* Sets `heart` and `white` from the slices at hand, of which `slice` has images. */
void tc_contents_frame_heart(TcContents *contents, int slice);

/* A magnitude that suits the top of the grey window, from the first frame within `box`, or from the
 * middle of the image if that is NULL. */
float tc_contents_find_white(const TcArray *images, const TcBox *box);

gboolean tc_contents_is_undersampled(const TcContents *contents);

/* The nearest iteration that the study has; the final one is TC_ITERATION_LAST. */
int tc_contents_clamp_iteration(const TcContents *contents, int iteration);

/* Whether that iteration's images or masks have to be recomputed. */
gboolean tc_iteration_is_recomputed(int iteration);

/* These three give NULL for what is not there. The reference has the last masks and motion. */
const TcResult *tc_contents_get_result(const TcContents *contents, int slice, int iteration);
const TcArray *tc_contents_get_images(const TcContents *contents, int slice, int iteration);
const guint8 *tc_contents_get_labels(const TcContents *contents, int slice, int frame,
                                     int iteration);

TcMaskKind tc_contents_get_kind(const TcContents *contents, int slice, int frame);

/* Which way the slices count from base to apex: 1 or -1. */
int tc_contents_get_apex_step(const TcContents *contents);

TcCamera tc_contents_get_camera(const TcContents *contents, const TcViewState *view);

/* For people: "Zero-filled", "Iteration 3 of 6". */
char *tc_contents_name_iteration(const TcContents *contents, int iteration);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcContents, tc_contents_free)
