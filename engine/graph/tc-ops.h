/* The operations. Each function adds a node to the graph of its inputs; inputs that do not fit are
 * a bug, and abort. Tensors are TC_FULL unless said. Sums are always taken in fp32 or better. */
#pragma once

#include "graph/tc-graph.h"

/* Leaves. Both are written from outside; a back end may repack weights, which change rarely. */
TcNode *tc_input(TcGraph *graph, TcShape shape);
TcNode *tc_weight(TcGraph *graph, TcShape shape);

/* out = relu?(x * kernel + bias + addend), a correlation with zeros beyond the edge.
 * x is TC_HALF; kernel is a weight {k, k, in, out} with k 1 or 3; bias is {1, 1, 1, out} or NULL;
 * addend is like the result, or NULL. Reads `relu`, `precision` and `transposed`, which mirrors
 * the kernel and swaps its channel axes.
 * TC_OP_CONV_KERNEL_GRADIENT(x, g), both TC_HALF, is the gradient of a kernel with k = `size`. */
TcNode *tc_conv(TcNode *x, TcNode *kernel, TcNode *bias, TcNode *addend, TcParams params);

typedef enum {
  TC_PLAIN,    /* out[t][y][x][to + i] += scale in[t + dt][y + dy][x + dx][from + i] */
  TC_TO_DEPTH, /* out[t][y][x][to + (2a + b) channels + i] += scale in[t + dt][2y + a][2x + b]
                  [from + i] */
  TC_TO_SPACE, /* out[t][2y + a][2x + b][to + i] += scale in[t + dt][y][x]
                  [from + (2a + b) channels + i] */
} TcLayout;

typedef struct {
  TcNode *node;
  TcTerm term;
} TcPart;

/* Every linear rearrangement in one pass: sums, slices, concatenation, shifts, space-to-depth and
 * casts. Inputs have any precision. Frames wrap round, so that a single frame stands for all;
 * pixels beyond an input are zero. The result has the most frames of any part, the pixels of the
 * first (halves rounded up) less `trim_y` and `trim_x`, and as many channels as are written. Reads
 * `precision`, and `constant`, which stops gradients. */
TcNode *tc_mix(const TcPart *parts, int n_parts, TcParams params);

/* All of `node` times `scale`, placed from channel `to`. */
TcPart tc_part(TcNode *node, float scale, int to, TcLayout layout);

/* Common mixes. The result has the precision of the first input. */
TcNode *tc_add(TcNode *a, float scale, TcNode *b); /* a + scale b */
TcNode *tc_channels(TcNode *x, int from, int channels);
TcNode *tc_roll(TcNode *x, int dt); /* frame t is frame t + dt of x */
TcNode *tc_constant(TcNode *x);
TcNode *tc_cast(TcNode *x, TcPrecision precision); /* x itself if it has that precision */

/* With u = scale a + offset: */
typedef enum {
  TC_AFFINE,     /* u */
  TC_SQRT,       /* sqrt(u) */
  TC_LOG,        /* log(u) */
  TC_TANH,       /* tanh(u) */
  TC_PLUS,       /* u + b; this and those after it take b */
  TC_TIMES,      /* u b */
  TC_OVER,       /* u / b */
  TC_RELU_SLOPE, /* u where b > 0, else 0 */
  TC_TANH_SLOPE, /* u (1 - b b) */
  TC_N_FUNCTIONS,
} TcFunction;

/* Element by element, on any precision; the result has that of `a`. An input with one frame, one
 * pixel or one channel is repeated along that axis. */
TcNode *tc_map(TcFunction function, TcNode *a, float scale, float offset, TcNode *b);
TcNode *tc_times(TcNode *a, TcNode *b);

typedef enum {
  TC_FRAMES = 1,
  TC_PIXELS = 2,
  TC_CHANNELS = 4,
  TC_ALL_AXES = 7,
} TcAxis;

/* Over a set of axes, which are left with size 1; of any precision. One node reduces one `axis`. */
TcNode *tc_sum(TcNode *x, int axes);
TcNode *tc_mean(TcNode *x, int axes);

/* Over channels. */
TcNode *tc_softmax(TcNode *x);

/* out[i] = sum over k of tanh(gates[k size + i]) values[k size + i], for i < size, at each pixel.
 * Both inputs are TC_HALF. */
TcNode *tc_gate(TcNode *gates, TcNode *values, int size);

#define TC_SCAN_LEAST_UPDATE 0.05F

/* The recurrent unit, a minimal GRU. x is TC_HALF with 2n channels, g then c; the result h is
 * TC_HALF with n:
 *   z = least + (1 - least) (1 + tanh g) / 2,   h[t] = (1 - z[t]) h[t - 1] + z[t] tanh c[t].
 * The second half of h's channels runs backwards in time. A beat has no first frame, so h is the
 * periodic solution. With a `size`, each run of that many frames is a beat of its own.
 * TC_OP_SCAN_GRADIENT(x, g) is the gradient of x. */
TcNode *tc_scan(TcNode *x, int size);

/* out[t][y][x] = image[t][y + field.1][x + field.0], bilinear with the edge repeated, on the
 * field's pixels. Either input may have a single frame for all.
 * TC_OP_WARP_IMAGE_GRADIENT and TC_OP_WARP_FIELD_GRADIENT, of (image, field, g), are the gradients,
 * with g's frames. That of the field is zero along an axis on which the point is not strictly
 * within the image. */
TcNode *tc_warp(TcNode *image, TcNode *field);

/* Bilinear enlargement by an even factor `size`, times `scale`: pixel i reads the input at
 * (i + 0.5) / size - 0.5, with the edge repeated. `transposed` gives its adjoint, which shrinks. */
TcNode *tc_enlarge(TcNode *x, int factor, float scale);
TcNode *tc_shrink(TcNode *x, int factor, float scale); /* a weighted mean, times `scale` */

typedef struct {
  TcNode *index; /* {frames, ky, 1, 1}: the number of the line acquired there, from 1, or 0 */
  TcNode *maps;  /* {coils, y, x, 2}, with y >= ky; rows past ky are padding */
  TcNode *lines; /* {coils, lines, x, 2} */
} TcEncoding;

/* Data consistency: out = S' F' W (lines - M F S x), complex, with zeros in the padding.
 * S multiplies by each coil's map, F transforms along y as in tc-fft.h, and M keeps the acquired
 * lines. W puts each back where it was acquired, and gives every other (frame, ky) `share` times
 * the mean of the lines acquired at that ky, weighted by d^-falloff, d being the distance in frames
 * round the beat. So x + residual(x) with no share agrees with the data, and with x NULL and a
 * share of 1 this is view sharing.
 * The node's inputs are index, maps, lines, x. With `transposed` there are no lines, and
 * out = -S' F' M' W' F S x, the gradient.
 * A back end may take it in two halves. TC_OP_MISFIT, of the same inputs, is lines - M F S x, or
 * -W' F S x if transposed. It is cut into strips of columns: {strips coils, lines, TC_FFT_LANES,
 * 2}. TC_OP_SPREAD(index, maps, misfit) is S' F' W of that. */
TcNode *tc_residual(const TcEncoding *encoding, TcNode *x, float share, float falloff);
