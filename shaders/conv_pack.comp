#version 450
// A kernel as the convolutions read it: already transposed, and padded with zeros to whole tiles.
#define ARGUMENTS bool transposed;
#include "tensors.glsl"

void main() {
  Place p;
  if (!find_place(shape, 1, p))
    return;
  Shape kernel = shapes[0];
  ivec4 from = transposed ? ivec4(kernel.t - 1 - p.t, kernel.y - 1 - p.y, p.c, p.x)
                          : ivec4(p.t, p.y, p.x, p.c);
  bool padding = from.z >= kernel.x || from.w >= kernel.c;
  store(p.index, padding ? vec4(0) : load(0, index_of(kernel, from.x, from.y, from.z, from.w)));
}
