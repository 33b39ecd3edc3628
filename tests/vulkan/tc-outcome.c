#include "vulkan/tc-outcome.h"

#include "graph/tc-gradient.h"
#include "graph/tc-ops.h"

#include <math.h>

TcCase tc_case_resized(const char *name, TcShape shape) {
  const TcCase *test = tc_cases;
  while (!g_str_equal(test->name, name))
    test++;
  TcCase resized = *test;
  resized.shape = shape;
  return resized;
}

static void add_gradients(GPtrArray *outputs) {
  TcNode *result = outputs->pdata[0];
  g_autoptr(GPtrArray) leaves = g_ptr_array_new();
  for (int id = 0; id < result->id; id++) {
    TcNode *node = result->graph->nodes->pdata[id];
    if (tc_case_has_gradient(node))
      g_ptr_array_add(leaves, node);
  }
  TcNode *loss = tc_sum(tc_times(result, tc_input(result->graph, result->shape)), TC_ALL_AXES);
  g_ptr_array_set_size(outputs, 1 + leaves->len);
  tc_gradients(loss, (TcNode **)leaves->pdata, leaves->len, (TcNode **)outputs->pdata + 1);
}

static void write_leaves(TcProgram *program, const TcGraph *graph) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (guint id = 0; id < graph->nodes->len; id++) {
    const TcNode *node = graph->nodes->pdata[id];
    if (tc_node_is_leaf(node)) {
      g_autofree float *values = tc_case_fill(node, random);
      tc_program_write(program, node, values);
    }
  }
}

GPtrArray *tc_outcome_compute(const TcCase *test, gboolean with_gradients, TcBackend *backend,
                              GError **error) {
  g_autoptr(TcGraph) graph = tc_graph_new();
  g_autoptr(GPtrArray) outputs = g_ptr_array_new();
  g_ptr_array_add(outputs, tc_cast(test->build(graph, test), TC_FULL));
  if (with_gradients)
    add_gradients(outputs);
  g_autoptr(TcProgram) program =
      tc_program_new(backend, (TcNode **)outputs->pdata, outputs->len, error);
  if (!program)
    return NULL;
  write_leaves(program, graph);
  if (!tc_program_run(program, error))
    return NULL;
  GPtrArray *outcome = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  for (guint i = 0; i < outputs->len; i++) {
    const TcNode *output = outputs->pdata[i];
    g_ptr_array_add(outcome, g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(float)),
                                                 tc_program_read(program, output),
                                                 tc_shape_count(output->shape)));
  }
  return outcome;
}

void tc_outcome_assert_near(const GPtrArray *got, const GPtrArray *wanted, double tolerance) {
  for (guint i = 0; i < wanted->len; i++) {
    GArray *a = got->pdata[i], *b = wanted->pdata[i];
    double squares = 0;
    for (guint k = 0; k < b->len; k++)
      squares += pow(g_array_index(b, float, k), 2);
    g_assert_cmpfloat(squares, >, 0);
    for (guint k = 0; k < b->len; k++)
      g_assert_cmpfloat(fabsf(g_array_index(a, float, k) - g_array_index(b, float, k)), <=,
                        tolerance * sqrt(squares / b->len));
  }
}
