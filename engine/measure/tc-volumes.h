/* The size of each structure over the beat: voxels counted on the image's own grid, with no
 * interpolation or end caps. */
#pragma once

#include "measure/tc-heart.h"

typedef struct {
  int slices, frames;
  double voxel_ml;   /* NAN with no spacing */
  gboolean complete; /* whether every slice had labels */
  TcArray *pixels;   /* I32 [slice][frame][label] */
} TcVolumes;

/* `labels` is as in TcHeart. Quick enough to follow each brush stroke. */
TcVolumes *tc_volumes_new(const TcGeometry *geometry, TcArray *const *labels);
void tc_volumes_free(TcVolumes *volumes);

int tc_volumes_pixels(const TcVolumes *volumes, int slice, int frame, TcLabel label);

/* Over the whole stack. NAN if `frame` is -1 or the stack is not complete. */
double tc_volumes_voxels(const TcVolumes *volumes, int frame, TcLabel label);
double tc_volumes_ml(const TcVolumes *volumes, int frame, TcLabel label);

/* Completes `stated` with the frames of largest and smallest LV. They stay unknown where the LV
 * does not change: with one frame, or no heart. */
TcPhases tc_volumes_find_phases(const TcVolumes *volumes, TcPhases stated);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcVolumes, tc_volumes_free)
