/* Smooth sub-pixel outlines of a mask, for drawing and for measuring the wall. */
#pragma once

#include "base/tc-geometry.h"
#include "base/tc-motion.h"

/* The closed loops round `label` in one [y][x] mask, each a GArray of TcPoint in image pixels. The
 * myocardium's go round the LV as well, so they are the epicardium. No point lies more than half a
 * pixel from the mask's edge. */
GPtrArray *tc_contours_trace(const guint8 *labels, int nx, int ny, TcLabel label);

/* In pixels: positive round a region, negative round a hole in it. */
double tc_contour_area(const GArray *loop);

/* The loop of largest area, borrowed; NULL if there is none. */
GArray *tc_contours_largest(const GPtrArray *loops);
