#include "graph/ops/tc-op.h"

static gboolean infer(TcNode *node) {
  node->shape = node->inputs[0]->shape;
  return tc_node_is(node, TC_FULL) && tc_node_is(node->inputs[0], TC_FULL);
}

/* p (g - sum(p g)) */
static void derive(TcTape *tape, TcNode *node, TcNode *gradient) {
  TcNode *expected = tc_sum(tc_times(gradient, node), TC_CHANNELS);
  tc_tape_add(tape, node->inputs[0], tc_times(node, tc_map(TC_PLUS, expected, -1, 0, gradient)));
}

const TcOpClass tc_op_softmax = {
    .name = "softmax", .n_inputs = 1, .infer = infer, .derive = derive};

TcNode *tc_softmax(TcNode *x) {
  return tc_apply(TC_OP_SOFTMAX, (TcParams){0}, x);
}
