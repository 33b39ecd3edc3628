/* The three shapes that make up a mask, as fields that are positive inside. Shapes are smoothed and
 * blended where labels cannot be, and the wall stays closed because the epicardium includes the
 * cavity. Fields are F32 [y][x] over a window of the image. */
#pragma once

#include "base/tc-array.h"
#include "base/tc-geometry.h"

/* Each covers those before it. */
typedef enum {
  TC_SHAPE_RV,
  TC_SHAPE_EPICARDIUM,
  TC_SHAPE_CAVITY,
  TC_N_SHAPES,
} TcShape;

typedef struct {
  int left, top, width, height;
  int stride;         /* the image's nx */
  double pixel_mm[2]; /* x and y */
} TcWindow;

/* The size of a pixel along `axis` as the tools take it: 1 where the spacing is unknown. */
double tc_edit_pixel_mm(const TcGeometry *geometry, int axis);

/* Round all that is labelled in `count` masks of [y][x], and `margin_mm` more. With no labels it is
 * empty. */
TcWindow tc_window_round(const TcGeometry *geometry, const guint8 *const *masks, int count,
                         double margin_mm);

/* 1 inside and -1 outside. */
TcArray *tc_shape_extract(const TcWindow *window, const guint8 *mask, TcShape shape);

/* Writes the window's part of `mask`. */
void tc_shapes_compose(const TcWindow *window, TcArray *const shapes[TC_N_SHAPES], guint8 *mask);

/* The signed distance to the edge in mm, up to `reach_mm` either way. */
TcArray *tc_shape_distance(const TcWindow *window, const TcArray *field, double reach_mm);

/* A Gaussian blur, with the window's edge repeated. */
TcArray *tc_shape_blur(const TcWindow *window, const TcArray *field, double sigma_mm);
