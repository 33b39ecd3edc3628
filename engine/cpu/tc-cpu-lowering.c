#include "cpu/tc-cpu-lowering.h"

#include <string.h>

static gboolean is_remade(const TcLowering *lowering, const TcNode *node) {
  return node->op == TC_OP_RESIZE && !node->params.transposed &&
         node->inputs[0]->op != TC_OP_RESIZE && tc_node_bytes(node, 4) >= lowering->large_bytes;
}

static TcNode *add(const TcLowering *lowering, TcOp op, const TcNode *node) {
  g_autofree TcNode **inputs = g_new0(TcNode *, node->n_inputs);
  for (int i = 0; i < node->n_inputs; i++) {
    const TcNode *input = node->inputs[i];
    if (input && !(inputs[i] = lowering->nodes[input->id]))
      inputs[i] = add(lowering, input->op, input);
  }
  return tc_graph_try_add(lowering->graph, op, inputs, node->n_inputs, &node->params, node->terms);
}

static gboolean share_a_misfit(const TcNode *a, const TcNode *b) {
  return !a->params.transposed && !b->params.transposed &&
         memcmp(a->inputs, b->inputs, sizeof *a->inputs * a->n_inputs) == 0;
}

/* Residuals that follow one another and read none of each other. All their first halves come before
 * any second half. */
static gboolean add_residuals(const TcLowering *lowering, TcNode *const *nodes, int count) {
  g_autofree TcNode **misfits = g_new(TcNode *, count);
  for (int i = 0; i < count; i++) {
    gboolean shared = i > 0 && share_a_misfit(nodes[i - 1], nodes[i]);
    if (!(misfits[i] = shared ? misfits[i - 1] : add(lowering, TC_OP_MISFIT, nodes[i])))
      return FALSE;
  }
  for (int i = 0; i < count; i++) {
    TcNode *inputs[] = {misfits[i]->inputs[0], misfits[i]->inputs[1], misfits[i]};
    TcParams params = nodes[i]->params.transposed ? (TcParams){0} : nodes[i]->params;
    lowering->nodes[nodes[i]->id] =
        tc_graph_try_add(lowering->graph, TC_OP_SPREAD, inputs, 3, &params, NULL);
  }
  return TRUE;
}

static gboolean is_ready_residual(const TcLowering *lowering, const TcNode *node) {
  for (int i = 0; i < node->n_inputs; i++)
    if (node->inputs[i] && !lowering->nodes[node->inputs[i]->id] &&
        !is_remade(lowering, node->inputs[i]))
      return FALSE;
  return node->op == TC_OP_RESIDUAL;
}

gboolean tc_lowering_init(TcLowering *lowering, TcNode *const *outputs, int n_outputs,
                          gsize large_bytes) {
  const TcGraph *graph = outputs[0]->graph;
  *lowering = (TcLowering){tc_graph_new(), g_new0(TcNode *, graph->nodes->len), large_bytes};
  g_autofree int *last_readers = tc_graph_find_last_readers(graph, outputs, n_outputs);
  g_autofree TcNode **needed = g_new(TcNode *, graph->nodes->len);
  int count = 0;
  for (guint id = 0; id < graph->nodes->len; id++)
    if (last_readers[id] == TC_READ_FOR_EVER ||
        (last_readers[id] != TC_NOT_READ && !is_remade(lowering, graph->nodes->pdata[id])))
      needed[count++] = graph->nodes->pdata[id];
  for (int first = 0, end; first < count; first = end) {
    for (end = first; end < count && is_ready_residual(lowering, needed[end]);)
      end++;
    if (end == first)
      lowering->nodes[needed[first]->id] = add(lowering, needed[first]->op, needed[end++]);
    else if (!add_residuals(lowering, needed + first, end - first))
      return FALSE;
  }
  return TRUE;
}

void tc_lowering_clear(TcLowering *lowering) {
  tc_graph_free(lowering->graph);
  g_free(lowering->nodes);
}
