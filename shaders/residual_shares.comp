#version 450
// For each (frame, ky) that was not acquired, `share` over the total weight of the lines that it
// draws on; zero elsewhere.
#include "residual.glsl"

void main() {
  Place p;
  if (!find_place(shape, 1, p))
    return;
  float total = 0;
  for (int other = 0; other < shape.t; other++)
    if (line_at(other, p.y) > 0)
      total += nearness(p.t, other);
  store(p.index, vec4(line_at(p.t, p.y) > 0 || total == 0 ? 0 : share / total));
}
