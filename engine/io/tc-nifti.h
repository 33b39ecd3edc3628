/* NIfTI-1 and NIfTI-2 files, gzipped or not. Their axes are x, y, slice and frame. */
#pragma once

#include "io/tc-scan.h"

gboolean tc_nifti_recognise(const char *path);

/* The voxels are loaded with the first slice and then kept, as the file is ordered by frame. */
TcScan *tc_nifti_open(const char *path, GError **error);

/* U8 [frame][slice][y][x], rounded, and the grid that it lies on. Refuses a value that is no
 * TcLabel. Errors do not name the file. */
TcArray *tc_nifti_read_labels(const char *path, TcGeometry *geometry, GError **error);

/* The writers make a NIfTI-1 file, gzipped if `path` ends in ".gz", that appears only when whole.
 * Its qform and sform both say what `geometry` says, and nothing else in it tells of the scan.
 * `slices` has one array for each slice of `geometry`. */

/* [frame][y][x], with as many frames as the arrays have: F32 or C32 images, or U8 labels. Arrays
 * of [y][x] make a 3D file. */
gboolean tc_nifti_write(const char *path, const TcGeometry *geometry, TcArray *const *slices,
                        GError **error);

/* An ITK displacement field in LPS mm, from tc_motion_displacement()'s F32 [y][x][2] in pixels. */
gboolean tc_nifti_write_displacement(const char *path, const TcGeometry *geometry,
                                     TcArray *const *slices, GError **error);
