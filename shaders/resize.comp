#version 450
// tc_enlarge(), and its adjoint as a gather.
#define ARGUMENTS int factor; float scale;
#include "tensors.glsl"

layout(constant_id = 3) const bool SHRINKS = false;

// Where a fine pixel lies on the coarse grid.
vec2 position(ivec2 fine, Shape coarse) {
  return clamp((fine + 0.5) / factor - 0.5, vec2(0), vec2(coarse.x, coarse.y) - 1);
}

void main() {
  Place p;
  if (!find_place(shape, WIDTH, p))
    return;
  ivec2 own = ivec2(p.x, p.y);
  ivec2 first = SHRINKS ? max(own * factor - factor / 2, 0) : ivec2(position(own, shapes[0]));
  ivec2 end = SHRINKS ? (own + 1) * factor + factor / 2 : first + 2;
  end = min(end, ivec2(shapes[0].x, shapes[0].y));
  vec4 sum = vec4(0);
  for (int y = first.y; y < end.y; y++)
    for (int x = first.x; x < end.x; x++) {
      ivec2 other = ivec2(x, y);
      vec2 apart = SHRINKS ? position(other, shape) - own : position(own, shapes[0]) - other;
      vec2 weight = max(1 - abs(apart), 0);
      sum += weight.x * weight.y * load(0, index_of(shapes[0], p.t, y, x, p.c));
    }
  store(p.index, scale * sum);
}
