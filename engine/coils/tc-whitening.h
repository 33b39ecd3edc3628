/* Noise prewhitening: mixes the coils so that their noise is equal and uncorrelated. The mean noise
 * level is kept, so coils whose noise was white already stay as they were, on the input's scale. */
#pragma once

#include "base/tc-array.h"

/* From samples of pure noise, C32 [coil][sample]. NULL if they are too few, zero or not finite. */
TcArray *tc_whitening_estimate(const TcArray *noise);

/* In place, on a C32 array whose first axis is the coil. */
void tc_whitening_apply(const TcArray *whitening, TcArray *samples);
