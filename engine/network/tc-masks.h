/* From the segmentation network's probabilities to labels on the image's grid. */
#pragma once

#include "network/tc-view.h"

/* Some of the LV lies this near to its axis in every slice that has any. */
typedef struct {
  TcPoint centre; /* on the image */
  float reach;    /* in steps of the box */
} TcAxisReach;

/* In 1,906 expert masks of ACDC it is at most 12 mm. */
#define TC_LV_REACH_MM 30.0

/* Fills U8 [frame][y][x] `labels` and `confidence` from [frame][box][box][TC_N_LABELS] `shares`.
 * With `shares` NULL there is no heart. Each frame keeps one piece of each ventricle, without
 * holes. */
void tc_masks_decide(const float *shares, const TcView *box, TcAxisReach axis, TcArray *labels,
                     TcArray *confidence);
