#include "graph/ops/tc-op.h"

/* Of the numbers in a term, so that no sum of them overflows. */
enum {
  LIMIT = 1 << 16
};

static gboolean within(int value, int low) {
  return value >= low && value <= LIMIT;
}

static gboolean term_fits(const TcTerm *term, TcShape in) {
  if (!within(term->from, 0) || !within(term->to, 0) || !within(term->channels, 1) ||
      !within(term->dt, -LIMIT) || !within(term->dy, -LIMIT) || !within(term->dx, -LIMIT))
    return FALSE;
  if (term->layout == TC_PLAIN)
    return term->from + term->channels <= in.c;
  return (term->layout == TC_TO_DEPTH || term->layout == TC_TO_SPACE) && !term->dy && !term->dx &&
         term->from + term->channels * (term->layout == TC_TO_SPACE ? 4 : 1) <= in.c;
}

static int side_after(int side, TcLayout layout) {
  return layout == TC_TO_DEPTH ? (side + 1) / 2 : layout == TC_TO_SPACE ? 2 * side : side;
}

static gboolean infer(TcNode *node) {
  const TcParams *params = &node->params;
  if (!within(params->trim_y, 0) || !within(params->trim_x, 0))
    return FALSE;
  TcShape first = node->inputs[0]->shape;
  TcShape shape = {.y = side_after(first.y, node->terms[0].layout) - params->trim_y,
                   .x = side_after(first.x, node->terms[0].layout) - params->trim_x};
  for (int i = 0; i < node->n_inputs; i++) {
    const TcTerm *term = &node->terms[i];
    if (!term_fits(term, node->inputs[i]->shape))
      return FALSE;
    shape.t = MAX(shape.t, node->inputs[i]->shape.t);
    shape.c = MAX(shape.c, term->to + term->channels * (term->layout == TC_TO_DEPTH ? 4 : 1));
  }
  node->shape = params->shape.t ? params->shape : shape;
  for (int i = 0; i < node->n_inputs; i++)
    if (node->inputs[i]->shape.t != 1 && node->inputs[i]->shape.t != node->shape.t)
      return FALSE;
  return TRUE;
}

static void derive(TcTape *tape, TcNode *node, TcNode *gradient) {
  static const TcLayout reverse[] = {
      [TC_PLAIN] = TC_PLAIN, [TC_TO_DEPTH] = TC_TO_SPACE, [TC_TO_SPACE] = TC_TO_DEPTH};
  for (int i = 0; i < node->n_inputs; i++) {
    const TcTerm *term = &node->terms[i];
    TcTerm adjoint = {term->scale, term->to,  term->from, term->channels,
                      -term->dt,   -term->dy, -term->dx,  reverse[term->layout]};
    if (tc_tape_wants(tape, node->inputs[i]))
      tc_tape_add_part(tape, node->inputs[i], (TcPart){gradient, adjoint});
  }
}

const TcOpClass tc_op_mix = {.name = "mix", .n_inputs = -1, .infer = infer, .derive = derive};

TcNode *tc_mix(const TcPart *parts, int n_parts, TcParams params) {
  g_assert(n_parts > 0);
  g_autofree TcNode **inputs = g_new(TcNode *, n_parts);
  g_autofree TcTerm *terms = g_new(TcTerm, n_parts);
  for (int i = 0; i < n_parts; i++) {
    inputs[i] = parts[i].node;
    terms[i] = parts[i].term;
  }
  return tc_node_add(TC_OP_MIX, inputs, n_parts, params, terms);
}

TcPart tc_part(TcNode *node, float scale, int to, TcLayout layout) {
  int channels = layout == TC_TO_SPACE ? node->shape.c / 4 : node->shape.c;
  return (TcPart){node, {.scale = scale, .to = to, .channels = channels, .layout = layout}};
}

static TcParams like(const TcNode *x) {
  return (TcParams){.precision = x->params.precision};
}

TcNode *tc_add(TcNode *a, float scale, TcNode *b) {
  return tc_mix((TcPart[]){tc_part(a, 1, 0, TC_PLAIN), tc_part(b, scale, 0, TC_PLAIN)}, 2, like(a));
}

TcNode *tc_channels(TcNode *x, int from, int channels) {
  return tc_mix(&(TcPart){x, {.scale = 1, .from = from, .channels = channels}}, 1, like(x));
}

TcNode *tc_roll(TcNode *x, int dt) {
  return tc_mix(&(TcPart){x, {.scale = 1, .channels = x->shape.c, .dt = dt}}, 1, like(x));
}

TcNode *tc_constant(TcNode *x) {
  TcPart all = tc_part(x, 1, 0, TC_PLAIN);
  return tc_mix(&all, 1, (TcParams){.precision = x->params.precision, .constant = TRUE});
}

TcNode *tc_cast(TcNode *x, TcPrecision precision) {
  TcPart all = tc_part(x, 1, 0, TC_PLAIN);
  return tc_node_is(x, precision) ? x : tc_mix(&all, 1, (TcParams){.precision = precision});
}
