#include "graph/tc-cases.h"

#include "graph/tc-gradient.h"
#include "graph/tc-ops.h"
#include "graph/tc-reference.h"

#include <math.h>

typedef struct {
  const TcCase *test;
  TcBackend *backend;
  double tolerance;
} Check;

typedef struct {
  GRand *random;
  TcGraph *graph;
  TcNode *result, *loss; /* the loss is the result's dot product with a random tensor */
  GPtrArray *sources;    /* the leaves that have gradients */
  GPtrArray *values;     /* the reference's */
} Fixture;

static gboolean is_named(const TcNode *node, const char *name) {
  return g_hash_table_lookup(node->graph->names, name) == node;
}

gboolean tc_case_has_gradient(const TcNode *node) {
  return tc_node_is_leaf(node) && !is_named(node, "index") && !is_named(node, "maps") &&
         !is_named(node, "lines");
}

float *tc_case_fill(const TcNode *leaf, GRand *random) {
  gboolean index = is_named(leaf, "index");
  float *values = g_new(float, tc_shape_count(leaf->shape));
  for (gsize i = 0, line = 0; i < tc_shape_count(leaf->shape); i++)
    if (index)
      values[i] = g_rand_int_range(random, 0, 3) ? 0 : ++line;
    else
      values[i] = g_rand_int_range(random, -64, 65) / 64.F;
  return values;
}

static void set_up(Fixture *f, gconstpointer data) {
  const Check *check = data;
  f->random = g_rand_new_with_seed(g_str_hash(check->test->name));
  f->graph = tc_graph_new();
  f->result = tc_cast(check->test->build(f->graph, check->test), TC_FULL);
  f->loss = tc_sum(tc_times(f->result, tc_input(f->graph, f->result->shape)), TC_ALL_AXES);
  f->sources = g_ptr_array_new();
  f->values = g_ptr_array_new_with_free_func(g_free);
  for (guint id = 0; id < f->graph->nodes->len; id++) {
    TcNode *node = f->graph->nodes->pdata[id];
    gsize count = tc_shape_count(node->shape);
    double *values = g_new0(double, count);
    g_ptr_array_add(f->values, values);
    g_autofree float *filling = tc_node_is_leaf(node) ? tc_case_fill(node, f->random) : NULL;
    for (gsize i = 0; filling && i < count; i++)
      values[i] = filling[i];
    if (node->id < f->result->id && tc_case_has_gradient(node))
      g_ptr_array_add(f->sources, node);
  }
}

static void tear_down(Fixture *f, gconstpointer data G_GNUC_UNUSED) {
  g_ptr_array_unref(f->values);
  g_ptr_array_unref(f->sources);
  tc_graph_free(f->graph);
  g_rand_free(f->random);
}

/* Twice, because a program must give the same again. */
static TcProgram *run(const Fixture *f, TcBackend *backend, TcNode *const *outputs, int n_outputs) {
  g_autoptr(GError) error = NULL;
  TcProgram *program = tc_program_new(backend, outputs, n_outputs, &error);
  g_assert_no_error(error);
  for (int id = 0; id <= f->loss->id; id++) {
    const TcNode *node = f->graph->nodes->pdata[id];
    g_autofree float *values = g_new(float, tc_shape_count(node->shape));
    for (gsize i = 0; i < tc_shape_count(node->shape); i++)
      values[i] = (float)((double *)f->values->pdata[id])[i];
    if (tc_node_is_leaf(node))
      tc_program_write(program, node, values);
  }
  for (int pass = 0; pass < 2; pass++)
    g_assert_true(tc_program_run(program, &error));
  return program;
}

static double root_mean_square(const float *values, gsize count) {
  double sum = 0;
  for (gsize i = 0; i < count; i++)
    sum += (double)values[i] * values[i];
  return sqrt(sum / count);
}

static void check_result(Fixture *f, gconstpointer data) {
  const Check *check = data;
  g_autoptr(TcProgram) program = run(f, check->backend, &f->result, 1);
  tc_reference_run(f->result, (double **)f->values->pdata);
  const float *got = tc_program_read(program, f->result);
  const double *wanted = f->values->pdata[f->result->id];
  gsize count = tc_shape_count(f->result->shape);
  double size = root_mean_square(got, count);
  g_assert_cmpfloat(size, >, 0);
  for (gsize i = 0; i < count; i++)
    g_assert_cmpfloat_with_epsilon(got[i], wanted[i], check->tolerance * size);
}

static double loss_after_step(const Fixture *f, const TcNode *leaf, const double *direction,
                              double step) {
  double *values = f->values->pdata[leaf->id];
  for (gsize i = 0; i < tc_shape_count(leaf->shape); i++)
    values[i] += step * direction[i];
  tc_reference_run(f->loss, (double **)f->values->pdata);
  return *(double *)f->values->pdata[f->loss->id];
}

/* The derivative along a random direction has the size of the gradient's norm, and a single wrong
 * element changes it by that element's error. */
static void check_gradient(const Fixture *f, const TcNode *leaf, const float *gradient,
                           double tolerance) {
  const double step = 1e-7; /* too small to cross a kink */
  gsize count = tc_shape_count(leaf->shape);
  g_autofree double *direction = g_new0(double, count);
  double got = 0;
  for (gsize i = 0; i < count; i++) {
    direction[i] = g_rand_boolean(f->random) ? 1 : -1;
    got += direction[i] * gradient[i];
  }
  double ahead = loss_after_step(f, leaf, direction, step);
  double behind = loss_after_step(f, leaf, direction, -step);
  double norm = root_mean_square(gradient, count) * sqrt(count);
  g_assert_cmpfloat_with_epsilon(got, (ahead - behind) / step, tolerance * norm + 1e-6);
}

static void check_gradients(Fixture *f, gconstpointer data) {
  const Check *check = data;
  int count = f->sources->len;
  g_autofree TcNode **gradients = g_new(TcNode *, count);
  tc_gradients(f->loss, (TcNode **)f->sources->pdata, count, gradients);
  g_autoptr(TcProgram) program = run(f, check->backend, gradients, count);
  for (int i = 0; i < count; i++)
    for (int direction = 0; direction < 2; direction++)
      check_gradient(f, f->sources->pdata[i], tc_program_read(program, gradients[i]),
                     check->tolerance);
}

void tc_cases_add_tests(const char *path, TcBackend *backend, double tolerance) {
  static GPtrArray *checks; /* g_test borrows them until exit */
  if (!checks)
    checks = g_ptr_array_new();
  for (const TcCase *test = tc_cases; test->name; test++) {
    Check *check = g_memdup2(&(Check){test, backend, tolerance}, sizeof *check);
    g_ptr_array_add(checks, check);
    g_autofree char *result = g_strdup_printf("%s/%s/result", path, test->name);
    g_autofree char *gradients = g_strdup_printf("%s/%s/gradients", path, test->name);
    g_test_add(result, Fixture, check, set_up, check_result, tear_down);
    g_test_add(gradients, Fixture, check, set_up, check_gradients, tear_down);
  }
}
