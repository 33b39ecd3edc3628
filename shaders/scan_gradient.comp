#version 450
// Inputs: x, and the gradient of h. The states wait in the output until the lap backwards.
#include "scan.glsl"

void main() {
  Place p;
  if (!find_beat(p))
    return;
  vec4 state = periodic_state(p), slope = vec4(0), kept = vec4(1);
  for (int number = 0; number < period; number++) {
    Step s = step_of(p, number);
    store(s.index, state);
    state = mix(state, s.candidate, s.update);
    kept *= 1 - s.update;
    slope += kept * load(1, s.state);
  }
  slope /= 1 - kept; // what all later laps hand back to the last step
  for (int number = period - 1; number >= 0; number--) {
    Step s = step_of(p, number);
    slope += load(1, s.state);
    vec4 update_slope = 2 / (1 - least) * (s.update - least) * (1 - s.update);
    store(s.index, slope * (s.candidate - load_output(s.index)) * update_slope);
    store(s.index + channels(), slope * s.update * (1 - s.candidate * s.candidate));
    slope *= 1 - s.update;
  }
}
