#include "graph/tc-gradient.h"

#include "graph/ops/tc-op.h"

/* Both by node id, for the nodes that the graph had at the start. */
struct TcTape {
  gboolean *wanted; /* the node depends on a source */
  GArray **parts;   /* the TcParts of its gradient so far */
};

gboolean tc_tape_wants(const TcTape *tape, const TcNode *node) {
  return node && tape->wanted[node->id];
}

void tc_tape_add_part(TcTape *tape, TcNode *node, TcPart part) {
  if (node->shape.t == 1 && part.node->shape.t > 1)
    part.node = tc_sum(part.node, TC_FRAMES);
  if (!tape->parts[node->id])
    tape->parts[node->id] = g_array_new(FALSE, FALSE, sizeof(TcPart));
  g_array_append_val(tape->parts[node->id], part);
}

void tc_tape_add(TcTape *tape, TcNode *node, TcNode *gradient) {
  TcShape have = gradient->shape, want = node->shape;
  int axes =
      (have.y != want.y || have.x != want.x ? TC_PIXELS : 0) | (have.c != want.c ? TC_CHANNELS : 0);
  tc_tape_add_part(tape, node, tc_part(tc_sum(gradient, axes), 1, 0, TC_PLAIN));
}

static gboolean is_unchanged(const TcPart *part, const TcNode *like) {
  const TcTerm *term = &part->term;
  return term->layout == TC_PLAIN && term->scale == 1 && term->channels == like->shape.c &&
         !term->dt && !term->dy && !term->dx && tc_shape_equal(part->node->shape, like->shape) &&
         tc_node_is(part->node, like->params.precision);
}

static TcNode *take_gradient(TcTape *tape, const TcNode *node) {
  g_autoptr(GArray) list = g_steal_pointer(&tape->parts[node->id]);
  if (!list)
    return NULL;
  const TcPart *parts = &g_array_index(list, TcPart, 0);
  if (list->len == 1 && is_unchanged(parts, node))
    return parts->node;
  return tc_mix(parts, list->len,
                (TcParams){.precision = node->params.precision, .shape = node->shape});
}

void tc_gradients(TcNode *loss, TcNode *const *sources, int n_sources, TcNode **gradients) {
  GPtrArray *nodes = loss->graph->nodes;
  g_autofree gboolean *wanted = g_new0(gboolean, nodes->len);
  g_autofree GArray **parts = g_new0(GArray *, nodes->len);
  TcTape tape = {wanted, parts};
  for (int i = 0; i < n_sources; i++)
    wanted[sources[i]->id] = TRUE;
  for (int id = 0; id <= loss->id; id++) {
    const TcNode *node = nodes->pdata[id];
    for (int i = 0; i < node->n_inputs && !node->params.constant; i++)
      wanted[id] |= tc_tape_wants(&tape, node->inputs[i]);
  }

  if (wanted[loss->id])
    tc_tape_add(&tape, loss, tc_map(TC_AFFINE, loss, 0, 1, NULL));
  for (int id = loss->id; id >= 0; id--) {
    TcNode *node = nodes->pdata[id];
    if (parts[id] && !tc_node_is_leaf(node))
      tc_op_class(node->op)->derive(&tape, node, take_gradient(&tape, node));
  }
  for (int i = 0; i < n_sources; i++)
    gradients[i] = take_gradient(&tape, sources[i]);
}
