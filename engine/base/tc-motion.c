#include "base/tc-motion.h"

static TcPoint displace(const TcMotion *motion, const TcArray *field, int frame, TcPoint point) {
  if (frame == TC_TEMPLATE)
    return point;
  TcPoint cell = {(point.x - motion->origin.x) / motion->step,
                  (point.y - motion->origin.y) / motion->step};
  float shift[2];
  tc_interpolate(tc_array_at(field, frame), field->dims[2], field->dims[1], 2, cell, shift);
  return (TcPoint){point.x + shift[0], point.y + shift[1]};
}

TcPoint tc_motion_follow(const TcMotion *motion, TcPoint point, int from, int to) {
  if (from == to)
    return point;
  return displace(motion, motion->to_frame, to, displace(motion, motion->to_template, from, point));
}

TcArray *tc_motion_displacement(const TcMotion *motion, int nx, int ny, int from, int to) {
  TcArray *field = tc_array_new(TC_F32, ny, nx, 2);
  float *shift = field->f32;
  for (int y = 0; y < ny; y++)
    for (int x = 0; x < nx; x++) {
      TcPoint moved = tc_motion_follow(motion, (TcPoint){x, y}, from, to);
      *shift++ = moved.x - x;
      *shift++ = moved.y - y;
    }
  return field;
}

void tc_motion_clear(TcMotion *motion) {
  g_clear_pointer(&motion->velocity, tc_array_unref);
  g_clear_pointer(&motion->to_frame, tc_array_unref);
  g_clear_pointer(&motion->to_template, tc_array_unref);
}
