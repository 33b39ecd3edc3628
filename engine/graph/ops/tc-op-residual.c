#include "graph/ops/tc-op.h"

#include "base/tc-fft.h"

static gboolean infer(TcNode *node) {
  TcShape index = node->inputs[0]->shape, maps = node->inputs[1]->shape;
  const TcNode *lines = node->inputs[2], *x = node->inputs[3];
  node->shape = (TcShape){index.t, maps.y, maps.x, 2};
  for (int i = 0; i < node->n_inputs; i++)
    if (node->inputs[i] && !tc_node_is(node->inputs[i], TC_FULL))
      return FALSE;
  return tc_node_is(node, TC_FULL) && index.x == 1 && index.c == 1 && index.y <= maps.y &&
         maps.c == 2 && (node->params.transposed ? x && !lines : lines != NULL) &&
         (!x || tc_shape_equal(x->shape, node->shape)) &&
         (!lines || tc_shape_equal(lines->shape, (TcShape){maps.t, lines->shape.y, maps.x, 2}));
}

static void derive(TcTape *tape, TcNode *node, TcNode *gradient) {
  TcParams adjoint = node->params;
  adjoint.transposed = TRUE;
  if (tc_tape_wants(tape, node->inputs[3]))
    tc_tape_add(
        tape, node->inputs[3],
        tc_apply(TC_OP_RESIDUAL, adjoint, node->inputs[0], node->inputs[1], NULL, gradient));
}

const TcOpClass tc_op_residual = {.name = "residual",
                                  .n_inputs = 4,
                                  .optional = 1 << 2 | 1 << 3,
                                  .infer = infer,
                                  .derive = derive};

static gboolean infer_misfit(TcNode *node) {
  TcShape index = node->inputs[0]->shape, maps = node->inputs[1]->shape;
  int strips = (maps.x + TC_FFT_LANES - 1) / TC_FFT_LANES;
  int lines = node->inputs[2] ? node->inputs[2]->shape.y : index.t * index.y;
  node->shape = (TcShape){strips * maps.t, lines, TC_FFT_LANES, 2};
  return TRUE;
}

static gboolean infer_spread(TcNode *node) {
  TcShape maps = node->inputs[1]->shape;
  node->shape = (TcShape){node->inputs[0]->shape.t, maps.y, maps.x, 2};
  return TRUE;
}

const TcOpClass tc_op_misfit = {
    .name = "misfit", .n_inputs = 4, .optional = 1 << 2 | 1 << 3, .infer = infer_misfit};
const TcOpClass tc_op_spread = {.name = "spread", .n_inputs = 3, .infer = infer_spread};

TcNode *tc_residual(const TcEncoding *encoding, TcNode *x, float share, float falloff) {
  return tc_apply(TC_OP_RESIDUAL, ((TcParams){.share = share, .falloff = falloff}), encoding->index,
                  encoding->maps, encoding->lines, x);
}
