/* The layers that the networks are made of. A weight is made, with its starting values, the first
 * time that a layer of its name is built, and shared after that. */
#pragma once

#include "graph/tc-ops.h"
#include "network/tc-weights.h"

#define TC_MAX_LEVELS 6

/* The channels at each level of a U-Net, each level half as fine as the one before. */
typedef struct {
  int levels;
  int widths[TC_MAX_LEVELS];
} TcWidths;

/* One use of a network. Each `pass` has its own biases, and if `untied` its own kernels too. */
typedef struct {
  TcWeights *weights;
  guint32 seed;
  const char *network;
  int pass;
  gboolean untied;
} TcLayers;

/* The first layer: relu(conv(x) + conv(memory)), where `memory` may be NULL. */
TcNode *tc_layers_stem(const TcLayers *layers, TcNode *x, int size, int width, TcNode *memory);

/* Residual blocks down and up, round a recurrent unit over frames if `recurrent`. `x` has the
 * channels of the first level, and so has the result. */
TcNode *tc_layers_unet(const TcLayers *layers, TcNode *x, const TcWidths *widths,
                       gboolean recurrent);

/* The two halves of that, so that several decoders can share an encoder. A decoder stops at level
 * `last`. */
typedef struct {
  int deepest;
  TcNode *levels[TC_MAX_LEVELS];
} TcFeatures;

TcFeatures tc_layers_encode(const TcLayers *layers, TcNode *x, const TcWidths *widths,
                            gboolean recurrent);
TcNode *tc_layers_decode(const TcLayers *layers, const TcFeatures *features, int last);

/* The last layer, which starts by giving `start` at every pixel, or zeros if that is NULL. */
TcNode *tc_layers_head(const TcLayers *layers, TcNode *x, int channels, const float *start,
                       TcPrecision precision);
