#include "graph/ops/tc-op.h"

const TcOpClass *tc_op_class(TcOp op) {
  static const TcOpClass *const classes[TC_N_OPS] = {
      [TC_OP_INPUT] = &tc_op_input,
      [TC_OP_WEIGHT] = &tc_op_weight,
      [TC_OP_CONV] = &tc_op_conv,
      [TC_OP_CONV_KERNEL_GRADIENT] = &tc_op_conv_kernel_gradient,
      [TC_OP_MIX] = &tc_op_mix,
      [TC_OP_MAP] = &tc_op_map,
      [TC_OP_REDUCE] = &tc_op_reduce,
      [TC_OP_SOFTMAX] = &tc_op_softmax,
      [TC_OP_GATE] = &tc_op_gate,
      [TC_OP_SCAN] = &tc_op_scan,
      [TC_OP_SCAN_GRADIENT] = &tc_op_scan_gradient,
      [TC_OP_WARP] = &tc_op_warp,
      [TC_OP_WARP_IMAGE_GRADIENT] = &tc_op_warp_image_gradient,
      [TC_OP_WARP_FIELD_GRADIENT] = &tc_op_warp_field_gradient,
      [TC_OP_RESIZE] = &tc_op_resize,
      [TC_OP_RESIDUAL] = &tc_op_residual,
      [TC_OP_MISFIT] = &tc_op_misfit,
      [TC_OP_SPREAD] = &tc_op_spread,
  };
  return classes[op];
}

const char *tc_op_name(TcOp op) {
  return tc_op_class(op)->name;
}

static void free_node(gpointer data) {
  TcNode *node = data;
  g_free(node->inputs);
  g_free(node->terms);
  g_free(node);
}

TcGraph *tc_graph_new(void) {
  TcGraph *graph = g_new(TcGraph, 1);
  graph->nodes = g_ptr_array_new_with_free_func(free_node);
  graph->names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  return graph;
}

void tc_graph_free(TcGraph *graph) {
  g_ptr_array_unref(graph->nodes);
  g_hash_table_unref(graph->names);
  g_free(graph);
}

static gboolean has_its_inputs(const TcOpClass *class, TcNode *const *inputs, int n_inputs) {
  if (class->n_inputs >= 0 ? n_inputs != class->n_inputs : n_inputs < 1)
    return FALSE;
  for (int i = 0; i < n_inputs; i++)
    if (!inputs[i] && (i >= class->n_inputs || !(class->optional >> i & 1)))
      return FALSE;
  return TRUE;
}

/* Kernels index a tensor with int. */
static gboolean is_sound(TcShape shape) {
  return shape.t > 0 && shape.y > 0 && shape.x > 0 && shape.c > 0 &&
         (double)shape.t * shape.y * shape.x * shape.c <= G_MAXINT;
}

TcNode *tc_graph_try_add(TcGraph *graph, TcOp op, TcNode *const *inputs, int n_inputs,
                         const TcParams *params, const TcTerm *terms) {
  const TcOpClass *class = tc_op_class(op);
  if (!has_its_inputs(class, inputs, n_inputs) || (op == TC_OP_MIX) != (terms != NULL) ||
      (params->precision != TC_FULL && params->precision != TC_HALF))
    return NULL;
  TcNode *node = g_new(TcNode, 1);
  *node = (TcNode){
      .graph = graph,
      .id = graph->nodes->len,
      .op = op,
      .params = *params,
      .n_inputs = n_inputs,
      .inputs = g_memdup2(inputs, sizeof *inputs * n_inputs),
      .terms = g_memdup2(terms, sizeof *terms * n_inputs),
  };
  if (!class->infer(node) || !is_sound(node->shape)) {
    free_node(node);
    return NULL;
  }
  g_ptr_array_add(graph->nodes, node);
  return node;
}

TcNode *tc_node_add(TcOp op, TcNode *const *inputs, int n_inputs, TcParams params,
                    const TcTerm *terms) {
  TcNode *node = tc_graph_try_add(inputs[0]->graph, op, inputs, n_inputs, &params, terms);
  if (!node)
    g_error("The inputs do not fit the operation %s", tc_op_name(op));
  return node;
}

TcNode *tc_node_name(TcNode *node, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_hash_table_insert(node->graph->names, g_strdup_vprintf(format, arguments), node);
  va_end(arguments);
  return node;
}

int *tc_graph_find_last_readers(const TcGraph *graph, TcNode *const *outputs, int n_outputs) {
  int *last = g_new(int, graph->nodes->len);
  for (guint id = 0; id < graph->nodes->len; id++)
    last[id] = TC_NOT_READ;
  for (int i = 0; i < n_outputs; i++)
    last[outputs[i]->id] = TC_READ_FOR_EVER;
  for (int id = (int)graph->nodes->len - 1; id >= 0; id--) {
    const TcNode *node = graph->nodes->pdata[id];
    for (int i = 0; i < node->n_inputs && last[id] != TC_NOT_READ; i++)
      if (node->inputs[i])
        last[node->inputs[i]->id] = MAX(last[node->inputs[i]->id], id);
  }
  return last;
}
