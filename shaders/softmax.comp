#version 450
// tc_softmax(). A thread takes a pixel.
#include "tensors.glsl"

void main() {
  Place p;
  if (!find_place(shape, shape.c, p))
    return;
  vec4 highest = load(0, p.index);
  for (int c = WIDTH; c < shape.c; c += WIDTH)
    highest = max(highest, load(0, p.index + c));
  float top = max(max(highest.x, highest.y), max(highest.z, highest.w));
  float total = 0;
  for (int c = 0; c < shape.c; c += WIDTH)
    total += dot(exp(load(0, p.index + c) - top), vec4(WIDTH / 4.0));
  for (int c = 0; c < shape.c; c += WIDTH)
    store(p.index + c, exp(load(0, p.index + c) - top) / total);
}
