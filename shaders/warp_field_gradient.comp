#version 450
// Inputs: image, field, and the gradient of the warped image. A thread takes a pixel.
#include "warp.glsl"

void main() {
  Place p;
  if (!find_place(shape, 2, p))
    return;
  Cell cell = find_cell(p);
  vec2 sum = vec2(0);
  for (int c = 0; c < shapes[2].c; c += WIDTH) {
    vec4 gradient = WIDTH / 4.0 * load(2, index_of(shapes[2], p.t, p.y, p.x, c));
    mat4 v = load_corners(cell, p.t, c);
    sum += vec2(dot(gradient, mix(v[1] - v[0], v[3] - v[2], cell.fraction.y)),
                dot(gradient, mix(v[2] - v[0], v[3] - v[1], cell.fraction.x)));
  }
  out_full2.at[p.index / 2] = mix(vec2(0), sum, cell.inside);
}
