/* A computation as a list of nodes, each a tensor and the operation that gives it. tc-ops.h defines
 * the operations and adds them to a graph; a back end (tc-backend.h) runs it.
 *
 * Tensors are [t][y][x][c], channels last. A complex number is two channels, and its gradient is
 * that of the two real numbers. */
#pragma once

#include <glib.h>

typedef struct {
  int t, y, x, c;
} TcShape;

typedef enum {
  TC_FULL, /* fp32 */
  TC_HALF, /* a network's features: the back end may keep them in 16 bits */
} TcPrecision;

typedef enum {
  TC_OP_INPUT,
  TC_OP_WEIGHT,
  TC_OP_CONV,
  TC_OP_CONV_KERNEL_GRADIENT,
  TC_OP_MIX,
  TC_OP_MAP,
  TC_OP_REDUCE,
  TC_OP_SOFTMAX,
  TC_OP_GATE,
  TC_OP_SCAN,
  TC_OP_SCAN_GRADIENT,
  TC_OP_WARP,
  TC_OP_WARP_IMAGE_GRADIENT,
  TC_OP_WARP_FIELD_GRADIENT,
  TC_OP_RESIZE,
  TC_OP_RESIDUAL,
  TC_OP_MISFIT,
  TC_OP_SPREAD,
  TC_N_OPS,
} TcOp;

/* The settings of a node. Each operation reads a few, and the rest are zero. Model files store
 * them by name, so the values of the enumerations that they hold never change. */
typedef struct {
  int precision; /* TcPrecision of the result */
  int relu, transposed;
  int function; /* TcFunction */
  int axis;     /* TcAxis */
  int mean;
  int size;
  int trim_y, trim_x;
  int constant;
  float scale, offset;
  float share, falloff;
  TcShape shape; /* of leaves, and of gradient nodes whose inputs do not imply it; never stored */
} TcParams;

/* One input's part in a mix; see tc_mix(). */
typedef struct {
  float scale;
  int from, to, channels;
  int dt, dy, dx;
  int layout; /* TcLayout */
} TcTerm;

typedef struct TcGraph TcGraph;
typedef struct TcNode TcNode;

struct TcNode {
  TcGraph *graph;
  int id; /* its place in the graph, after all its inputs */
  TcOp op;
  TcShape shape;
  TcParams params;
  int n_inputs;
  TcNode **inputs; /* NULL where an optional input is absent */
  TcTerm *terms;   /* of a mix, one for each input */
};

struct TcGraph {
  GPtrArray *nodes;
  GHashTable *names; /* name -> TcNode */
};

TcGraph *tc_graph_new(void);
void tc_graph_free(TcGraph *graph);

/* The graph owns the node. NULL if the inputs and settings do not fit the operation. */
TcNode *tc_graph_try_add(TcGraph *graph, TcOp op, TcNode *const *inputs, int n_inputs,
                         const TcParams *params, const TcTerm *terms);

/* Gives `node` a name, or one more, and returns it. */
TcNode *tc_node_name(TcNode *node, const char *format, ...) G_GNUC_PRINTF(2, 3);

#define TC_NOT_READ (-1)
#define TC_READ_FOR_EVER G_MAXINT

/* By node id: the id of the last node to read it on the way to `outputs`, which are read for ever.
 */
int *tc_graph_find_last_readers(const TcGraph *graph, TcNode *const *outputs, int n_outputs);

const char *tc_op_name(TcOp op);

static inline gboolean tc_node_is_leaf(const TcNode *node) {
  return node->op == TC_OP_INPUT || node->op == TC_OP_WEIGHT;
}

static inline gsize tc_shape_count(TcShape shape) {
  return (gsize)shape.t * shape.y * shape.x * shape.c;
}

/* Where a TC_HALF element takes `half_bytes`. */
static inline gsize tc_node_bytes(const TcNode *node, gsize half_bytes) {
  return tc_shape_count(node->shape) *
         (node->params.precision == TC_HALF ? half_bytes : sizeof(float));
}

static inline gboolean tc_shape_equal(TcShape a, TcShape b) {
  return a.t == b.t && a.y == b.y && a.x == b.x && a.c == b.c;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcGraph, tc_graph_free)
