#include "network/tc-layers.h"

#include "base/tc-random.h"

#include <math.h>
#include <string.h>

/* Of a kernel's starting values, in units of 1 / sqrt(inputs). Branches of a sum start small, so
 * that deep networks train without normalisation. */
#define KEEPS_SIZE G_SQRT2
#define SMALL 0.4

typedef struct {
  int size, channels;
  double gain;
  const float *bias; /* starting values, or NULL for zeros */
  TcNode *addend;
  TcParams params;
} Layer;

static TcNode *find_weight(const TcLayers *layers, TcGraph *graph, const char *name, TcShape shape,
                           double deviation, const float *start) {
  TcNode *node = g_hash_table_lookup(graph->names, name);
  if (node)
    return node;
  float *values = tc_weights_values(layers->weights, tc_weights_add(layers->weights, name, shape));
  g_autoptr(GRand) random =
      g_rand_new_with_seed_array((guint32[]){layers->seed, g_str_hash(name)}, 2);
  for (gsize i = 0; i < tc_shape_count(shape); i++)
    values[i] = start ? start[i] : deviation * tc_random_normal(random);
  return tc_node_name(tc_weight(graph, shape), "%s", name);
}

static TcNode *apply(const TcLayers *layers, const char *name, int level, TcNode *x, Layer layer) {
  g_autofree char *shared = g_strdup_printf("%s.%s%d", layers->network, name, level);
  g_autofree char *own = g_strdup_printf("%s" TC_OWN_KERNEL "%d", shared, layers->pass);
  g_autofree char *bias = g_strdup_printf("%s.bias%d", shared, layers->pass);
  const char *kernel = layers->untied ? own : shared;
  TcShape shape = {layer.size, layer.size, x->shape.c, layer.channels};
  double deviation = layer.gain / sqrt(shape.t * shape.y * shape.x);
  TcNode *kernel_node = find_weight(layers, x->graph, kernel, shape, deviation, NULL);
  TcNode *bias_node =
      find_weight(layers, x->graph, bias, (TcShape){1, 1, 1, layer.channels}, 0, layer.bias);
  return tc_conv(x, kernel_node, bias_node, layer.addend, layer.params);
}

static const TcParams linear = {.precision = TC_HALF};
static const TcParams rectified = {.precision = TC_HALF, .relu = TRUE};

TcNode *tc_layers_stem(const TcLayers *layers, TcNode *x, int size, int width, TcNode *memory) {
  if (memory)
    memory = apply(layers, "memory", 0, memory, (Layer){1, width, SMALL, .params = linear});
  return apply(layers, "stem", 0, x,
               (Layer){size, width, KEEPS_SIZE, .addend = memory, .params = rectified});
}

static TcNode *block(const TcLayers *layers, const char *first, const char *second, int level,
                     TcNode *x) {
  int width = x->shape.c;
  TcNode *inner =
      apply(layers, first, level, x, (Layer){3, width, KEEPS_SIZE, .params = rectified});
  return apply(layers, second, level, inner,
               (Layer){3, width, SMALL, .addend = x, .params = rectified});
}

static TcNode *recur(const TcLayers *layers, TcNode *x) {
  int width = x->shape.c;
  TcNode *state = tc_scan(apply(layers, "gates", 0, x, (Layer){1, width, 1, .params = linear}), 0);
  return apply(layers, "recall", 0, state,
               (Layer){1, width, SMALL, .addend = x, .params = rectified});
}

TcFeatures tc_layers_encode(const TcLayers *layers, TcNode *x, const TcWidths *widths,
                            gboolean recurrent) {
  TcFeatures features = {.deepest = widths->levels - 1};
  for (int level = 0; level < features.deepest; level++) {
    features.levels[level] = block(layers, "encode_a", "encode_b", level, x);
    TcPart coarse = tc_part(features.levels[level], 1, 0, TC_TO_DEPTH);
    x = apply(layers, "down", level, tc_mix(&coarse, 1, linear),
              (Layer){1, widths->widths[level + 1], KEEPS_SIZE, .params = rectified});
  }
  features.levels[features.deepest] =
      block(layers, "encode_a", "encode_b", features.deepest, recurrent ? recur(layers, x) : x);
  return features;
}

TcNode *tc_layers_decode(const TcLayers *layers, const TcFeatures *features, int last) {
  TcNode *x = features->levels[features->deepest];
  for (int level = features->deepest - 1; level >= last; level--) {
    TcNode *skip = features->levels[level];
    x = apply(layers, "up", level, x, (Layer){1, 4 * skip->shape.c, SMALL, .params = linear});
    TcPart sum[] = {tc_part(skip, 1, 0, TC_PLAIN), tc_part(x, 1, 0, TC_TO_SPACE)};
    x = block(layers, "decode_a", "decode_b", level, tc_mix(sum, 2, linear));
  }
  return x;
}

TcNode *tc_layers_unet(const TcLayers *layers, TcNode *x, const TcWidths *widths,
                       gboolean recurrent) {
  TcFeatures features = tc_layers_encode(layers, x, widths, recurrent);
  return tc_layers_decode(layers, &features, 0);
}

TcNode *tc_layers_head(const TcLayers *layers, TcNode *x, int channels, const float *start,
                       TcPrecision precision) {
  return apply(layers, "head", 0, x, (Layer){1, channels, 0, start, .params.precision = precision});
}
