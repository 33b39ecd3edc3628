#include "graph/ops/tc-op.h"

enum {
  LARGEST_FACTOR = 16
};

static gboolean infer(TcNode *node) {
  TcShape in = node->inputs[0]->shape;
  int factor = node->params.size;
  if (factor < 2 || factor > LARGEST_FACTOR || factor % 2 || !tc_node_is(node, TC_FULL) ||
      !tc_node_is(node->inputs[0], TC_FULL))
    return FALSE;
  if (node->params.transposed) {
    node->shape = (TcShape){in.t, in.y / factor, in.x / factor, in.c};
    return in.y % factor == 0 && in.x % factor == 0;
  }
  if (MAX(in.y, in.x) > G_MAXINT / factor)
    return FALSE;
  node->shape = (TcShape){in.t, in.y * factor, in.x * factor, in.c};
  return TRUE;
}

static void derive(TcTape *tape, TcNode *node, TcNode *gradient) {
  TcParams adjoint = node->params;
  adjoint.transposed = !adjoint.transposed;
  tc_tape_add(tape, node->inputs[0], tc_apply(TC_OP_RESIZE, adjoint, gradient));
}

const TcOpClass tc_op_resize = {.name = "resize", .n_inputs = 1, .infer = infer, .derive = derive};

TcNode *tc_enlarge(TcNode *x, int factor, float scale) {
  return tc_apply(TC_OP_RESIZE, ((TcParams){.size = factor, .scale = scale}), x);
}

TcNode *tc_shrink(TcNode *x, int factor, float scale) {
  TcParams params = {.size = factor, .scale = scale / (factor * factor), .transposed = TRUE};
  return tc_apply(TC_OP_RESIZE, params, x);
}
