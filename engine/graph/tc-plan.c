#include "graph/tc-plan.h"

#include "graph/tc-arena.h"

TcPlan *tc_plan_new(const TcGraph *graph, TcNode *const *outputs, int n_outputs, gsize half_bytes,
                    gsize alignment, gsize piece_bytes) {
  g_autofree int *last = tc_graph_find_last_readers(graph, outputs, n_outputs);
  g_autoptr(TcArena) arena = tc_arena_new(alignment, piece_bytes);
  TcPlan *plan = g_new0(TcPlan, 1);
  plan->leaves = g_ptr_array_new();
  plan->steps = g_ptr_array_new();
  plan->offsets = g_new(gssize, graph->nodes->len);
  for (guint id = 0; id < graph->nodes->len; id++) {
    TcNode *node = graph->nodes->pdata[id];
    plan->offsets[id] = -1;
    if (last[id] == TC_NOT_READ)
      continue;
    g_ptr_array_add(tc_node_is_leaf(node) ? plan->leaves : plan->steps, node);
    if (tc_node_is_leaf(node))
      plan->offsets[id] =
          tc_arena_take(arena, tc_node_bytes(node, half_bytes), 0, TC_READ_FOR_EVER);
  }

  plan->leaf_size = tc_arena_get_size(arena);
  for (guint i = 0; i < plan->steps->len; i++) {
    const TcNode *node = plan->steps->pdata[i];
    plan->offsets[node->id] =
        tc_arena_take(arena, tc_node_bytes(node, half_bytes), node->id, last[node->id]);
  }
  plan->size = tc_arena_get_size(arena);
  return plan;
}

void tc_plan_free(TcPlan *plan) {
  g_ptr_array_unref(plan->leaves);
  g_ptr_array_unref(plan->steps);
  g_free(plan->offsets);
  g_free(plan);
}
