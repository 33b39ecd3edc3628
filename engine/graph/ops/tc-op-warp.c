#include "graph/ops/tc-op.h"

static gboolean infer(TcNode *node) {
  TcShape image = node->inputs[0]->shape, field = node->inputs[1]->shape;
  node->shape = (TcShape){MAX(image.t, field.t), field.y, field.x, image.c};
  return tc_node_is(node, TC_FULL) && tc_node_is(node->inputs[0], TC_FULL) &&
         tc_node_is(node->inputs[1], TC_FULL) && field.c == 2 &&
         (image.t == field.t || image.t == 1 || field.t == 1);
}

static void derive(TcTape *tape, TcNode *node, TcNode *gradient) {
  TcNode *image = node->inputs[0], *field = node->inputs[1];
  if (tc_tape_wants(tape, image))
    tc_tape_add(tape, image,
                tc_apply(TC_OP_WARP_IMAGE_GRADIENT, node->params, image, field, gradient));
  if (tc_tape_wants(tape, field))
    tc_tape_add(tape, field,
                tc_apply(TC_OP_WARP_FIELD_GRADIENT, node->params, image, field, gradient));
}

const TcOpClass tc_op_warp = {.name = "warp", .n_inputs = 2, .infer = infer, .derive = derive};

static gboolean infer_gradient(TcNode *node) {
  node->shape = node->inputs[node->op == TC_OP_WARP_FIELD_GRADIENT]->shape;
  node->shape.t = node->inputs[2]->shape.t;
  return TRUE;
}

const TcOpClass tc_op_warp_image_gradient = {
    .name = "warp_image_gradient", .n_inputs = 3, .infer = infer_gradient};
const TcOpClass tc_op_warp_field_gradient = {
    .name = "warp_field_gradient", .n_inputs = 3, .infer = infer_gradient};

TcNode *tc_warp(TcNode *image, TcNode *field) {
  return tc_apply(TC_OP_WARP, (TcParams){0}, image, field);
}
