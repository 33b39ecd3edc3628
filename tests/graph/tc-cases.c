#include "graph/tc-cases.h"

#include "graph/tc-ops.h"

static TcNode *features(TcGraph *graph, TcShape shape) {
  return tc_cast(tc_input(graph, shape), TC_HALF);
}

static TcShape with_channels(TcShape shape, int channels) {
  return (TcShape){shape.t, shape.y, shape.x, channels};
}

/* The shape, with size 1 along a set of axes. */
static TcShape without(TcShape shape, int axes) {
  return (TcShape){axes & TC_FRAMES ? 1 : shape.t, axes & TC_PIXELS ? 1 : shape.y,
                   axes & TC_PIXELS ? 1 : shape.x, axes & TC_CHANNELS ? 1 : shape.c};
}

enum {
  BIAS = 1,
  ADDEND = 2,
  RELU = 4,
  MIRRORED = 8,
  FULL = 16
};

/* a: kernel size, b: channels out, c: the flags above */
static TcNode *conv(TcGraph *graph, const TcCase *test) {
  int in = test->shape.c, out = test->b, flags = test->c;
  TcParams params = {.precision = flags & FULL ? TC_FULL : TC_HALF,
                     .relu = !!(flags & RELU),
                     .transposed = !!(flags & MIRRORED)};
  TcShape kernel = {test->a, test->a, params.transposed ? out : in, params.transposed ? in : out};
  TcNode *x = features(graph, test->shape), *bias = NULL, *addend = NULL;
  if (flags & BIAS) /* off the grid of the other terms, so that no sum lies on the ReLU's kink */
    bias = tc_map(TC_AFFINE, tc_weight(graph, (TcShape){1, 1, 1, out}), 1, 1.F / 8192, NULL);
  if (flags & ADDEND)
    addend = tc_cast(tc_input(graph, with_channels(test->shape, out)), params.precision);
  return tc_conv(x, tc_weight(graph, kernel), bias, addend, params);
}

static TcNode *shifts(TcGraph *graph, const TcCase *test) {
  TcNode *x = tc_input(graph, test->shape);
  TcNode *still = features(graph, without(test->shape, TC_FRAMES));
  int n = test->shape.c;
  TcPart parts[] = {
      {x, {.scale = 2, .channels = n, .dt = 1}},
      {x, {.scale = -1, .channels = n, .dx = 1}},
      {x, {.scale = 0.5F, .from = 1, .to = n + 1, .channels = n - 1, .dt = -2, .dy = -1, .dx = -2}},
      tc_part(still, 3, 1, TC_PLAIN),
  };
  return tc_mix(parts, G_N_ELEMENTS(parts), (TcParams){.trim_y = test->a, .trim_x = test->b});
}

static TcNode *to_depth(TcGraph *graph, const TcCase *test) {
  TcNode *x = tc_input(graph, test->shape), *y = features(graph, test->shape);
  TcPart parts[] = {
      tc_part(x, 1, 0, TC_TO_DEPTH),
      tc_part(y, -2, 4 * test->shape.c, TC_TO_DEPTH),
      {x, {.scale = 1, .from = 1, .to = 2, .channels = 1, .dt = 1, .layout = TC_TO_DEPTH}},
  };
  return tc_mix(parts, G_N_ELEMENTS(parts), (TcParams){.precision = TC_HALF});
}

/* Sums of whole rows, side by side on the coarse grid, as the candidates are. a: TcPrecision */
static TcNode *pack(TcGraph *graph, const TcCase *test) {
  TcNode *x = tc_input(graph, test->shape), *y = features(graph, test->shape);
  TcNode *still = tc_input(graph, without(test->shape, TC_FRAMES | TC_CHANNELS));
  int n = test->shape.c;
  TcPart parts[] = {
      {x, {.scale = 2, .channels = n, .dt = -1, .layout = TC_TO_DEPTH}},
      tc_part(y, -1, 0, TC_TO_DEPTH),
      tc_part(y, 1, 4 * n, TC_TO_DEPTH),
      tc_part(still, 1, 8 * n, TC_TO_DEPTH),
  };
  return tc_mix(parts, G_N_ELEMENTS(parts), (TcParams){.precision = test->a});
}

static TcNode *to_space(TcGraph *graph, const TcCase *test) {
  TcShape fine = test->shape, coarse = {fine.t, (fine.y + 1) / 2, (fine.x + 1) / 2, 4 * fine.c};
  TcPart parts[] = {tc_part(tc_input(graph, fine), 1, 0, TC_PLAIN),
                    tc_part(features(graph, coarse), 0.5F, test->a, TC_TO_SPACE)};
  return tc_mix(parts, G_N_ELEMENTS(parts), (TcParams){0});
}

