/* The LV wall in one mask, probed along evenly spaced rays from the cavity's centre. Directions are
 * as in TcLandmarks, and lengths are in the units of tc_pixel_size(). */
#pragma once

#include "measure/tc-heart.h"

#define TC_WALL_RAYS 120

typedef struct {
  TcPoint epicardium; /* in image pixels */
  TcPoint outward;    /* the unit normal of the wall's mid-line */
  float thickness;    /* along that normal; NAN where there is no muscle */
} TcWallRay;

typedef struct {
  gboolean found; /* a cavity with some muscle round it; nothing else is set otherwise */
  TcPoint centre; /* in image pixels */
  TcPoint pixel;  /* tc_pixel_size() */
  TcWallRay rays[TC_WALL_RAYS];
} TcWall;

/* `labels` is one [y][x] mask. */
TcWall tc_wall_measure(const TcGeometry *geometry, const guint8 *labels);

double tc_wall_ray_deg(int ray);

/* The direction of an image pixel from the centre. */
double tc_wall_direction_deg(const TcWall *wall, TcPoint point);

const TcWallRay *tc_wall_ray_at(const TcWall *wall, double direction_deg);
