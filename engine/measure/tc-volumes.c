#include "measure/tc-volumes.h"

#include <math.h>
#include <string.h>

/* Nearly all of an image is background, which memcmp passes over at the speed of memory. */
static void count_labels(const guint8 *labels, gsize count, gint32 *pixels) {
  static const guint8 background[128];
  for (gsize start = 0; start < count; start += sizeof background) {
    gsize length = MIN(sizeof background, count - start);
    if (memcmp(labels + start, background, length) == 0)
      continue;
    guint8 rv = 0, myocardium = 0, lv = 0;
    for (gsize i = start; i < start + length; i++) {
      rv += labels[i] == TC_LABEL_RV;
      myocardium += labels[i] == TC_LABEL_MYOCARDIUM;
      lv += labels[i] == TC_LABEL_LV;
    }
    pixels[TC_LABEL_RV] += rv;
    pixels[TC_LABEL_MYOCARDIUM] += myocardium;
    pixels[TC_LABEL_LV] += lv;
  }
}

TcVolumes *tc_volumes_new(const TcGeometry *geometry, TcArray *const *labels) {
  const double *spacing = geometry->spacing_mm;
  TcVolumes *volumes = g_new(TcVolumes, 1);
  *volumes = (TcVolumes){
      .slices = geometry->slices,
      .frames = geometry->frames,
      .voxel_ml = spacing[0] * spacing[1] * spacing[2] / 1000,
      .complete = TRUE,
      .pixels = tc_array_new(TC_I32, geometry->slices, geometry->frames, TC_N_LABELS),
  };
  for (int slice = 0; slice < geometry->slices; slice++) {
    gint32 *pixels = tc_array_at(volumes->pixels, slice);
    volumes->complete &= labels[slice] != NULL;
    for (int frame = 0; labels[slice] && frame < geometry->frames; frame++)
      count_labels(tc_array_at(labels[slice], frame), (gsize)geometry->nx * geometry->ny,
                   pixels + frame * TC_N_LABELS);
  }
  return volumes;
}

void tc_volumes_free(TcVolumes *volumes) {
  tc_array_unref(volumes->pixels);
  g_free(volumes);
}

int tc_volumes_pixels(const TcVolumes *volumes, int slice, int frame, TcLabel label) {
  return volumes->pixels->i32[(slice * volumes->frames + frame) * TC_N_LABELS + label];
}

double tc_volumes_voxels(const TcVolumes *volumes, int frame, TcLabel label) {
  if (frame < 0 || !volumes->complete)
    return NAN;
  double voxels = 0;
  for (int slice = 0; slice < volumes->slices; slice++)
    voxels += tc_volumes_pixels(volumes, slice, frame, label);
  return voxels;
}

double tc_volumes_ml(const TcVolumes *volumes, int frame, TcLabel label) {
  return tc_volumes_voxels(volumes, frame, label) * volumes->voxel_ml;
}

TcPhases tc_volumes_find_phases(const TcVolumes *volumes, TcPhases stated) {
  TcPhases found = {0, 0};
  double largest = 0, smallest = INFINITY;
  for (int frame = 0; frame < volumes->frames; frame++) {
    double voxels = tc_volumes_voxels(volumes, frame, TC_LABEL_LV);
    if (voxels > largest) {
      largest = voxels;
      found.ed = frame;
    }
    /* A frame with no LV at all is a missing mask, not a heart that has emptied. */
    if (voxels > 0 && voxels < smallest) {
      smallest = voxels;
      found.es = frame;
    }
  }
  if (largest <= smallest)
    return stated;
  if (stated.ed < 0 && found.ed != stated.es)
    stated.ed = found.ed;
  if (stated.es < 0 && found.es != stated.ed)
    stated.es = found.es;
  return stated;
}
