/* Coil sensitivities and the images' smooth phase, from the data averaged over time. */
#pragma once

#include "base/tc-lines.h"

/* C32 [coil][y][x]: the image of each line's mean over the beat. */
TcArray *tc_maps_average(const TcLines *lines);

/* C32 [coil][y][x], with a root sum of squares of 1 at every pixel. Their phase is chosen so that
 * the combined image is nearly real. For one coil that phase is all there is. */
TcArray *tc_maps_estimate(const TcArray *average);

/* The sum over coils of conj(map) image: C32 [...][y][x] from C32 [coil][...][y][x]. */
TcArray *tc_maps_combine(const TcArray *maps, const TcArray *coil_images);
