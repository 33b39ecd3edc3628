/* Every operation, forward and backward. The bundle runs this too. */
#include "cpu/tc-cpu.h"
#include "graph/tc-ops.h"
#include "vulkan/tc-outcome.h"
#include "vulkan/tc-pretend.h"
#include "vulkan/tc-vulkan.h"

static const double FULL_TOLERANCE = 1e-4; /* Vulkan promises no more of tanh and log */
static const double HALF_TOLERANCE = 6e-3; /* fp16 rounds by 1/2048, a few times over */
static const double CPU_TOLERANCE = 2e-3;  /* the CPU's own tanh, in the worst of many elements */

static TcBackend *cpu, *best, *full;

/* Sizes that cross tiles, shares, rounds of a sum, and the factors and strips of a transform. */
static const struct {
  const char *name;
  TcShape shape;
} large[] = {
    {"conv/block", {3, 13, 35, 40}},    {"conv/layer", {5, 15, 17, 72}},
    {"conv/point", {2, 21, 18, 88}},    {"conv/mirrored", {7, 6, 19, 35}},
    {"mix/to-depth", {3, 37, 22, 4}},   {"reduce/pixels", {2, 131, 67, 4}},
    {"scan/beat", {30, 9, 11, 64}},     {"warp/template", {5, 70, 45, 2}},
    {"residual/near", {20, 246, 6, 2}}, {"residual/equal", {3, 600, 5, 1}},
    {"residual/own", {2, 997, 3, 8}},
};

static void assert_like_cpu(const TcCase *test) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GPtrArray) wanted = tc_outcome_compute(test, TRUE, cpu, NULL);
  g_autoptr(GPtrArray) in_full = tc_outcome_compute(test, TRUE, full, &error);
  g_assert_no_error(error);
  tc_outcome_assert_near(in_full, wanted, CPU_TOLERANCE);
  g_autoptr(GPtrArray) in_half = tc_outcome_compute(test, TRUE, best, &error);
  g_assert_no_error(error);
  tc_outcome_assert_near(in_half, wanted, 3 * HALF_TOLERANCE); /* the worst of many elements */
  g_autoptr(GPtrArray) again = tc_outcome_compute(test, TRUE, best, NULL);
  tc_outcome_assert_near(again, in_half, 0);
}

static void test_large(gconstpointer data) {
  int i = GPOINTER_TO_INT(data);
  TcCase test = tc_case_resized(large[i].name, large[i].shape);
  assert_like_cpu(&test);
}

static TcNode *many_sources(TcGraph *graph, const TcCase *test) {
  TcPart parts[40];
  for (int i = 0; i < (int)G_N_ELEMENTS(parts); i++)
    parts[i] = tc_part(tc_cast(tc_input(graph, test->shape), i % 2), 1, i % 7, TC_PLAIN);
  return tc_mix(parts, G_N_ELEMENTS(parts), (TcParams){0});
}

static void test_many_sources(void) {
  assert_like_cpu(&(TcCase){.build = many_sources, .shape = {2, 3, 5, 6}});
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  if (!tc_pretend_start())
    return 0;
  g_autoptr(GError) error = NULL;
  cpu = tc_cpu_new(1, TC_CPU_EXACT);
  best = tc_vulkan_new(TC_VULKAN_ANY, &error);
  g_assert_no_error(error);
  tc_pretend((TcPretence){.no_half = TRUE});
  full = tc_vulkan_new(TC_VULKAN_ANY, &error);
  g_assert_no_error(error);
  g_print("# %s\n", tc_backend_get_name(best));

  tc_cases_add_tests("/best", best, HALF_TOLERANCE);
  tc_cases_add_tests("/fp32", full, FULL_TOLERANCE);
  for (gsize i = 0; i < G_N_ELEMENTS(large); i++) {
    g_autofree char *path = g_strconcat("/large/", large[i].name, NULL);
    g_test_add_data_func(path, GINT_TO_POINTER(i), test_large);
  }
  g_test_add_func("/large/mix/many-sources", test_many_sources);
  int status = g_test_run();
  tc_backend_free(full);
  tc_backend_free(best);
  tc_backend_free(cpu);
  return status;
}
