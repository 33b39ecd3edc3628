#version 450
// tc_conv(). A workgroup takes a tile of pixels and output channels, and brings the input channels
// through shared memory a few at a time. A thread keeps a row of the tile by four channels in
// registers, so that at 3 x 3 each read of shared memory feeds 17 multiplications.
#include "conv.glsl"

layout(constant_id = 7) const bool WHOLE_QUADS = false; // of input channels

const int RUN = 8; // TILE_X
const int COLUMNS = TILE_CHANNELS / 4;
const int QUADS = SIZE == 1 ? 4 : 2, DEPTH = 4 * QUADS; // input channels at a time
const int PITCH = SPAN_X + 1;                           // odd, to spread rows over the banks

shared vec4 pixels[QUADS * SPAN_Y * PITCH];
shared vec4 weights[SIZE * SIZE * DEPTH * COLUMNS];

void fetch(Tile tile, int depth) {
  [[dont_unroll]] for (int i = local_index(); i < SPAN_Y * SPAN_X * QUADS; i += THREADS) {
    int y = i, quad = take(y, QUADS), x = take(y, SPAN_X);
    int row = tile.row + y - HALO, column = tile.x + x - HALO;
    pixels[(quad * SPAN_Y + y) * PITCH + x] =
        in_image(row, column) ? load_quad(0, WHOLE_QUADS, row * shape.x + column, depth + 4 * quad)
                              : vec4(0);
  }
  [[dont_unroll]] for (int i = local_index(); i < weights.length(); i += THREADS) {
    int tap = i, column = take(tap, COLUMNS), channel = take(tap, DEPTH);
    weights[i] =
        load_some(1, 4, (tap * shapes[1].x + depth + channel) * shapes[1].c + tile.c + 4 * column);
  }
}

void accumulate(inout vec4 sums[RUN], int y, int column, int tap_y, int quad) {
  vec4 values[RUN + 2];
  [[unroll]] for (int x = 0; x < SPAN_X; x++)
    values[x] = pixels[(quad * SPAN_Y + y + tap_y) * PITCH + x];
  [[unroll]] for (int tap_x = 0; tap_x < SIZE; tap_x++)
    [[unroll]] for (int i = 0; i < 4; i++) {
      vec4 weight = weights[((tap_y * SIZE + tap_x) * DEPTH + 4 * quad + i) * COLUMNS + column];
      [[unroll]] for (int x = 0; x < RUN; x++)
        sums[x] += values[x + tap_x][i] * weight;
    }
}

void main() {
  Tile tile = find_tile();
  if (!in_image(tile.row, tile.x))
    return;
  int y = local_index(), column = take(y, COLUMNS), y_in_frame = (tile.row + y) % shape.y;
  vec4 sums[RUN];
  [[unroll]] for (int x = 0; x < RUN; x++)
    sums[x] = vec4(0);
  for (int depth = 0; depth < shapes[0].c; depth += DEPTH) {
    fetch(tile, depth);
    barrier();
    [[dont_unroll]] for (int i = 0; i < SIZE * QUADS; i++)
      if (within(y_in_frame + i / QUADS - HALO, shape.y))
        accumulate(sums, y, column, i / QUADS, i % QUADS);
    barrier();
  }
  [[unroll]] for (int x = 0; x < RUN; x++)
    finish(tile.row + y, tile.x + x, tile.c + 4 * column, sums[x]);
}
