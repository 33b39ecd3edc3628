#include "graph/ops/tc-op.h"

static gboolean infer(TcNode *node) {
  const TcNode *x = node->inputs[0], *bias = node->inputs[2], *addend = node->inputs[3];
  TcShape kernel = node->inputs[1]->shape;
  gboolean transposed = node->params.transposed;
  node->shape = x->shape;
  node->shape.c = transposed ? kernel.x : kernel.c;
  return tc_node_is(x, TC_HALF) && node->inputs[1]->op == TC_OP_WEIGHT && kernel.t == kernel.y &&
         (kernel.t == 1 || kernel.t == 3) && x->shape.c == (transposed ? kernel.c : kernel.x) &&
         (!bias || (tc_node_is(bias, TC_FULL) &&
                    tc_shape_equal(bias->shape, (TcShape){1, 1, 1, node->shape.c}))) &&
         (!addend || (tc_node_is(addend, node->params.precision) &&
                      tc_shape_equal(addend->shape, node->shape)));
}

static void derive(TcTape *tape, TcNode *node, TcNode *gradient) {
  TcNode *x = node->inputs[0], *kernel = node->inputs[1];
  if (node->params.relu)
    gradient = tc_map(TC_RELU_SLOPE, gradient, 1, 0, node);
  for (int i = 2; i < 4; i++) /* the bias and the addend */
    if (tc_tape_wants(tape, node->inputs[i]))
      tc_tape_add(tape, node->inputs[i], gradient);

  gboolean transposed = node->params.transposed;
  gradient = tc_cast(gradient, TC_HALF);
  if (tc_tape_wants(tape, kernel))
    tc_tape_add(tape, kernel,
                tc_apply(TC_OP_CONV_KERNEL_GRADIENT, (TcParams){.size = kernel->shape.t},
                         transposed ? gradient : x, transposed ? x : gradient));
  if (tc_tape_wants(tape, x))
    tc_tape_add(tape, x,
                tc_conv(gradient, kernel, NULL, NULL,
                        (TcParams){.precision = TC_HALF, .transposed = !transposed}));
}

const TcOpClass tc_op_conv = {
    .name = "conv", .n_inputs = 4, .optional = 1 << 2 | 1 << 3, .infer = infer, .derive = derive};

static gboolean infer_kernel_gradient(TcNode *node) {
  int size = node->params.size;
  node->shape = (TcShape){size, size, node->inputs[0]->shape.c, node->inputs[1]->shape.c};
  return TRUE;
}

const TcOpClass tc_op_conv_kernel_gradient = {
    .name = "conv_kernel_gradient", .n_inputs = 2, .infer = infer_kernel_gradient};

TcNode *tc_conv(TcNode *x, TcNode *kernel, TcNode *bias, TcNode *addend, TcParams params) {
  return tc_apply(TC_OP_CONV, params, x, kernel, bias, addend);
}
