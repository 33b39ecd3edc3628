// The recurrent unit: a thread follows a few channels of one pixel round one beat. Input 0 is x.
#define ARGUMENTS int period; float least;
#include "tensors.glsl"

struct Step {
  int index; // of g in x; c is `channels` further on
  int state; // of h
  vec4 update, candidate;
};

int channels() {
  return shapes[0].c / 2;
}

// The place's t is the number of the beat.
bool find_beat(out Place p) {
  return find_place(Shape(shape.t / period, shape.y, shape.x, channels()), WIDTH, p);
}

Step step_of(Place p, int number) {
  int t = p.t * period + (2 * p.c < channels() ? number : period - 1 - number);
  int pixel = index_of(shapes[0], t, p.y, p.x, 0), index = pixel + p.c;
  return Step(index, pixel / 2 + p.c, least + (1 - least) / 2 * (1 + safe_tanh(load(0, index))),
              safe_tanh(load(0, index + channels())));
}

// The state before the first step: one lap from zero, and the sum of the geometric series.
vec4 periodic_state(Place p) {
  vec4 state = vec4(0), kept = vec4(1);
  for (int number = 0; number < period; number++) {
    Step s = step_of(p, number);
    state = mix(state, s.candidate, s.update);
    kept *= 1 - s.update;
  }
  return state / (1 - kept);
}
