#include "graph/ops/tc-op.h"

static gboolean infer(TcNode *node) {
  node->shape = node->inputs[0]->shape;
  if (node->params.axis == TC_FRAMES)
    node->shape.t = 1;
  else if (node->params.axis == TC_PIXELS)
    node->shape.y = node->shape.x = 1;
  else if (node->params.axis == TC_CHANNELS)
    node->shape.c = 1;
  else
    return FALSE;
  return tc_node_is(node, TC_FULL);
}

static void derive(TcTape *tape, TcNode *node, TcNode *gradient) {
  TcNode *x = node->inputs[0];
  float scale =
      node->params.mean ? (float)tc_shape_count(node->shape) / tc_shape_count(x->shape) : 1;
  if (node->params.axis == TC_FRAMES) { /* a mix repeats a frame by itself */
    tc_tape_add_part(tape, x, tc_part(gradient, scale, 0, TC_PLAIN));
    return;
  }
  TcParams repeat = {
      .precision = x->params.precision, .function = TC_AFFINE, .scale = scale, .shape = x->shape};
  tc_tape_add(tape, x, tc_apply(TC_OP_MAP, repeat, gradient, NULL));
}

const TcOpClass tc_op_reduce = {.name = "reduce", .n_inputs = 1, .infer = infer, .derive = derive};

static TcNode *reduce(TcNode *x, int axes, gboolean mean) {
  static const TcAxis order[] = {TC_PIXELS, TC_CHANNELS, TC_FRAMES}; /* most shrinking first */
  for (gsize i = 0; i < G_N_ELEMENTS(order); i++)
    if (axes & order[i])
      x = tc_apply(TC_OP_REDUCE, ((TcParams){.axis = order[i], .mean = mean}), x);
  return x;
}

TcNode *tc_sum(TcNode *x, int axes) {
  return reduce(x, axes, FALSE);
}

TcNode *tc_mean(TcNode *x, int axes) {
  return reduce(x, axes, TRUE);
}
