#include "graph/tc-plan.h"

enum {
  UNUSED = -1,
  FOR_EVER = G_MAXINT
};

typedef struct {
  gsize start, end;
  int last_reader;
} Block;

/* The id of each node's last reader. */
static int *find_last_readers(const TcGraph *graph, TcNode *const *outputs, int n_outputs) {
  int *last = g_new(int, graph->nodes->len);
  for (guint id = 0; id < graph->nodes->len; id++)
    last[id] = UNUSED;
  for (int i = 0; i < n_outputs; i++)
    last[outputs[i]->id] = FOR_EVER;
  for (int id = (int)graph->nodes->len - 1; id >= 0; id--) {
    const TcNode *node = graph->nodes->pdata[id];
    for (int i = 0; i < node->n_inputs && last[id] != UNUSED; i++)
      if (node->inputs[i])
        last[node->inputs[i]->id] = MAX(last[node->inputs[i]->id], id);
  }
  return last;
}

/* `start`, or the next cut if `bytes` from there would cross it. */
static gsize clear_of_cuts(gsize start, gsize bytes, gsize piece_bytes) {
  gsize left = piece_bytes - start % piece_bytes;
  return bytes > left && bytes <= piece_bytes ? start + left : start;
}

/* Drops the blocks that nobody reads from `now` on, and takes the first gap that is wide enough.
 * `blocks` stay sorted by address. */
static gsize place(GArray *blocks, gsize floor, gsize bytes, gsize piece_bytes, int now,
                   int last_reader) {
  Block *block = (Block *)(void *)blocks->data;
  guint kept = 0, position = 0;
  gsize start = clear_of_cuts(floor, bytes, piece_bytes);
  for (guint i = 0; i < blocks->len; i++)
    if (block[i].last_reader >= now)
      block[kept++] = block[i];
  g_array_set_size(blocks, kept);
  while (position < kept && block[position].start < start + bytes)
    start = clear_of_cuts(block[position++].end, bytes, piece_bytes);
  Block taken = {start, start + bytes, last_reader};
  g_array_insert_val(blocks, position, taken);
  return start;
}

static gsize bytes_of(const TcNode *node, gsize half_bytes, gsize alignment) {
  gsize element = node->params.precision == TC_HALF ? half_bytes : sizeof(float);
  return (tc_shape_count(node->shape) * element + alignment - 1) / alignment * alignment;
}

TcPlan *tc_plan_new(const TcGraph *graph, TcNode *const *outputs, int n_outputs, gsize half_bytes,
                    gsize alignment) {
  return tc_plan_new_in_pieces(graph, outputs, n_outputs, half_bytes, alignment, G_MAXSIZE);
}

TcPlan *tc_plan_new_in_pieces(const TcGraph *graph, TcNode *const *outputs, int n_outputs,
                              gsize half_bytes, gsize alignment, gsize piece_bytes) {
  g_autofree int *last = find_last_readers(graph, outputs, n_outputs);
  TcPlan *plan = g_new0(TcPlan, 1);
  plan->leaves = g_ptr_array_new();
  plan->steps = g_ptr_array_new();
  plan->offsets = g_new(gssize, graph->nodes->len);
  for (guint id = 0; id < graph->nodes->len; id++) {
    TcNode *node = graph->nodes->pdata[id];
    plan->offsets[id] = -1;
    if (last[id] == UNUSED)
      continue;
    g_ptr_array_add(tc_node_is_leaf(node) ? plan->leaves : plan->steps, node);
    if (tc_node_is_leaf(node)) {
      gsize bytes = bytes_of(node, half_bytes, alignment);
      plan->offsets[id] = clear_of_cuts(plan->size, bytes, piece_bytes);
      plan->size = plan->offsets[id] + bytes;
    }
  }

  plan->leaf_size = plan->size;
  g_autoptr(GArray) blocks = g_array_new(FALSE, FALSE, sizeof(Block));
  for (guint i = 0; i < plan->steps->len; i++) {
    const TcNode *node = plan->steps->pdata[i];
    gsize bytes = bytes_of(node, half_bytes, alignment);
    gsize start = place(blocks, plan->leaf_size, bytes, piece_bytes, node->id, last[node->id]);
    plan->offsets[node->id] = start;
    plan->size = MAX(plan->size, start + bytes);
  }
  return plan;
}

void tc_plan_free(TcPlan *plan) {
  g_ptr_array_unref(plan->leaves);
  g_ptr_array_unref(plan->steps);
  g_free(plan->offsets);
  g_free(plan);
}
