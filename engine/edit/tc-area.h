/* The three areas that make up a mask, as fields that are positive inside. Areas are smoothed and
 * blended where labels cannot be, and the wall stays closed because the epicardium includes the
 * cavity. Fields are F32 [y][x] over a crop of the image. */
#pragma once

#include "base/tc-array.h"
#include "base/tc-geometry.h"

/* Each covers those before it. */
typedef enum {
  TC_AREA_RV,
  TC_AREA_EPICARDIUM,
  TC_AREA_CAVITY,
  TC_N_AREAS,
} TcArea;

typedef struct {
  int left, top, width, height;
  int stride;         /* the image's nx */
  double pixel_mm[2]; /* x and y */
} TcCrop;

/* The size of a pixel along `axis` as the tools take it: 1 where the spacing is unknown. */
double tc_edit_pixel_mm(const TcGeometry *geometry, int axis);

/* Round all that is labelled in `count` masks of [y][x], and `margin_mm` more. With no labels it is
 * empty. */
TcCrop tc_crop_round(const TcGeometry *geometry, const guint8 *const *masks, int count,
                     double margin_mm);

/* 1 inside and -1 outside. */
TcArray *tc_area_extract(const TcCrop *crop, const guint8 *mask, TcArea area);

/* Writes the crop's part of `mask`. */
void tc_areas_compose(const TcCrop *crop, TcArray *const areas[TC_N_AREAS], guint8 *mask);

/* The signed distance to the edge in mm, up to `reach_mm` either way. */
TcArray *tc_area_distance(const TcCrop *crop, const TcArray *field, double reach_mm);

/* A Gaussian blur, with the crop's edge repeated. */
TcArray *tc_area_blur(const TcCrop *crop, const TcArray *field, double sigma_mm);
