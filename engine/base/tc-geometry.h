/* The grid of a cine stack, and its place in the patient and in the heartbeat.
 *
 * Images are [frame][y][x], one array a slice, in the input's own order. In k-space x is the
 * readout and y the phase encoding. Whole coordinates are pixel centres. Indices count from 0 in
 * code and from 1 wherever a person sees them. An unknown number is NAN. */
#pragma once

#include <glib.h>

typedef enum {
  TC_LABEL_NONE,
  TC_LABEL_RV,
  TC_LABEL_MYOCARDIUM,
  TC_LABEL_LV,
  TC_N_LABELS,
} TcLabel;

typedef struct {
  int nx, ny, slices, frames;
  double spacing_mm[3]; /* x, y, and from slice centre to slice centre */
  /* Voxel (x, y, z) lies at origin + x dx axes[0] + y dy axes[1] + z dz axes[2], in LPS mm. The
   * axes are unit vectors. Unless `oriented`, they only place exports over the input, and say
   * nothing about the anatomy. */
  double origin_mm[3];
  double axes[3][3];
  gboolean oriented;
  double frame_ms; /* from one frame to the next */
} TcGeometry;

/* That grid, with everything else unknown. */
TcGeometry tc_geometry_of_size(int nx, int ny, int slices, int frames);
