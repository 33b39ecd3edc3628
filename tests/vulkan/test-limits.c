/* Small, lost and busy devices. */
#include "base/tc-error.h"
#include "graph/tc-gradient.h"
#include "graph/tc-ops.h"
#include "vulkan/tc-gpu-schedule.h"
#include "vulkan/tc-outcome.h"
#include "vulkan/tc-pretend.h"
#include "vulkan/tc-vulkan.h"

#include <math.h>

static TcBackend *open_as(TcPretence pretence) {
  g_autoptr(GError) error = NULL;
  tc_pretend(pretence);
  TcBackend *backend = tc_vulkan_new(TC_VULKAN_ANY, &error);
  g_assert_no_error(error);
  return backend;
}

static void assert_fails(const TcCase *test, TcBackend *backend, TcError code) {
  g_autoptr(GError) error = NULL;
  g_assert_null(tc_outcome_compute(test, FALSE, backend, &error));
  g_assert_error(error, TC_ERROR, (int)code);
}

/* Every operation that can be taken frame by frame. Its largest frames are 16 KiB in fp32. */
static TcNode *frame_local(TcGraph *graph, const TcCase *test) {
  TcNode *field = tc_input(graph, test->shape);
  TcNode *image = tc_warp(tc_input(graph, (TcShape){1, 16, 16, 4}), field);
  TcNode *x = tc_cast(tc_add(image, 2, tc_roll(image, -1)), TC_HALF);
  for (int i = 0; i < 3; i++)
    x = tc_conv(x, tc_weight(graph, (TcShape){i ? 1 : 3, i ? 1 : 3, x->shape.c, 16}), NULL, NULL,
                (TcParams){.precision = TC_HALF});
  TcNode *y = tc_softmax(tc_gate(x, tc_roll(x, 2), 4));
  return tc_shrink(tc_enlarge(tc_times(y, tc_sum(x, TC_CHANNELS)), 2, 1), 4, 1);
}

static void test_split(void) {
  TcCase test = {.build = frame_local, .shape = {19, 16, 16, 2}};
  g_autoptr(TcBackend) roomy = open_as((TcPretence){0});
  g_autoptr(TcBackend) small =
      open_as((TcPretence){.span_bytes = 1 << 14, .buffer_bytes = 5 << 16});
  g_autoptr(GError) error = NULL;
  g_autoptr(GPtrArray) whole = tc_outcome_compute(&test, FALSE, roomy, NULL);
  g_autoptr(GPtrArray) split = tc_outcome_compute(&test, FALSE, small, &error);
  g_assert_no_error(error);
  tc_outcome_assert_near(split, whole, 0);
}

static void test_too_large(void) {
  TcCase scan = tc_case_resized("scan/beat", (TcShape){16, 16, 16, 16});
  TcPretence devices[] = {
      {.span_bytes = 1 << 16}, {.buffer_bytes = 1 << 16}, {.memory_bytes = 1 << 19}};
  for (gsize i = 0; i < G_N_ELEMENTS(devices); i++) {
    g_autoptr(TcBackend) backend = open_as(devices[i]);
    assert_fails(&scan, backend, TC_ERROR_TOO_LARGE);
    g_autoptr(GPtrArray) smaller = tc_outcome_compute(&tc_cases[0], FALSE, backend, NULL);
    g_assert_nonnull(smaller);
  }
  g_autoptr(TcBackend) backend = open_as((TcPretence){0});
  TcCase tall = tc_case_resized("residual/own", (TcShape){1, 2049, 1, 1});
  assert_fails(&tall, backend, TC_ERROR_TOO_LARGE);
}

static void test_lost(void) {
  g_autoptr(TcBackend) backend = open_as((TcPretence){0});
  tc_pretend((TcPretence){.lost = TRUE});
  assert_fails(&tc_cases[0], backend, TC_ERROR_DEVICE);
}

static void test_software_is_no_gpu(void) {
  tc_pretend((TcPretence){0});
  g_autoptr(GArray) devices = tc_vulkan_list();
  g_autoptr(TcBackend) backend = tc_vulkan_new(TC_VULKAN_GPU_ONLY, NULL);
  g_assert_cmpint(backend == NULL, ==,
                  g_array_index(devices, TcVulkanInfo, 0).kind == TC_VULKAN_SOFTWARE);
}

/* The trainer skips a step by this sign, which must survive the warp's sums of integers. */
static void test_overflow_shows(void) {
  g_autoptr(TcBackend) backend = open_as((TcPretence){0});
  g_autoptr(TcGraph) graph = tc_graph_new();
  TcShape shape = {1, 4, 4, 2};
  TcNode *image = tc_input(graph, shape), *gradient = NULL;
  TcNode *loss = tc_sum(tc_warp(image, tc_input(graph, shape)), TC_ALL_AXES);
  tc_gradients(tc_map(TC_AFFINE, loss, INFINITY, 0, NULL), &image, 1, &gradient);
  g_autoptr(TcProgram) program = tc_program_new(backend, &gradient, 1, NULL);
  g_assert_true(tc_program_run(program, NULL));
  g_assert_false(isfinite(*tc_program_read(program, gradient)));
}

static void test_profile(void) {
  g_autoptr(TcBackend) backend = open_as((TcPretence){0});
  g_autoptr(TcGraph) graph = tc_graph_new();
  TcNode *x = tc_input(graph, (TcShape){1, 9, 9, 4});
  for (int i = 0; i < 150; i++) /* more than one submission */
    x = tc_softmax(x);
  x = tc_sum(x, TC_PIXELS);
  g_autoptr(TcProgram) program = tc_program_new(backend, &x, 1, NULL);
  g_assert_true(tc_program_run(program, NULL));
  tc_backend_start_profile(backend);
  for (int run = 0; run < 2; run++)
    g_assert_true(tc_program_run(program, NULL));
  g_assert_cmpfloat_with_epsilon(*tc_program_read(program, x), 81 / 4.0, 1e-3);
  g_autofree char *table = tc_backend_format_profile(backend);
  g_assert_true(
      g_regex_match_simple("softmax +300 +[0-9.]*[1-9].*reduce +2 ", table, G_REGEX_DOTALL, 0));
}

static void test_barriers(void) {
  g_autoptr(TcGraph) graph = tc_graph_new();
  TcNode *x = tc_input(graph, (TcShape){1, 2, 2, 4}), *first = tc_softmax(x);
  TcNode *product = tc_times(first, tc_roll(x, 1));
  TcTraits traits = {.buffer_bytes = 1 << 20, .span_bytes = 1 << 20, .alignment = 16};
  g_autoptr(TcGpuSchedule) schedule = tc_gpu_schedule_new(&traits, &product, 1, NULL);
  g_assert_cmpuint(schedule->dispatches->len, ==, 3);
  for (int i = 0; i < 3; i++)
    g_assert_cmpint(g_array_index(schedule->dispatches, TcDispatch, i).waits, ==, i == 2);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  if (!tc_pretend_start())
    return 0;
  g_test_add_func("/limits/split", test_split);
  g_test_add_func("/limits/too-large", test_too_large);
  g_test_add_func("/limits/lost", test_lost);
  g_test_add_func("/limits/software-is-no-gpu", test_software_is_no_gpu);
  g_test_add_func("/limits/overflow-shows", test_overflow_shows);
  g_test_add_func("/commands/profile", test_profile);
  g_test_add_func("/commands/barriers", test_barriers);
  return g_test_run();
}
