/* From the segmentation network's probabilities to labels on the image's grid. */
#pragma once

#include "network/tc-view.h"

/* Fills U8 [frame][y][x] `labels` and `confidence` from [frame][box][box][TC_N_LABELS] `shares`.
 * With `shares` NULL there is no heart. Each frame keeps one piece of each ventricle, without
 * holes. */
void tc_masks_decide(const float *shares, const TcView *box, TcArray *labels, TcArray *confidence);
