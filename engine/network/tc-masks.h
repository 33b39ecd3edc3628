/* From the segmentation network's probabilities to labels on the image's grid. */
#pragma once

#include "network/tc-survey.h"
#include "network/tc-view.h"

/* What a mask must be like to be kept. Lengths are in steps of the box. */
typedef struct {
  TcPoint axis;             /* on the image */
  float reach;              /* some of the LV lies this near to its axis */
  float least_lv, least_rv; /* areas; the LV's is with its wall */
  gboolean starts_at_ed;
  float rv_gap;   /* some of the RV lies this near to the LV; */
  float rv_reach; /* in a frame with no LV, this near to the axis */
} TcMaskLimits;

TcMaskLimits tc_mask_limits(const TcSurvey *survey, double box_mm);

/* Fills U8 [frame][y][x] `labels` and `confidence` from [frame][box][box][TC_N_LABELS] `shares`.
 * With `shares` NULL there is no heart. Each frame keeps one piece of each ventricle, without
 * holes, no RV that lies apart from the LV, and no LV that is likelier to be the atrium. */
void tc_masks_decide(const float *shares, const TcView *box, TcMaskLimits limits, TcArray *labels,
                     TcArray *confidence);
