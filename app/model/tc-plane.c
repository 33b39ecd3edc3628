#include "model/tc-plane.h"

#include <math.h>

TcPlane tc_plane_make(TcRect region, int step) {
  int columns = ((int)region.width + step - 1) / step,
      rows = ((int)region.height + step - 1) / step;
  float inset = (step - 1) / 2.0f;
  return (TcPlane){tc_array_new(TC_F32, rows, columns), {region.x + inset, region.y + inset}, step};
}

static gsize get_row_start(const TcArray *images, int frame, TcRect region, int row) {
  return ((gsize)frame * images->dims[1] + (int)region.y + row) * images->dims[2] + (int)region.x;
}

TcPlane tc_plane_of_magnitude(const TcArray *images, int frame, TcRect region) {
  TcPlane plane = tc_plane_make(region, 1);
  float *value = plane.values->f32;
  for (int row = 0; row < plane.values->dims[0]; row++) {
    gsize start = get_row_start(images, frame, region, row);
    for (gsize i = start; i < start + plane.values->dims[1]; i++)
      *value++ = images->type == TC_C32 ? cabsf(images->c32[i]) : images->f32[i];
  }
  return plane;
}

TcPlane tc_plane_of_phase(const TcArray *images, int frame, TcRect region) {
  TcPlane plane = tc_plane_make(region, 1);
  float *value = plane.values->f32;
  for (int row = 0; images->type == TC_C32 && row < plane.values->dims[0]; row++) {
    gsize start = get_row_start(images, frame, region, row);
    for (gsize i = start; i < start + plane.values->dims[1]; i++)
      *value++ = cargf(images->c32[i]) * (float)(180 / G_PI);
  }
  return plane;
}

TcPlane tc_plane_warp(const TcArray *images, const TcMotion *motion, int frame, int shape,
                      TcRect region) {
  g_auto(TcPlane) source =
      tc_plane_of_magnitude(images, frame, (TcRect){0, 0, images->dims[2], images->dims[1]});
  TcPlane plane = tc_plane_make(region, 1);
  for (gsize i = 0; i < plane.values->count; i++)
    plane.values->f32[i] = tc_plane_read(
        &source, tc_motion_follow(motion, tc_plane_get_point(&plane, i), shape, frame));
  return plane;
}

TcPoint tc_plane_get_point(const TcPlane *plane, gsize index) {
  int row = (int)index / plane->values->dims[1], column = (int)index % plane->values->dims[1];
  return (TcPoint){plane->origin.x + column * plane->step, plane->origin.y + row * plane->step};
}

float tc_plane_read(const TcPlane *plane, TcPoint point) {
  TcPoint cell = {(point.x - plane->origin.x) / plane->step,
                  (point.y - plane->origin.y) / plane->step};
  float value;
  tc_interpolate(plane->values->f32, plane->values->dims[1], plane->values->dims[0], 1, cell,
                 &value);
  return value;
}

void tc_plane_clear(TcPlane *plane) {
  g_clear_pointer(&plane->values, tc_array_unref);
}
