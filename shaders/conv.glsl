// What the two kernels of tc_conv() share. Inputs: x, the packed kernel, bias, addend.
// Frames are stacked into one tall image, so that small ones still fill their tiles; a row then
// skips the taps that would reach into another frame.
#define ARGUMENTS bool has_bias, has_addend, relu;
#include "tensors.glsl"

layout(constant_id = 3) const int SIZE = 1;           // of the kernel
layout(constant_id = 4) const int TILE_CHANNELS = 16; // of the output
layout(constant_id = 5) const int TILE_X = 8;
layout(constant_id = 6) const int TILE_Y = 16;
const int HALO = SIZE / 2, SPAN_X = TILE_X + 2 * HALO, SPAN_Y = TILE_Y + 2 * HALO;

struct Tile {
  int row, x, c;
};

bool in_image(int row, int x) {
  return within(row, shape.t * shape.y) && within(x, shape.x);
}

// Neighbouring workgroups take the same pixels, which then come from the cache.
Tile find_tile() {
  int number = group_index();
  int c = take(number, shapes[1].c / TILE_CHANNELS), x = take(number, divide_up(shape.x, TILE_X));
  return Tile(number * TILE_Y, x * TILE_X, c * TILE_CHANNELS);
}

// Completes and stores channels c to c + 3.
void finish(int row, int x, int c, vec4 sum) {
  if (!in_image(row, x))
    return;
  int index = (row * shape.x + x) * shape.c + c;
  for (int i = 0; i < 4 && c + i < shape.c; i += WIDTH) {
    vec4 value = sum;
    if (has_bias)
      value += load(2, c + i);
    if (has_addend)
      value += load(3, index + i);
    store(index + i, relu ? max(value, 0) : value);
    sum = WIDTH == 2 ? sum.zwxy : sum.yzwx;
  }
}
