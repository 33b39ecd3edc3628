/* Where an image lies in the patient, in LPS mm. */
#pragma once

#include "base/tc-geometry.h"
#include "base/tc-motion.h"

/* Places closer than this are the same place; headers round their numbers. */
#define TC_PLANE_TOLERANCE_MM 0.5

typedef struct {
  int nx, ny;
  double origin_mm[3];  /* the centre of the first pixel */
  double axes[3][3];    /* unit vectors: along a row, down a column, and the normal */
  double spacing_mm[2]; /* x, y; both 1 unless `scaled` */
  gboolean scaled;
} TcPlane;

/* Sets the normal, on the side of a typical heart's apex. FALSE unless the origin is known and the
 * first two axes are unit vectors at right angles. */
gboolean tc_plane_complete(TcPlane *plane);

/* The cosine of the smaller angle between two planes. */
double tc_plane_alignment(const TcPlane *a, const TcPlane *b);

gboolean tc_plane_is_parallel(const TcPlane *a, const TcPlane *b);
gboolean tc_plane_is_short_axis(const TcPlane *plane);

/* How far the middle of `plane` lies from `base`, along the normal of `base`. */
double tc_plane_height_mm(const TcPlane *plane, const TcPlane *base);

/* The pixel of `to` that lies under `pixel` of `from`. */
TcPoint tc_plane_project(const TcPlane *from, TcPoint pixel, const TcPlane *to);

/* Whether each pixel of one lies under the same pixel of the other. */
gboolean tc_plane_same_grid(const TcPlane *a, const TcPlane *b);

gboolean tc_plane_equal(const TcPlane *a, const TcPlane *b);

/* `plane`, moved along its normal. */
TcPlane tc_plane_raised(const TcPlane *plane, double height_mm);

/* A stack that starts at `plane`, with slice spacing and timing unknown. */
TcGeometry tc_plane_geometry(const TcPlane *plane, int slices, int frames);
