#include "network/tc-registration.h"

enum {
  SQUARINGS = 4
};

TcNode *tc_compose(TcNode *first, TcNode *second) {
  return tc_add(tc_warp(second, first), 1, first);
}

static TcNode *integrate(TcNode *velocity, float sign) {
  TcNode *field = tc_map(TC_AFFINE, velocity, sign / (1 << SQUARINGS), 0, NULL);
  for (int i = 0; i < SQUARINGS; i++)
    field = tc_compose(field, field);
  return field;
}

TcTransform tc_transform_new(TcNode *velocity) {
  TcNode *to_frame = integrate(velocity, 1);
  return (TcTransform){velocity, to_frame, integrate(velocity, -1)};
}

TcNode *tc_refine(TcNode *field, int factor) {
  return tc_enlarge(field, factor, factor);
}

TcNode *tc_differences(TcNode *image) {
  int n = image->shape.c;
  TcPart parts[] = {
      {image, {.scale = 1, .channels = n, .dx = 1}},
      tc_part(image, -1, 0, TC_PLAIN),
      {image, {.scale = 1, .to = n, .channels = n, .dy = 1}},
      tc_part(image, -1, n, TC_PLAIN),
  };
  return tc_mix(parts, G_N_ELEMENTS(parts), (TcParams){.trim_y = 1, .trim_x = 1});
}
