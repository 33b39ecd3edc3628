#version 450
// Inputs: x, and the gradient of the convolution. The output is {shares, taps, in, out}: a
// workgroup sums one share of the pixels, tile by tile, for 32 x 32 channels. A thread keeps 4 x 4
// channels of one row of taps in registers. Frames are stacked as in conv.glsl.
#include "tensors.glsl"

layout(constant_id = 3) const int SIZE = 1;
layout(constant_id = 4) const bool WHOLE_QUADS = false; // of x's channels

const int TILE = 8, QUADS = 8, HALO = SIZE / 2, SPAN = TILE + 2 * HALO;

shared vec4 pixels[SPAN * SPAN * QUADS];
shared vec4 gradients[TILE * TILE * QUADS];

// Element i of a square of pixels, `side` wide.
vec4 fetch_quad(int source, bool whole, int i, int side, ivec2 corner, int c) {
  Shape s = shapes[source];
  int quad = take(i, QUADS), x = corner.x + take(i, side), row = corner.y + i;
  return within(row, s.t * s.y) && within(x, s.x)
             ? load_quad(source, whole, row * s.x + x, c + 4 * quad)
             : vec4(0);
}

void fetch(ivec2 corner, int first_in, int first_out) {
  [[dont_unroll]] for (int i = local_index(); i < pixels.length(); i += THREADS)
    pixels[i] = fetch_quad(0, WHOLE_QUADS, i, SPAN, corner - HALO, first_in);
  [[dont_unroll]] for (int i = local_index(); i < gradients.length(); i += THREADS)
    gradients[i] = fetch_quad(1, WIDTH == 4, i, TILE, corner, first_out);
}

// sums[4 tap + i] is for the thread's input channel i.
void accumulate(inout vec4 sums[12], int y, int tap_y, int quad_in, int quad_out) {
  vec4 values[TILE + 2];
  [[unroll]] for (int x = 0; x < SPAN; x++)
    values[x] = pixels[((y + tap_y) * SPAN + x) * QUADS + quad_in];
  [[unroll]] for (int x = 0; x < TILE; x++) {
    vec4 gradient = gradients[(y * TILE + x) * QUADS + quad_out];
    [[unroll]] for (int tap_x = 0; tap_x < SIZE; tap_x++)
      [[unroll]] for (int i = 0; i < 4; i++)
        sums[4 * tap_x + i] += values[x + tap_x][i] * gradient;
  }
}

void finish(int share, int tap, int c_in, int c_out, vec4 sum) {
  for (int i = 0; i < 4 && c_in < shape.x && c_out + i < shape.c; i += WIDTH) {
    store(index_of(shape, share, tap, c_in, c_out + i), sum);
    sum = WIDTH == 2 ? sum.zwxy : sum.yzwx;
  }
}

void main() {
  int share = group_index();
  int first_out = 4 * QUADS * take(share, divide_up(shape.c, 4 * QUADS));
  int first_in = 4 * QUADS * take(share, divide_up(shape.x, 4 * QUADS));
  if (share >= shape.t)
    return;
  int tap_y = local_index(), quad_out = take(tap_y, QUADS), quad_in = take(tap_y, QUADS);
  int c_in = first_in + 4 * quad_in, c_out = first_out + 4 * quad_out;
  vec4 sums[12];
  [[unroll]] for (int i = 0; i < 4 * SIZE; i++)
    sums[i] = vec4(0);

  Shape image = shapes[0];
  int across = divide_up(image.x, TILE), tiles = across * divide_up(image.t * image.y, TILE);
  int rows = c_in < shape.x && c_out < shape.c ? TILE : 0;
  for (int tile = share; tile < tiles; tile += shape.t) {
    ivec2 corner = TILE * ivec2(tile % across, tile / across);
    fetch(corner, first_in, first_out);
    barrier();
    [[dont_unroll]] for (int y = 0; y < rows; y++)
      if (within((corner.y + y) % image.y + tap_y - HALO, image.y))
        accumulate(sums, y, tap_y, quad_in, quad_out);
    barrier();
  }
  [[unroll]] for (int i = 0; i < 4 * SIZE; i++)
    finish(share, tap_y * SIZE + i / 4, c_in + i % 4, c_out, sums[i]);
}
