#include "base/tc-error.h"
#include "cpu/tc-cpu.h"
#include "io/tc-hdf5.h"
#include "network/tc-builder.h"
#include "network/tc-cascade.h"
#include "network/tc-instance.h"
#include "support/tc-reader.h"

#include <math.h>

static TcModel *build_tiny(void) {
  TcWidths tiny = {2, {4, 8}};
  return tc_build_model(&(TcArchitecture){.iterations = 2,
                                          .motion_every = 1,
                                          .mirrored = TRUE,
                                          .reconstruction = tiny,
                                          .motion = tiny,
                                          .segmentation = tiny,
                                          .locator = tiny,
                                          .views = {4, 3, 16}});
}

static void test_round_trip(void) {
  g_autoptr(TcModel) built = build_tiny();
  g_autoptr(GBytes) bytes =
      tc_model_serialise(built, &(TcProvenance){"tiny", "[recipe]", NULL, "elder"}, NULL);
  g_autoptr(TcModel) read = tc_model_from_bytes(bytes, NULL);
  g_assert_true(g_str_has_prefix(tc_model_get_name(read), "tiny "));
  g_assert_cmpstr(tc_model_get_provenance(read)->parent, ==, "elder");
  g_assert_null(tc_model_get_provenance(read)->data);
  const TcWeights *before = tc_model_get_weights(built), *after = tc_model_get_weights(read);
  for (guint i = 0; i < before->tensors->len; i++) {
    const TcWeight *weight = before->tensors->pdata[i];
    const float *wanted = tc_weights_values(before, weight);
    const float *got = tc_weights_values(after, tc_weights_find(after, weight->name));
    for (gsize j = 0; j < tc_shape_count(weight->shape); j++)
      g_assert_cmpfloat(fabsf(got[j] - wanted[j]), <=, fabsf(wanted[j]) / 256);
  }
}

static void test_other_files_are_refused(void) {
  const struct {
    const char *format;
    int version, code;
  } cases[] = {{"tricine-study", 1, TC_ERROR_INVALID},
               {"tricine-model", 2, TC_ERROR_UNSUPPORTED},
               {"tricine-model", 1, TC_ERROR_INVALID}};
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_auto(TcH5) file = tc_h5_create_in_memory();
    tc_h5_set_text(file, "format", cases[i].format, NULL);
    tc_h5_set_integer(file, "format_version", cases[i].version, NULL);
    g_autoptr(GBytes) bytes = tc_h5_get_bytes(file);
    g_autoptr(GError) error = NULL;
    g_assert_null(tc_model_from_bytes(bytes, &error));
    g_assert_error(error, TC_ERROR, cases[i].code);
  }
}

static TcResult *run_on_waves(const TcModel *model, GError **error) {
  g_autoptr(TcArray) images = tc_array_new(TC_C32, 1, 3, 18, 14), mask = tc_array_new(TC_U8, 3, 18);
  for (gsize i = 0; i < images->count; i++)
    images->c32[i] = 2 + sinf(0.37F * i) + I * cosf(0.11F * i);
  for (gsize i = 0; i < mask->count; i++)
    mask->u8[i] = i % 4 == 1 || i % 18 == 9;
  g_autoptr(TcLines) lines = tc_lines_acquire(images, mask);
  TcGeometry geometry = tc_geometry_of_size(14, 18, 1, 3);
  g_autoptr(TcBackend) backend = tc_cpu_new(1, TC_CPU_EXACT);
  g_autoptr(TcCascade) cascade =
      tc_cascade_new(model, backend, &geometry, tc_read_same_lines, lines);
  return tc_cascade_run(cascade, 0, error);
}

