#include "graph/ops/tc-op.h"

static gboolean infer(TcNode *node) {
  const TcNode *gates = node->inputs[0], *values = node->inputs[1];
  node->shape = gates->shape;
  node->shape.c = node->params.size;
  return tc_node_is(node, TC_FULL) && tc_node_is(gates, TC_HALF) && tc_node_is(values, TC_HALF) &&
         tc_shape_equal(gates->shape, values->shape) && node->params.size > 0 &&
         gates->shape.c % node->params.size == 0;
}

static void derive(TcTape *tape, TcNode *node, TcNode *gradient) {
  TcNode *gates = node->inputs[0], *values = node->inputs[1];
  int size = node->params.size, groups = gates->shape.c / size;
  g_autofree TcPart *copies = g_new(TcPart, groups);
  for (int group = 0; group < groups; group++)
    copies[group] = tc_part(gradient, 1, group * size, TC_PLAIN);
  TcNode *repeated = tc_mix(copies, groups, (TcParams){.precision = TC_HALF});
  TcNode *opening = tc_map(TC_TANH, gates, 1, 0, NULL);
  if (tc_tape_wants(tape, gates))
    tc_tape_add(tape, gates, tc_map(TC_TANH_SLOPE, tc_times(repeated, values), 1, 0, opening));
  if (tc_tape_wants(tape, values))
    tc_tape_add(tape, values, tc_times(repeated, opening));
}

const TcOpClass tc_op_gate = {.name = "gate", .n_inputs = 2, .infer = infer, .derive = derive};

TcNode *tc_gate(TcNode *gates, TcNode *values, int size) {
  return tc_apply(TC_OP_GATE, (TcParams){.size = size}, gates, values);
}
