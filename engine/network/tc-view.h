/* A grid of its own laid over an image: how the networks see a heart at one scale, whatever the
 * image's pixels, and how training turns and stretches it. */
#pragma once

#include "base/tc-motion.h"

/* Taken where the spacing is unknown. */
#define TC_TYPICAL_PIXEL_MM 1.5

typedef struct {
  int nx, ny;
  TcPoint centre;       /* the image point under the middle of the grid */
  TcPoint across, down; /* in image pixels, from one grid point to the next */
} TcView;

/* Upright, with grid points `step_mm` apart. */
TcView tc_view_new(int nx, int ny, TcPoint centre, double step_mm, const double spacing_mm[2]);

TcPoint tc_view_to_image(const TcView *view, TcPoint point);
TcPoint tc_view_from_image(const TcView *view, TcPoint point);

/* F32 {1, ny, nx, 2}: the field with which tc_warp() lays an image onto the grid. */
TcArray *tc_view_field(const TcView *view);

/* The field that lays the grid back onto an image of nx by ny pixels, at half its resolution. */
TcArray *tc_view_return_field(const TcView *view, int nx, int ny);

/* Each reads a frame of [frame][y][x] `source` through `field`, into every `stride`th float of
 * `out`. Beyond the image they write nothing. */
void tc_view_read_image(const TcArray *field, const TcArray *source, int frame, float *out,
                        int stride);
void tc_view_read_extent(const TcArray *field, int nx, int ny, float *out, int stride); /* 1 */

/* From U8 labels to TC_N_LABELS shares for each grid point. */
void tc_view_read_labels(const TcArray *field, const TcArray *source, int frame, float *out);