/* Seeded damage to the list of operations gives a result or a message, and never a crash. */
static void test_damaged_operations(void) {
  g_autoptr(TcModel) built = build_tiny();
  g_autoptr(GBytes) bytes = tc_model_serialise(built, &(TcProvenance){0}, NULL);
  gsize size = g_bytes_get_size(bytes);
  const char *sound = g_bytes_get_data(bytes, NULL), *list = memmem(sound, size, "[{\"", 3);
  g_assert_nonnull(list);
  g_autoptr(GRand) random = g_rand_new_with_seed(5);
  int refused = 0;
  for (int trial = 0; trial < 40; trial++) {
    char *copy = g_memdup2(sound, size), *digit;
    do
      digit = copy + (list - sound) + g_rand_int_range(random, 0, strlen(list));
    while (!g_ascii_isdigit(*digit));
    *digit = (char)('1' + (*digit - '0' + g_rand_int_range(random, 0, 8)) % 9);
    g_autoptr(GBytes) damaged = g_bytes_new_take(copy, size);
    g_autoptr(GError) error = NULL;
    g_autoptr(TcModel) model = tc_model_from_bytes(damaged, &error);
    g_autoptr(TcResult) result = model ? run_on_waves(model, &error) : NULL;
    g_assert_true((result == NULL) == (error != NULL));
    refused += result == NULL;
  }
  g_assert_cmpint(refused, >, 5);
}

enum {
  SIDE = 16
};

/* Where a pixel of the box lies in its mirror image. */
static gsize mirrored(gsize pixel) {
  return (SIDE - 1 - pixel % SIDE) * SIDE + SIDE - 1 - pixel / SIDE;
}

/* The greatest difference between `output` for a random view, and for its mirror image with the
 * neighbours swapped. */
static float asymmetry(const TcModel *model, const char *output, GRand *random) {
  TcArray *views = tc_array_new(TC_F32, 2, SIDE, SIDE, 4);
  float(*view)[4] = views->data, (*other)[4] = tc_array_at(views, 1);
  for (gsize i = 0; i < (gsize)SIDE * SIDE; i++)
    for (int c = 0; c < 4; c++)
      view[i][c] = other[mirrored(i)][c % 3 ? 3 - c : c] = c < 3 ? g_rand_double(random) : 1;
  g_autoptr(TcInputs) inputs = tc_inputs_new();
  tc_inputs_set(inputs, views, "view.2");
  tc_inputs_set_box(inputs, &(TcView){SIDE, SIDE, {0, 0}, {1, 0}, {0, 1}}, SIDE, SIDE);
  g_autoptr(TcBackend) backend = tc_cpu_new(1, TC_CPU_EXACT);
  g_autoptr(TcInstance) instance = tc_instance_new(model, inputs, 1);
  TcNode *masks = tc_instance_get(instance, "%s.2", output);
  g_assert_true(tc_instance_compile(instance, backend, &masks, 1, NULL) &&
                tc_instance_run(instance, inputs, NULL));
  const float *first = tc_instance_read(instance, masks), *second = first + views->count / 2;
  float greatest = 0;
  for (gsize i = 0; i < views->count / 2; i++)
    greatest = fmaxf(greatest, fabsf(first[i] - second[4 * mirrored(i / 4) + i % 4]));
  return greatest;
}

static void test_mirrored_masks_are_symmetric(void) {
  g_autoptr(TcModel) model = build_tiny();
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  GArray *weights = tc_model_get_weights(model)->values;
  for (guint i = 0; i < weights->len; i++) /* the last layer starts at zero */
    g_array_index(weights, float, i) += g_rand_double_range(random, -0.1, 0.1);
  g_assert_cmpfloat(asymmetry(model, "unmirrored_masks", random), >, 0.01);
  g_assert_cmpfloat(asymmetry(model, "masks", random), <, 1e-5);
}

/* The figures are those that the first release computed with this file. */
static void test_format_1_still_runs(void) {
  g_autoptr(GError) error = NULL;
  g_autofree char *path =
      g_build_filename(g_getenv("TRICINE_TESTS"), "network", "model-1.h5", NULL);
  g_autoptr(TcModel) model = tc_model_open(path, &error);
  g_assert_no_error(error);
  g_assert_nonnull(strstr(tc_model_get_provenance(model)->recipe, "[stage joint]"));
  g_autoptr(TcResult) result = run_on_waves(model, &error);
  g_assert_no_error(error);
  g_assert_cmpfloat_with_epsilon(crealf(result->images->c32[100]), 2.0684, 1e-3);
  g_assert_cmpfloat_with_epsilon(result->motion.velocity->f32[20], -0.4109, 2e-3);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/model/round-trip", test_round_trip);
  g_test_add_func("/model/other-files", test_other_files_are_refused);
  g_test_add_func("/model/damaged-operations", test_damaged_operations);
  g_test_add_func("/model/mirrored", test_mirrored_masks_are_symmetric);
  g_test_add_func("/model/format-1", test_format_1_still_runs);
  return g_test_run();
}
