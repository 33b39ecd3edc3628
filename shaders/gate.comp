#version 450
// tc_gate(). Inputs: gates, values.
#include "tensors.glsl"

void main() {
  Place p;
  if (!find_place(shape, WIDTH, p))
    return;
  int pixel = index_of(shapes[0], p.t, p.y, p.x, 0);
  vec4 sum = vec4(0);
  for (int c = p.c; c < shapes[0].c; c += shape.c)
    sum += safe_tanh(load(0, pixel + c)) * load(1, pixel + c);
  store(p.index, sum);
}