/* a: the function; b and c: the axes along which its two inputs are repeated */
static TcNode *map(TcGraph *graph, const TcCase *test) {
  TcNode *a = features(graph, without(test->shape, test->b)), *b = NULL;
  if (test->a >= TC_PLUS) /* clear of the pole and of the kink */
    b = tc_map(TC_AFFINE, tc_input(graph, without(test->shape, test->c)), 1,
               test->a == TC_OVER ? 2 : 1.F / 128, NULL);
  return tc_map(test->a, a, 0.5F, test->a == TC_TANH ? 0.25F : 0.75F, b);
}

static TcNode *reduce(TcGraph *graph, const TcCase *test) {
  return (test->b ? tc_mean : tc_sum)(features(graph, test->shape), test->a);
}

static TcNode *softmax(TcGraph *graph, const TcCase *test) {
  return tc_softmax(tc_map(TC_AFFINE, tc_input(graph, test->shape), 6, test->a, NULL));
}

static TcNode *gate(TcGraph *graph, const TcCase *test) {
  TcNode *gates = tc_map(TC_AFFINE, features(graph, test->shape), 4, 0, NULL);
  return tc_gate(gates, features(graph, test->shape), test->a);
}

static TcNode *scan(TcGraph *graph, const TcCase *test) {
  return tc_scan(tc_map(TC_AFFINE, features(graph, test->shape), 2, 0, NULL), test->a);
}

/* a and b: the axes that image and field lack; c: how much larger the field's grid is */
static TcNode *warp(TcGraph *graph, const TcCase *test) {
  TcShape grid = {test->shape.t, test->shape.y + test->c, test->shape.x + test->c, 2};
  TcNode *field = tc_input(graph, without(grid, test->b));
  return tc_warp(tc_input(graph, without(test->shape, test->a)),
                 tc_map(TC_AFFINE, field, 3, 1.F / 128, NULL)); /* never on a pixel's kink */
}

static TcNode *resize(TcGraph *graph, const TcCase *test) {
  return (test->b ? tc_shrink : tc_enlarge)(tc_input(graph, test->shape), test->a, 1.5F);
}

enum {
  OWN,
  NEAR,
  EQUAL,
  START
};

/* shape: {frames, ky, x, coils}; a: the sharing above; b: rows of padding */
static TcNode *residual(TcGraph *graph, const TcCase *test) {
  TcShape s = test->shape;
  TcEncoding encoding = {
      tc_node_name(tc_input(graph, (TcShape){s.t, s.y, 1, 1}), "index"),
      tc_node_name(tc_input(graph, (TcShape){s.c, s.y + test->b, s.x, 2}), "maps"),
      tc_node_name(tc_input(graph, (TcShape){s.c, s.t * s.y, s.x, 2}), "lines"),
  };
  TcNode *x = tc_input(graph, (TcShape){s.t, s.y + test->b, s.x, 2});
  if (test->a == START)
    return tc_times(x, tc_residual(&encoding, NULL, 1, 2));
  return tc_residual(&encoding, x, test->a == OWN ? 0 : 0.5F, test->a == NEAR ? 2 : 0);
}

