// Where a field sends a pixel. Inputs 0 and 1 are the image and the field.
#include "tensors.glsl"

struct Cell {
  int corner;       // within a frame of the image
  int right, below; // from there to the neighbours
  vec2 fraction;
  bvec2 inside;
};

Cell find_cell(Place p) {
  Shape image = shapes[0];
  ivec2 last = ivec2(image.x, image.y) - 1;
  vec2 point = vec2(p.x, p.y) + load_some(1, 2, index_of(shapes[1], p.t, p.y, p.x, 0)).xy;
  bvec2 inside = bvec2(point.x > 0 && point.x < last.x, point.y > 0 && point.y < last.y);
  point = min(mix(vec2(0), point, greaterThan(point, vec2(0))), vec2(last));
  ivec2 corner = clamp(ivec2(point), ivec2(0), max(last - 1, 0)); // in range even for a NaN
  return Cell(index_of(image, 0, corner.y, corner.x, 0), last.x > 0 ? image.c : 0,
              last.y > 0 ? image.x * image.c : 0, point - corner, inside);
}

// Upper left, upper right, lower left, lower right.
mat4 load_corners(Cell cell, int t, int c) {
  int upper = index_of(shapes[0], t, 0, 0, c) + cell.corner, lower = upper + cell.below;
  return mat4(load(0, upper), load(0, upper + cell.right), load(0, lower),
              load(0, lower + cell.right));
}

vec4 corner_weights(Cell cell) {
  vec2 near = 1 - cell.fraction, far = cell.fraction;
  return vec4(near.x, far.x, near.x, far.x) * vec4(near.yy, far.yy);
}
