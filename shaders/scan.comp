#version 450
// tc_scan().
#include "scan.glsl"

void main() {
  Place p;
  if (!find_beat(p))
    return;
  vec4 state = periodic_state(p);
  for (int number = 0; number < period; number++) {
    Step s = step_of(p, number);
    state = mix(state, s.candidate, s.update);
    store(s.state, state);
  }
}
