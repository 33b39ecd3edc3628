/* What defines an operation: its name, its shape rule and its gradient rule. */
#pragma once

#include "graph/tc-ops.h"

typedef struct TcTape TcTape;

typedef struct {
  const char *name;
  int n_inputs;   /* -1 for any number */
  guint optional; /* a bit for each input that may be NULL */
  /* Sets the node's shape. FALSE if its inputs and settings do not fit: they may be from a file. */
  gboolean (*infer)(TcNode *node);
  /* Given the gradient of `node`, hands the tape the gradient of each input that it wants. */
  void (*derive)(TcTape *tape, TcNode *node, TcNode *gradient);
} TcOpClass;

extern const TcOpClass tc_op_input, tc_op_weight, tc_op_conv, tc_op_conv_kernel_gradient, tc_op_mix,
    tc_op_map, tc_op_reduce, tc_op_softmax, tc_op_gate, tc_op_scan, tc_op_scan_gradient, tc_op_warp,
    tc_op_warp_image_gradient, tc_op_warp_field_gradient, tc_op_resize, tc_op_residual,
    tc_op_misfit, tc_op_spread;

const TcOpClass *tc_op_class(TcOp op);

/* Adds a node to the graph of inputs[0]; aborts if it does not fit. */
TcNode *tc_node_add(TcOp op, TcNode *const *inputs, int n_inputs, TcParams params,
                    const TcTerm *terms);

/* tc_apply(TC_OP_WARP, params, image, field) */
#define tc_apply(op, params, ...)                                                                  \
  tc_node_add(op, (TcNode *[]){__VA_ARGS__}, G_N_ELEMENTS(((TcNode *[]){__VA_ARGS__})), params,    \
              NULL)

static inline gboolean tc_node_is(const TcNode *node, TcPrecision precision) {
  return node->params.precision == (int)precision;
}

gboolean tc_tape_wants(const TcTape *tape, const TcNode *node);

/* Adds to the gradient of `node`, first summing along the axes on which `node` was repeated. */
void tc_tape_add(TcTape *tape, TcNode *node, TcNode *gradient);

/* Adds a rearranged tensor. All parts of one gradient are summed by a single mix. */
void tc_tape_add_part(TcTape *tape, TcNode *node, TcPart part);
