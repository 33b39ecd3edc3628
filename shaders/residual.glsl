// What the kernels of tc_residual() share. Inputs 0 and 1 are the sampling index and the weight of
// a line by its distance in frames.
#define ARGUMENTS int coil; float share; bool transposed, has_image;
#include "tensors.glsl"

// The number of the line acquired there, from 1; less than 1 if none was.
int line_at(int t, int ky) {
  return int(load_one(0, t * shapes[0].y + ky));
}

float nearness(int t, int other) {
  return load_one(1, abs(t - other));
}
