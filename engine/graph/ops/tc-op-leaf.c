#include "graph/ops/tc-op.h"

static gboolean infer(TcNode *node) {
  node->shape = node->params.shape;
  return tc_node_is(node, TC_FULL);
}

const TcOpClass tc_op_input = {.name = "input", .infer = infer};
const TcOpClass tc_op_weight = {.name = "weight", .infer = infer};

static TcNode *add_leaf(TcGraph *graph, TcOp op, TcShape shape) {
  TcNode *node = tc_graph_try_add(graph, op, NULL, 0, &(TcParams){.shape = shape}, NULL);
  g_assert(node);
  return node;
}

TcNode *tc_input(TcGraph *graph, TcShape shape) {
  return add_leaf(graph, TC_OP_INPUT, shape);
}

TcNode *tc_weight(TcGraph *graph, TcShape shape) {
  return add_leaf(graph, TC_OP_WEIGHT, shape);
}
