/* The three branches of an iteration, for tc-builder.c to put together. Each has a part that
 * gathers what its network looks at, and a part that turns the network's features into a result. */
#pragma once

#include "network/tc-layers.h"
#include "network/tc-registration.h"

/* Images */

/* What one estimate of the motion offers the reconstruction, on the images' grid. */
typedef struct {
  TcNode *to_frame, *to_template;
  TcNode *from_next, *from_previous; /* frame t moved onto frame t - 1, and onto t + 1 */
  TcNode *first_augmented;           /* from the images that the cascade started with */
} TcWarps;

TcNode *tc_branch_magnitude(TcNode *images);
TcWarps tc_branch_warps(const TcEncoding *encoding, const TcTransform *motion, TcNode *first);

/* Positive everywhere, in both channels, so that its gates make a free residual. */
TcNode *tc_branch_level(TcNode *magnitude);

/* What the network looks at, which is also what it may add to `x`, each part through a gate. */
TcNode *tc_branch_candidates(const TcEncoding *encoding, const TcWarps *warps, TcNode *x,
                             TcNode *level, int iteration);
TcNode *tc_branch_correct(const TcLayers *layers, const TcEncoding *encoding, TcNode *features,
                          TcNode *candidates, TcNode *x);

/* The paper's reconstruction: a network on `x` and the two motion-augmented cines, and no more. */
TcNode *tc_branch_reconstruct_plainly(const TcLayers *layers, const TcWidths *widths,
                                      const TcEncoding *encoding, const TcWarps *warps, TcNode *x,
                                      int iteration);

/* With several coils, one step of data consistency leaves most of what they can tell apart. These
 * are further steps, with momentum. With one coil they would change nothing, and are left out. */
TcNode *tc_branch_settle(const TcEncoding *encoding, TcNode *x, int steps);

/* Motion. Where a TcTransform is asked for, one of NULLs is no motion. */

enum {
  TC_PLAIN_EVIDENCE = 2, /* the frames as the motion aligns them, and their template */
  TC_EVIDENCE = 5,       /* also their difference, its optical flow, and the motion */
  TC_MASK_EVIDENCE = 7,  /* also the aligned masks, and their difference from the mean */
};

/* At half the images' resolution. No gradient flows back through it. */
TcNode *tc_branch_halve(TcNode *magnitude);

/* The first `count` kinds of evidence, from halved `images` and `masks` on their grid. With
 * TC_TO_DEPTH it is on the motion's grid, and with TC_PLAIN on theirs. */
TcNode *tc_branch_evidence(TcNode *images, TcNode *masks, const TcTransform *now, int count,
                           TcLayout layout);
TcTransform tc_branch_move(const TcLayers *layers, TcNode *features, const TcTransform *now);

/* Steps of the demons' method, with no weights, that align the outlines of the masks. */
TcTransform tc_branch_polish(TcNode *masks, TcTransform motion, int steps);

/* Masks */

/* {image, one neighbouring slice, the other, 1 within the field of view} on the box. The
 * neighbours are zero unless `neighbours`. */
TcNode *tc_branch_view(TcNode *magnitude, TcNode *box, TcNode *context, gboolean neighbours);

/* The shares of the labels, on the view's grid. */
TcNode *tc_branch_segment(const TcLayers *layers, TcNode *view, const TcWidths *widths,
                          gboolean recurrent);

/* The mean of `shares` and of what the same network finds in the view's mirror image. */
TcNode *tc_branch_look_again(const TcLayers *layers, TcNode *view, const TcWidths *widths,
                             TcNode *mirror, TcNode *shares);

/* Shares from features, on a grid twice as fine as theirs. */
TcNode *tc_branch_classify(const TcLayers *layers, TcNode *features);
