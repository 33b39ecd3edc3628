/* Resamples a plane of numbers to the pixels of a pane, and colours it. */
#pragma once

#include "model/tc-plane.h"

#include <cairo.h>

typedef struct {
  guint32 colours[256]; /* premultiplied ARGB, from `low` to `high` */
  double low, high;
  gboolean smooth; /* cubic interpolation, or else the nearest value */
} TcShading;

/* From image pixels to the pane. */
cairo_matrix_t tc_viewport_get_matrix(const TcViewport *viewport);

/* Paints over `picture`, an image surface that covers the viewport's area at any density. */
void tc_raster_paint(cairo_surface_t *picture, const TcViewport *viewport, const TcPlane *plane,
                     const TcShading *shading);
