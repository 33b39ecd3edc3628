/* The groupwise motion of one slice, and Tricine's one convention for it.
 *
 * Motion refers to a template, the heart's mean shape over the beat. Fields are F32
 * [frame][row][column][2], x then y, in image pixels, on a coarse grid, and are read bilinearly
 * with the edge repeated. The tissue at template point p is at p + to_frame(p) in that frame, and
 * the tissue at point q of a frame is at q + to_template(q) in the template. */
#pragma once

#include "base/tc-array.h"

/* Stands for the template where a frame is asked for. */
#define TC_TEMPLATE (-1)

typedef struct {
  float x, y;
} TcPoint;

typedef struct {
  TcArray *velocity;    /* stationary; the other two are the integrals of it and of its negative */
  TcArray *to_frame;    /* on the template's grid */
  TcArray *to_template; /* on the frame's grid */
  TcPoint origin;       /* the pixel on which the first grid point lies */
  float step;           /* pixels from one grid point to the next */
} TcMotion;

/* Where the tissue at `point` of frame `from` is in frame `to`. */
TcPoint tc_motion_follow(const TcMotion *motion, TcPoint point, int from, int to);

/* F32 [ny][nx][2]: how far each pixel of frame `from` has moved in frame `to`. Reading frame `to`
 * at pixel + displacement resamples it onto frame `from`. */
TcArray *tc_motion_displacement(const TcMotion *motion, int nx, int ny, int from, int to);

/* Reads `channels` values from a [ny][nx][channels] image, bilinearly with the edge repeated. */
static inline void tc_interpolate(const float *image, int nx, int ny, int channels, TcPoint point,
                                  float *values) {
  /* Written so that a NaN lands on the edge too. */
  float x = point.x > 0 ? MIN(point.x, nx - 1) : 0, y = point.y > 0 ? MIN(point.y, ny - 1) : 0;
  int left = (int)x, top = (int)y;
  float across = x - left, down = y - top;
  const float *upper = image + ((gsize)top * nx + left) * channels;
  const float *lower = upper + (top < ny - 1 ? nx * channels : 0);
  int right = left < nx - 1 ? channels : 0;
  for (int c = 0; c < channels; c++) {
    float above = upper[c] + across * (upper[c + right] - upper[c]);
    float below = lower[c] + across * (lower[c + right] - lower[c]);
    values[c] = above + down * (below - above);
  }
}

void tc_motion_clear(TcMotion *motion);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TcMotion, tc_motion_clear)
