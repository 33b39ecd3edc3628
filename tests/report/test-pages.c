/* Renders the report for hearts at the edges of what it must handle, and reads its text back. */
#include "measure/stack.h"
#include "report/tc-report.h"

static char *text_of(GBytes *pdf) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GSubprocess) reader =
      g_subprocess_new(G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE, &error,
                       "pdftotext", "-", "-", NULL);
  g_assert_no_error(error);
  g_autoptr(GBytes) text = NULL;
  g_subprocess_communicate(reader, pdf, NULL, &text, NULL, &error);
  g_assert_no_error(error);
  return g_strdelimit(g_strndup(g_bytes_get_data(text, NULL), g_bytes_get_size(text)), "\n", ' ');
}

static char *report_on(const Stack *stack) {
  const TcGeometry *geometry = &stack->heart.geometry;
  g_autoptr(TcAnalysis) analysis = tc_analysis_new(&stack->heart);
  g_autoptr(GPtrArray) images = g_ptr_array_new_with_free_func((GDestroyNotify)tc_array_unref);
  for (int slice = 0; slice < geometry->slices; slice++)
    g_ptr_array_add(images, tc_array_new(TC_F32, 2, geometry->ny, geometry->nx));
  g_autoptr(TcArray) kinds = tc_array_new(TC_U8, geometry->slices, geometry->frames);
  kinds->u8[0] = TC_MASK_CORRECTED;
  TcStudyInfo info = {.model_name = "test", .coils = 1};
  TcReview review = {.kinds = kinds, .choices.landmarks = stack->heart.landmarks};
  TcReport report = {"a.h5", &info, &review, &stack->heart, analysis, 8, (TcArray **)images->pdata,
                     FALSE};
  g_autoptr(GError) error = NULL;
  g_autoptr(GBytes) pdf = tc_report_render(&report, &error);
  g_assert_no_error(error);
  char *text = text_of(pdf);
  g_assert_false(g_regex_match_simple("\\b(nan|inf|null)\\b", text, 0, 0));
  g_assert_nonnull(strstr(text, "acceleration 8.0"));
  g_assert_nonnull(strstr(text, "1 mask corrected"));
  return text;
}

static void test_failing_heart(void) {
  g_autoptr(Stack) stack = stack_of_phantom((TcPhantom){64, 64, MOST_SLICES, 8});
  stack->heart.patient.sex = TC_SEX_FEMALE;
  stack->heart.phases = (TcPhases){0, 1};
  stack_mask(stack, 9, 0)[0] = stack_mask(stack, 11, 1)[0] = TC_LABEL_LV;
  g_autofree char *text = report_on(stack);
  const char *expected[] = {"↓",        "Normal, women",      "51 to 71",
                            "Petersen", "See slices 10, 12.", "Slice 24, apical"};
  for (gsize i = 0; i < G_N_ELEMENTS(expected); i++)
    g_assert_nonnull(strstr(text, expected[i]));
}

static void test_one_slice(void) {
  g_autoptr(Stack) stack = stack_of_phantom((TcPhantom){64, 64, 1, 3});
  stack->heart.patient.sex = TC_SEX_FEMALE;
  g_autofree char *text = report_on(stack);
  g_assert_nonnull(strstr(text, "Function in these slices only"));
  g_assert_nonnull(strstr(text, "the segments need three slices"));
  g_assert_null(strstr(text, "↓"));
}

static void test_no_spacing(void) {
  g_autoptr(Stack) stack = stack_of_phantom((TcPhantom){64, 64, 5, 3});
  stack->heart.geometry = tc_geometry_of_size(64, 64, 5, 3);
  g_autofree char *text = report_on(stack);
  g_assert_nonnull(strstr(text, "Volumes and mass need the voxel spacing."));
  g_assert_nonnull(strstr(text, "Volume (% of LV at ED)"));
}

static void test_no_heart(void) {
  g_autoptr(Stack) stack = stack_new(31, 17, 2, 1);
  g_autofree char *text = report_on(stack);
  g_assert_nonnull(strstr(text, "No left ventricle was found."));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/report/failing-heart", test_failing_heart);
  g_test_add_func("/report/one-slice", test_one_slice);
  g_test_add_func("/report/no-spacing", test_no_spacing);
  g_test_add_func("/report/no-heart", test_no_heart);
  return g_test_run();
}
