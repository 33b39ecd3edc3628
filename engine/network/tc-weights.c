#include "network/tc-weights.h"

#include <string.h>

static void free_weight(gpointer weight) {
  g_free(((TcWeight *)weight)->name);
  g_free(weight);
}

TcWeights *tc_weights_new(void) {
  TcWeights *weights = g_new(TcWeights, 1);
  weights->tensors = g_ptr_array_new_with_free_func(free_weight);
  weights->by_name = g_hash_table_new(g_str_hash, g_str_equal);
  weights->values = g_array_new(FALSE, TRUE, sizeof(float));
  return weights;
}

void tc_weights_free(TcWeights *weights) {
  g_hash_table_unref(weights->by_name);
  g_ptr_array_unref(weights->tensors);
  g_array_unref(weights->values);
  g_free(weights);
}

const TcWeight *tc_weights_add(TcWeights *weights, const char *name, TcShape shape) {
  TcWeight *weight = g_new(TcWeight, 1);
  *weight = (TcWeight){g_strdup(name), shape, weights->values->len};
  g_array_set_size(weights->values, weight->offset + tc_shape_count(shape));
  g_ptr_array_add(weights->tensors, weight);
  g_hash_table_insert(weights->by_name, weight->name, weight);
  return weight;
}

const TcWeight *tc_weights_find(const TcWeights *weights, const char *name) {
  return g_hash_table_lookup(weights->by_name, name);
}

float *tc_weights_values(const TcWeights *weights, const TcWeight *weight) {
  return &g_array_index(weights->values, float, weight->offset);
}

gboolean tc_weight_is_of(const TcWeight *weight, const char *network) {
  return g_str_has_prefix(weight->name, network) && weight->name[strlen(network)] == '.';
}

static const TcWeight *find_forebear(const TcWeights *parent, const char *name) {
  const TcWeight *same = tc_weights_find(parent, name);
  const char *pass = strstr(name, TC_OWN_KERNEL);
  g_autofree char *layer = pass ? g_strndup(name, pass - name) : NULL;
  return same || !layer ? same : tc_weights_find(parent, layer);
}

int tc_weights_inherit(TcWeights *weights, const TcWeights *parent, const char *network) {
  int copied = 0;
  for (guint i = 0; i < weights->tensors->len; i++) {
    const TcWeight *weight = weights->tensors->pdata[i];
    const TcWeight *source = find_forebear(parent, weight->name);
    if (!tc_weight_is_of(weight, network) || !source ||
        !tc_shape_equal(source->shape, weight->shape))
      continue;
    memcpy(tc_weights_values(weights, weight), tc_weights_values(parent, source),
           sizeof(float) * tc_shape_count(weight->shape));
    copied++;
  }
  return copied;
}
