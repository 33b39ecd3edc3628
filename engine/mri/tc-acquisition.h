/* One slice's k-space as the graph takes it: see TcEncoding in tc-ops.h. */
#pragma once

#include "base/tc-lines.h"

typedef struct {
  TcArray *index, *maps, *lines; /* F32, of rank 4, padded with zeros to tc_padded() pixels */
  TcArray *sensitivities;        /* the maps as tc_maps_estimate() gives them */
  float scale;                   /* by which the lines were divided, so that bright is about 1 */
} TcAcquisition;

/* Motion is estimated on every fourth pixel, so images are padded to a multiple of that. */
#define TC_MOTION_STEP 4

static inline int tc_padded(int pixels) {
  return (pixels + TC_MOTION_STEP - 1) / TC_MOTION_STEP * TC_MOTION_STEP;
}

/* Leaves room for at least `least_lines`, since acquisitions of one shape can share a program. */
TcAcquisition *tc_acquisition_new(const TcLines *lines, int least_lines);
void tc_acquisition_free(TcAcquisition *acquisition);

/* From the graph's complex images to C32 [frame][y][x] on the input's scale, with the phase that
 * the first coil sees, keeping the middle `ny` rows. */
TcArray *tc_acquisition_restore(const TcAcquisition *acquisition, const float *images, int ny);

/* Such images from fully sampled lines: the root sum of squares of the coils. */
TcArray *tc_reconstruct_full(const TcLines *lines, int ny);

/* F32 {n, ny, nx, channels} from F32 or C32 [n][y][x], divided by `scale` and padded with zeros. */
TcArray *tc_pad(const TcArray *images, int ny, int nx, float scale);

/* How bright the brightest tissue in some magnitudes is; positive. */
float tc_brightness(const TcArray *magnitude);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcAcquisition, tc_acquisition_free)
