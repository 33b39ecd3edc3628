#version 450
// tc_conv() on cooperative matrices of M pixels by K input channels, and K by N output channels,
// with products in fp16 and sums in fp32. A tap's matrix of pixels is the tile in shared memory,
// shifted. Each of the four subgroups takes a quarter of the rows. Input channels come in eights.
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#include "conv.glsl"

layout(constant_id = 7) const int M = 16;
layout(constant_id = 8) const int N = 16;
layout(constant_id = 9) const int K = 16;

#define Pixels coopmat<float16_t, gl_ScopeSubgroup, M, K, gl_MatrixUseA>
#define Weights coopmat<float16_t, gl_ScopeSubgroup, K, N, gl_MatrixUseB>
#define Sums coopmat<float, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator>
#define ROW_MAJOR gl_CooperativeMatrixLayoutRowMajor

const int SUBGROUPS = 4, DEPTH = 16; // input channels at a time
const int ROWS = TILE_Y / SUBGROUPS, RUNS = TILE_X / M, COLUMNS = TILE_CHANNELS / N;
// Shared memory is counted in eights of fp16. One spare in each line spreads it over the banks.
const int PIXEL_PITCH = DEPTH / 8 + 1, WEIGHT_PITCH = TILE_CHANNELS / 8 + 1;

INPUTS(uvec4, eights);

shared uvec4 pixels[SPAN_Y * SPAN_X * PIXEL_PITCH]; // and at the end, sums on their way out
shared uvec4 weights[SIZE * SIZE * DEPTH * WEIGHT_PITCH];

Sums sums[ROWS * RUNS * COLUMNS];

void fetch(Tile tile, int depth) {
  for (int i = local_index(); i < SPAN_Y * SPAN_X * DEPTH / 8; i += THREADS) {
    int y = i, eight = take(y, DEPTH / 8), x = take(y, SPAN_X);
    int row = tile.row + y - HALO, column = tile.x + x - HALO, c = depth + 8 * eight;
    pixels[(y * SPAN_X + x) * PIXEL_PITCH + eight] =
        in_image(row, column) && c < shapes[0].c
            ? eights[0].at[((row * shape.x + column) * shapes[0].c + c) >> 3]
            : uvec4(0);
  }
  for (int i = local_index(); i < SIZE * SIZE * DEPTH * TILE_CHANNELS / 8; i += THREADS) {
    int tap = i, eight = take(tap, TILE_CHANNELS / 8), channel = take(tap, DEPTH);
    weights[(tap * DEPTH + channel) * WEIGHT_PITCH + eight] =
        eights[1].at[(((tap * shapes[1].x + depth + channel) * shapes[1].c + tile.c) >> 3) + eight];
  }
}

void accumulate(int first_y, int y_in_frame[ROWS], int tap, int channel) {
  int tap_y = tap / SIZE, tap_x = tap % SIZE;
  Weights b[COLUMNS];
  [[unroll]] for (int column = 0; column < COLUMNS; column++)
    coopMatLoad(b[column], weights, (tap * DEPTH + channel) * WEIGHT_PITCH + column * N / 8,
                WEIGHT_PITCH, ROW_MAJOR);
  [[unroll]] for (int run = 0; run < ROWS * RUNS; run++) {
    if (!within(y_in_frame[run / RUNS] + tap_y - HALO, shape.y))
      continue;
    int pixel = (first_y + run / RUNS + tap_y) * SPAN_X + run % RUNS * M + tap_x;
    Pixels a;
    coopMatLoad(a, pixels, pixel * PIXEL_PITCH + channel / 8, PIXEL_PITCH, ROW_MAJOR);
    [[unroll]] for (int column = 0; column < COLUMNS; column++)
      sums[run * COLUMNS + column] = coopMatMulAdd(a, b[column], sums[run * COLUMNS + column]);
  }
}

// Which thread holds which sum is the driver's secret, so they leave through shared memory.
void finish_run(Tile tile, int first_y, int run) {
  const int QUADS = TILE_CHANNELS / 4;
  int start = int(gl_SubgroupID) * M * QUADS;
  [[unroll]] for (int column = 0; column < COLUMNS; column++)
    coopMatStore(sums[run * COLUMNS + column], pixels, start + column * N / 4, QUADS, ROW_MAJOR);
  barrier();
  for (int i = int(gl_SubgroupInvocationID); i < M * QUADS; i += THREADS / SUBGROUPS)
    finish(tile.row + first_y + run / RUNS, tile.x + run % RUNS * M + i / QUADS,
           tile.c + i % QUADS * 4, uintBitsToFloat(pixels[start + i]));
  barrier();
}

void main() {
  Tile tile = find_tile();
  if (!in_image(tile.row, tile.x))
    return;
  int first_y = int(gl_SubgroupID) * ROWS, y_in_frame[ROWS];
  [[unroll]] for (int y = 0; y < ROWS; y++)
    y_in_frame[y] = (tile.row + first_y + y) % shape.y;
  [[unroll]] for (int i = 0; i < sums.length(); i++)
    sums[i] = Sums(0);
  for (int depth = 0; depth < shapes[0].c; depth += DEPTH) {
    fetch(tile, depth);
    barrier();
    for (int tap = 0; tap < SIZE * SIZE; tap++)
      for (int channel = 0; channel < DEPTH; channel += K)
        accumulate(first_y, y_in_frame, tap, channel);
    barrier();
  }
  [[unroll]] for (int run = 0; run < ROWS * RUNS; run++)
    finish_run(tile, first_y, run);
}
