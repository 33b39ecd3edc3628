#version 450
// tc_map(). Inputs: a, b.
#define ARGUMENTS float scale, offset;
#include "tensors.glsl"

layout(constant_id = 3) const int FUNCTION = 0;
layout(constant_id = 4) const int SINGLE_CHANNEL = 0; // a bit for each input

// TcFunction
const int AFFINE = 0, SQRT = 1, LOG = 2, TANH = 3, PLUS = 4, TIMES = 5, OVER = 6, RELU_SLOPE = 7;

vec4 repeated(int source, Place p) {
  Shape s = shapes[source];
  int pixel = index_of(s, p.t, min(p.y, s.y - 1), min(p.x, s.x - 1), 0);
  return (SINGLE_CHANNEL >> source & 1) != 0 ? vec4(load_one(source, pixel))
                                             : load(source, pixel + p.c);
}

vec4 unary(vec4 u) {
  return FUNCTION == AFFINE ? u : FUNCTION == SQRT ? sqrt(u) : FUNCTION == LOG ? log(u) : safe_tanh(u);
}

vec4 binary(vec4 u, vec4 b) {
  switch (FUNCTION) {
  case PLUS:
    return u + b;
  case TIMES:
    return u * b;
  case OVER:
    return u / b;
  case RELU_SLOPE:
    return mix(vec4(0), u, greaterThan(b, vec4(0)));
  default:
    return u * (1 - b * b);
  }
}

void main() {
  Place p;
  if (!find_place(shape, WIDTH, p))
    return;
  vec4 u = scale * repeated(0, p) + offset;
  store(p.index, FUNCTION < PLUS ? unary(u) : binary(u, repeated(1, p)));
}
