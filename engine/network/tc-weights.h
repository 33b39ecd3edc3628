/* A model's weights: named tensors, side by side in one array. A name starts with that of its
 * network and a full stop. */
#pragma once

#include "graph/tc-graph.h"

typedef struct {
  char *name;
  TcShape shape;
  gsize offset;
} TcWeight;

typedef struct TcWeights {
  GPtrArray *tensors; /* of TcWeight */
  GHashTable *by_name;
  GArray *values; /* of float */
} TcWeights;

TcWeights *tc_weights_new(void);
void tc_weights_free(TcWeights *weights);

/* Appends a tensor of zeros. */
const TcWeight *tc_weights_add(TcWeights *weights, const char *name, TcShape shape);

const TcWeight *tc_weights_find(const TcWeights *weights, const char *name);

/* Valid until the next tensor is added. */
float *tc_weights_values(const TcWeights *weights, const TcWeight *weight);

gboolean tc_weight_is_of(const TcWeight *weight, const char *network);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcWeights, tc_weights_free)

/* The name of a kernel that one pass has to itself is that of its layer, this, and the pass. */
#define TC_OWN_KERNEL ".kernel"

/* Copies the weights of a network from `parent`, where it has one of the same name and shape, or
 * the kernel that its passes shared. Gives how many it copied. */
int tc_weights_inherit(TcWeights *weights, const TcWeights *parent, const char *network);
