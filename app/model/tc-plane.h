/* Numbers over a part of an image. A `region` is a rectangle of whole pixels within the image. */
#pragma once

#include "model/tc-viewport.h"

typedef struct {
  TcArray *values; /* F32 [row][column], with NAN for none; NULL if there is nothing to show */
  TcPoint origin;  /* the image pixel on which the first value lies */
  int step;        /* image pixels from one value to the next */
} TcPlane;

/* Of zeros. */
TcPlane tc_plane_make(TcRect region, int step);

/* From one frame of F32 or C32 [frame][y][x] images. */
TcPlane tc_plane_of_magnitude(const TcArray *images, int frame, TcRect region);
TcPlane tc_plane_of_phase(const TcArray *images, int frame, TcRect region);

/* The magnitude of `frame`, given the shape that the heart has in frame `shape`. */
TcPlane tc_plane_warp(const TcArray *images, const TcMotion *motion, int frame, int shape,
                      TcRect region);

/* Where value `index` lies in the image. */
TcPoint tc_plane_get_point(const TcPlane *plane, gsize index);

/* Bilinearly, with the edge repeated. */
float tc_plane_read(const TcPlane *plane, TcPoint point);

void tc_plane_clear(TcPlane *plane);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TcPlane, tc_plane_clear)
