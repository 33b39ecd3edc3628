#include "graph/ops/tc-op.h"

static gboolean infer(TcNode *node) {
  const TcNode *x = node->inputs[0];
  int size = node->params.size;
  node->shape = x->shape;
  node->shape.c /= 2;
  return tc_node_is(node, TC_HALF) && tc_node_is(x, TC_HALF) && x->shape.c % 4 == 0 &&
         (size == 0 || (size > 0 && x->shape.t % size == 0));
}

static void derive(TcTape *tape, TcNode *node, TcNode *gradient) {
  TcNode *x = node->inputs[0];
  tc_tape_add(tape, x, tc_apply(TC_OP_SCAN_GRADIENT, node->params, x, gradient));
}

const TcOpClass tc_op_scan = {.name = "scan", .n_inputs = 1, .infer = infer, .derive = derive};

static gboolean infer_gradient(TcNode *node) {
  node->shape = node->inputs[0]->shape;
  return TRUE;
}

const TcOpClass tc_op_scan_gradient = {
    .name = "scan_gradient", .n_inputs = 2, .infer = infer_gradient};

TcNode *tc_scan(TcNode *x, int size) {
  return tc_apply(TC_OP_SCAN, ((TcParams){.precision = TC_HALF, .size = size}), x);
}
