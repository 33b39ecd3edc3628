/* Where the stack lies on a long-axis cine. `plane` is the geometry of that cine. */
#pragma once

#include "model/tc-viewport.h"

/* The position in the stack, counted in slices, of a pixel of the cine; NAN if it is not known. */
double tc_long_axis_get_slice(const TcGeometry *plane, const TcGeometry *stack, TcPoint pixel);

/* The line along which the two planes cut, within the part of the slice that `camera` shows, in
 * pixels of the cine. FALSE if there is none. */
gboolean tc_long_axis_get_line(const TcGeometry *plane, const TcGeometry *stack, TcCamera camera,
                               int slice, TcPoint ends[2]);

/* Shows the same heart as `camera` does in the stack, with its atria. */
TcCamera tc_long_axis_get_camera(const TcGeometry *plane, const TcGeometry *stack, TcCamera camera);

/* The frame of the cine at the same share of the beat. */
int tc_long_axis_get_frame(const TcGeometry *plane, const TcGeometry *stack, int frame);
