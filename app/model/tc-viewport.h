/* The one transform between an image and the pane that shows it. Image, masks, motion and pointer
 * all go through it. Pane coordinates are those of the whole canvas, in logical pixels. */
#pragma once

#include "base/tc-geometry.h"
#include "base/tc-motion.h"

typedef struct {
  double x, y, width, height;
} TcRect;

/* What is looked at. It does not depend on the size of a pane, so linked panes share one. */
typedef struct {
  TcPoint centre;       /* in image pixels */
  double width, height; /* the field that must fit the pane, in image pixels */
} TcCamera;

typedef struct {
  TcRect area;
  double scale_x, scale_y;   /* from one image pixel to the next */
  double origin_x, origin_y; /* where the centre of pixel (0, 0) lies */
} TcViewport;

gboolean tc_rect_contains(TcRect rect, double x, double y);

/* A pixel's height over its width: 1 where the spacing is unknown. */
double tc_pixel_aspect(const TcGeometry *geometry);

TcCamera tc_camera_of_image(int nx, int ny);

/* Magnifies by `factor`, within sensible limits, and keeps `anchor` in its place on screen. */
void tc_camera_zoom(TcCamera *camera, double factor, TcPoint anchor);

TcViewport tc_viewport_make(TcRect area, TcCamera camera, double pixel_aspect);
TcPoint tc_viewport_to_pane(const TcViewport *viewport, TcPoint pixel);
TcPoint tc_viewport_to_image(const TcViewport *viewport, double x, double y);

/* The whole pixels of an nx by ny image that reach into the pane, and one more all round. Width or
 * height is 0 if there are none. */
TcRect tc_viewport_get_visible(const TcViewport *viewport, int nx, int ny);
