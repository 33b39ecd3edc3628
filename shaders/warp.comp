#version 450
// tc_warp().
#include "warp.glsl"

void main() {
  Place p;
  if (!find_place(shape, WIDTH, p))
    return;
  Cell cell = find_cell(p);
  store(p.index, load_corners(cell, p.t, p.c) * corner_weights(cell));
}
