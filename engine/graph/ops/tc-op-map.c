#include "graph/ops/tc-op.h"

static gboolean repeats_to(TcShape in, TcShape out) {
  return (in.t == out.t || in.t == 1) && (in.c == out.c || in.c == 1) &&
         ((in.y == out.y && in.x == out.x) || (in.y == 1 && in.x == 1));
}

static gboolean infer(TcNode *node) {
  int function = node->params.function;
  if (function < 0 || function >= TC_N_FUNCTIONS || (function >= TC_PLUS) != !!node->inputs[1])
    return FALSE;
  TcShape a = node->inputs[0]->shape, b = node->inputs[1] ? node->inputs[1]->shape : a;
  node->shape = node->params.shape.t
                    ? node->params.shape
                    : (TcShape){MAX(a.t, b.t), MAX(a.y, b.y), MAX(a.x, b.x), MAX(a.c, b.c)};
  return repeats_to(a, node->shape) && repeats_to(b, node->shape);
}

static TcNode *gradient_of_a(TcNode *node, TcNode *g) {
  TcNode *a = node->inputs[0], *b = node->inputs[1];
  float scale = node->params.scale;
  switch (node->params.function) {
  case TC_AFFINE:
  case TC_PLUS:
    return tc_map(TC_AFFINE, g, scale, 0, NULL);
  case TC_SQRT:
    return tc_map(TC_OVER, g, scale / 2, 0, node);
  case TC_LOG:
    return tc_map(TC_OVER, g, scale, 0, tc_map(TC_AFFINE, a, scale, node->params.offset, NULL));
  case TC_TANH:
    return tc_map(TC_TANH_SLOPE, g, scale, 0, node);
  default: /* linear in u */
    return tc_map(node->params.function, g, scale, 0, b);
  }
}

static TcNode *gradient_of_b(TcNode *node, TcNode *g) {
  TcNode *a = node->inputs[0], *b = node->inputs[1];
  const TcParams *params = &node->params;
  switch (params->function) {
  case TC_PLUS:
    return g;
  case TC_TIMES:
    return tc_map(TC_TIMES, a, params->scale, params->offset, g);
  case TC_OVER:
    return tc_map(TC_OVER, tc_times(g, node), -1, 0, b);
  case TC_TANH_SLOPE:
    return tc_map(TC_TIMES, a, -2 * params->scale, -2 * params->offset, tc_times(g, b));
  default: /* TC_RELU_SLOPE is flat in b */
    return tc_map(TC_AFFINE, g, 0, 0, NULL);
  }
}

static void derive(TcTape *tape, TcNode *node, TcNode *gradient) {
  if (tc_tape_wants(tape, node->inputs[0]))
    tc_tape_add(tape, node->inputs[0], gradient_of_a(node, gradient));
  if (tc_tape_wants(tape, node->inputs[1]))
    tc_tape_add(tape, node->inputs[1], gradient_of_b(node, gradient));
}

const TcOpClass tc_op_map = {
    .name = "map", .n_inputs = 2, .optional = 1 << 1, .infer = infer, .derive = derive};

TcNode *tc_map(TcFunction function, TcNode *a, float scale, float offset, TcNode *b) {
  TcParams params = {
      .precision = a->params.precision, .function = function, .scale = scale, .offset = offset};
  return tc_apply(TC_OP_MAP, params, a, b);
}

TcNode *tc_times(TcNode *a, TcNode *b) {
  return tc_map(TC_TIMES, a, 1, 0, b);
}
