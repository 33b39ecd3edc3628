#include "base/tc-error.h"
#include "graph/tc-gradient.h"
#include "graph/tc-listing.h"
#include "graph/tc-ops.h"
#include "graph/tc-plan.h"

static gboolean overlap(const TcPlan *plan, const TcNode *a, const TcNode *b) {
  gssize a_start = plan->offsets[a->id], b_start = plan->offsets[b->id];
  return a_start < b_start + 4 * (gssize)tc_shape_count(b->shape) &&
         b_start < a_start + 4 * (gssize)tc_shape_count(a->shape);
}

static TcNode *any_node(const TcGraph *graph, GRand *random) {
  return graph->nodes->pdata[g_rand_int_range(random, 0, graph->nodes->len)];
}

static void test_plan_never_overwrites_what_is_read_later(void) {
  for (guint seed = 0; seed < 30; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(TcGraph) graph = tc_graph_new();
    TcNode *last = tc_input(graph, (TcShape){2, 3, 5, 1});
    for (int i = 0; i < 60; i++) {
      TcPart parts[] = {{last, {.scale = 1, .channels = 1}},
                        {any_node(graph, random), {.scale = 1, .channels = 1}}};
      parts[1].term.to = g_rand_int_range(random, 0, 9);
      last = tc_mix(parts, 2, (TcParams){0});
    }
    g_autoptr(TcPlan) plan = tc_plan_new(graph, &last, 1, 2, 16, G_MAXSIZE);
    TcNode **nodes = (TcNode **)graph->nodes->pdata;
    gsize total = 0;
    for (int id = 1; id <= last->id; id++) {
      total += 4 * tc_shape_count(nodes[id]->shape);
      for (int i = 0; i < 2; i++)
        for (int between = nodes[id]->inputs[i]->id + 1; between <= id; between++)
          g_assert_false(overlap(plan, nodes[id]->inputs[i], nodes[between]));
    }
    g_assert_cmpuint(plan->size, <, total * 2 / 3);
  }
}

static void test_plan_drops_unneeded_nodes(void) {
  g_autoptr(TcGraph) graph = tc_graph_new();
  TcNode *x = tc_input(graph, (TcShape){1, 2, 2, 4}), *unneeded = tc_softmax(x);
  TcNode *sum = tc_sum(x, TC_PIXELS);
  g_autoptr(TcPlan) plan = tc_plan_new(graph, &sum, 1, 2, 16, G_MAXSIZE);
  g_assert_cmpuint(plan->steps->len, ==, 1);
  g_assert_cmpint(plan->offsets[unneeded->id], ==, -1);
}

static void test_constant_stops_the_gradient(void) {
  g_autoptr(TcGraph) graph = tc_graph_new();
  TcNode *sources[] = {tc_input(graph, (TcShape){1, 2, 2, 1}),
                       tc_input(graph, (TcShape){1, 2, 2, 1})};
  TcNode *gradients[2];
  tc_gradients(tc_times(sources[0], tc_constant(sources[1])), sources, 2, gradients);
  g_assert_nonnull(gradients[0]);
  g_assert_null(gradients[1]);
}

static void test_listing_round_trip(void) {
  g_autoptr(TcGraph) graph = tc_graph_new();
  TcNode *x = tc_node_name(tc_input(graph, (TcShape){3, 2, 2, 1}), "x");
  TcNode *y = tc_node_name(tc_map(TC_SQRT, tc_roll(x, -1), 0.1F, 2, NULL), "y");
  g_autofree char *json = tc_listing_print(graph);
  g_autoptr(TcListing) listing = tc_listing_parse(json, NULL);
  const TcEntry *entry = g_hash_table_lookup(listing->names, "y");
  g_assert_cmpint(entry->op, ==, TC_OP_MAP);
  g_assert_cmpmem(&entry->params, sizeof(TcParams), &y->params, sizeof(TcParams));
  g_assert_cmpint(entry->inputs[1], ==, -1);
  g_assert_cmpint(listing->entries[entry->inputs[0]].terms[0].dt, ==, -1);
}

static void test_damaged_listings_are_refused(void) {
  const char *listings[] = {
      "",
      "{}",
      "[3]",
      "[{\"op\": \"dance\", \"inputs\": [], \"names\": [\"x\"]}]",
      "[{\"op\": \"softmax\", \"inputs\": [0]}]",
      "[{\"op\": \"input\", \"inputs\": []}]",
      "[{\"op\": \"input\", \"inputs\": [], \"names\": [\"x\"], \"size\": \"3\"}]",
      "[{\"op\": \"scan_gradient\", \"inputs\": [-1, -1]}]",
  };
  for (gsize i = 0; i < G_N_ELEMENTS(listings); i++) {
    g_autoptr(GError) error = NULL;
    g_assert_null(tc_listing_parse(listings[i], &error));
    g_assert_error(error, TC_ERROR, TC_ERROR_INVALID);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/plan/never-overwrites", test_plan_never_overwrites_what_is_read_later);
  g_test_add_func("/plan/drops-unneeded-nodes", test_plan_drops_unneeded_nodes);
  g_test_add_func("/gradient/constant", test_constant_stops_the_gradient);
  g_test_add_func("/listing/round-trip", test_listing_round_trip);
  g_test_add_func("/listing/damaged", test_damaged_listings_are_refused);
  return g_test_run();
}
