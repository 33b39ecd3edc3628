#version 450
// One round of a sum: {outer, 1, terms, inner} to {outer, 1, fewer terms, inner}. The terms of one
// thread are interleaved with those of its neighbours, so that together they read whole lines.
#define ARGUMENTS float scale; bool absolute;
#include "tensors.glsl"

void main() {
  Place p;
  if (!find_place(shape, WIDTH, p))
    return;
  vec4 sum = vec4(0);
  for (int term = p.x; term < shapes[0].x; term += shape.x) {
    vec4 value = load(0, index_of(shapes[0], p.t, 0, term, p.c));
    sum += absolute ? abs(value) : value;
  }
  store(p.index, scale * sum);
}