const TcCase tc_cases[] = {
    {"conv/plain", conv, {2, 5, 7, 3}, 3, 5, 0},
    {"conv/layer", conv, {2, 9, 6, 32}, 3, 16, BIAS | RELU},
    {"conv/block", conv, {1, 7, 19, 16}, 3, 48, BIAS | ADDEND | RELU},
    {"conv/point", conv, {3, 5, 9, 20}, 1, 32, BIAS | ADDEND},
    {"conv/head", conv, {2, 6, 5, 16}, 1, 2, BIAS | FULL},
    {"conv/full-sum", conv, {2, 3, 4, 6}, 3, 2, ADDEND | FULL},
    {"conv/mirrored", conv, {2, 4, 5, 7}, 3, 4, MIRRORED},
    {"conv/one-pixel", conv, {1, 1, 1, 8}, 3, 8, BIAS},
    {"mix/shifts", shifts, {3, 5, 7, 3}, 0, 0, 0},
    {"mix/trimmed", shifts, {4, 6, 4, 2}, 1, 1, 0},
    {"mix/wide", shifts, {1, 3, 5, 16}, 0, 1, 0},
    {"mix/to-depth", to_depth, {2, 4, 6, 2}, 0, 0, 0},
    {"mix/to-depth-odd", to_depth, {3, 5, 7, 3}, 0, 0, 0},
    {"mix/pack", pack, {3, 4, 38, 2}, TC_HALF, 0, 0},
    {"mix/pack-full", pack, {2, 2, 6, 3}, TC_FULL, 0, 0},
    {"mix/join", to_space, {2, 2, 6, 32}, 0, 0, 0},
    {"mix/to-space", to_space, {2, 6, 4, 8}, 0, 0, 0},
    {"mix/to-space-odd", to_space, {2, 5, 3, 2}, 1, 0, 0},
    {"map/affine", map, {2, 3, 7, 3}, TC_AFFINE, 0, 0},
    {"map/sqrt", map, {2, 3, 7, 3}, TC_SQRT, 0, 0},
    {"map/log", map, {2, 3, 7, 3}, TC_LOG, 0, 0},
    {"map/tanh", map, {2, 3, 19, 3}, TC_TANH, 0, 0},
    {"map/plus", map, {3, 3, 5, 3}, TC_PLUS, TC_CHANNELS, TC_FRAMES},
    {"map/times", map, {2, 3, 5, 2}, TC_TIMES, 0, TC_CHANNELS},
    {"map/times-scalar", map, {2, 3, 5, 4}, TC_TIMES, TC_ALL_AXES, 0},
    {"map/over", map, {2, 3, 5, 4}, TC_OVER, 0, TC_PIXELS},
    {"map/relu-slope", map, {2, 3, 5, 5}, TC_RELU_SLOPE, 0, 0},
    {"map/tanh-slope", map, {2, 3, 5, 5}, TC_TANH_SLOPE, 0, 0},
    {"reduce/frames", reduce, {5, 3, 7, 2}, TC_FRAMES, TRUE, 0},
    {"reduce/pixels", reduce, {3, 37, 29, 3}, TC_PIXELS, FALSE, 0},
    {"reduce/two-channels", reduce, {2, 3, 21, 2}, TC_CHANNELS, FALSE, 0},
    {"reduce/four-channels", reduce, {2, 3, 21, 4}, TC_CHANNELS, TRUE, 0},
    {"reduce/all", reduce, {3, 5, 7, 5}, TC_ALL_AXES, TRUE, 0},
    {"softmax/four", softmax, {2, 3, 19, 4}, 0, 0, 0},
    {"softmax/large", softmax, {1, 3, 5, 3}, 200, 0, 0},
    {"gate/eight", gate, {2, 3, 5, 64}, 8, 0, 0},
    {"gate/odd", gate, {1, 3, 5, 9}, 3, 0, 0},
    {"scan/beat", scan, {7, 3, 5, 16}, 0, 0, 0},
    {"scan/beats", scan, {6, 2, 3, 12}, 3, 0, 0},
    {"scan/one-frame", scan, {1, 3, 3, 4}, 0, 0, 0},
    {"warp/complex", warp, {2, 9, 21, 2}, 0, 0, 0},
    {"warp/template", warp, {3, 6, 7, 1}, TC_FRAMES, 0, 0},
    {"warp/box", warp, {3, 7, 6, 4}, 0, TC_FRAMES, -2},
    {"warp/one-pixel", warp, {2, 1, 1, 3}, 0, 0, 2},
    {"resize/enlarge", resize, {2, 3, 5, 2}, 4, FALSE, 0},
    {"resize/double", resize, {1, 1, 3, 2}, 2, FALSE, 0},
    {"resize/shrink", resize, {2, 6, 10, 1}, 2, TRUE, 0},
    {"resize/shrink-to-one", resize, {1, 12, 4, 3}, 4, TRUE, 0},
    {"residual/own", residual, {3, 8, 17, 1}, OWN, 0, 0},
    {"residual/coils", residual, {3, 6, 19, 2}, NEAR, 0, 0},
    {"residual/near", residual, {6, 7, 3, 2}, NEAR, 1, 0},
    {"residual/equal", residual, {5, 6, 2, 3}, EQUAL, 2, 0},
    {"residual/view-sharing", residual, {5, 9, 3, 1}, START, 3, 0},
    {"residual/fours", residual, {2, 16, 3, 1}, NEAR, 0, 0},
    {"residual/fours-and-rest", residual, {2, 20, 2, 1}, EQUAL, 0, 0},
    {"residual/prime", residual, {2, 68, 1, 1}, OWN, 0, 0},
    {"residual/one-frame", residual, {1, 10, 2, 1}, NEAR, 0, 0},
    {0},
};
