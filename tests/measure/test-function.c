#include "measure/stack.h"

#include <json-glib/json-glib.h>
#include <math.h>

/* One slice whose LV has these sizes in pixels, beside an RV of half that and 400 of muscle. */
static Stack *stack_of_sizes(const int *sizes, int frames) {
  Stack *stack = stack_new(61, 53, 1, frames);
  for (int frame = 0; frame < frames; frame++) {
    guint8 *mask = stack_mask(stack, 0, frame);
    memset(mask + 7, TC_LABEL_LV, sizes[frame]);
    memset(mask + 1500, TC_LABEL_RV, sizes[frame] / 2);
    memset(mask + 61 * 53 - 400, TC_LABEL_MYOCARDIUM, 400);
  }
  return stack;
}

static TcMeasurements measure(const Stack *stack) {
  g_autoptr(TcAnalysis) analysis = tc_analysis_new(&stack->heart);
  return analysis->measurements;
}

static void test_worked_values(void) {
  g_autoptr(Stack) stack = stack_of_sizes((int[]){800, 1000, 400, 600}, 4);
  stack->heart.patient = (TcPatient){.height_cm = 180, .weight_kg = 80, .heart_rate_bpm = 60};
  TcMeasurements result = measure(stack);
  g_assert_cmpint(result.phases.ed, ==, 1);
  g_assert_cmpint(result.phases.es, ==, 2);
  const struct {
    TcQuantity quantity;
    double value;
  } expected[] = {
      {TC_LV_EDV, 22.5},        {TC_LV_ESV, 9},
      {TC_LV_SV, 13.5},         {TC_LV_EF, 60},
      {TC_LV_CO, 0.81},         {TC_BSA, 2},
      {TC_LV_EDV_INDEX, 11.25}, {TC_LV_CO_INDEX, 0.405},
      {TC_LV_MASS, 9.45},       {TC_LV_MASS_INDEX, 4.725},
      {TC_RV_EDV, 11.25},       {TC_RV_EF, 60},
      {TC_RV_SV_INDEX, 3.375},  {TC_SV_DIFFERENCE, -50},
      {TC_MASS_DIFFERENCE, 0},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(expected); i++)
    g_assert_cmpfloat_with_epsilon(result.values[expected[i].quantity], expected[i].value, 1e-9);
}

static void test_stated_phases(void) {
  g_autoptr(Stack) stack = stack_of_sizes((int[]){800, 1000, 400, 600}, 4);
  stack->heart.phases = (TcPhases){0, 3};
  g_assert_cmpfloat_with_epsilon(measure(stack).values[TC_LV_EF], 25, 1e-9);
  stack->heart.phases = (TcPhases){0, -1};
  g_assert_cmpfloat_with_epsilon(measure(stack).values[TC_LV_EF], 50, 1e-9);
}

static void test_rates(void) {
  const int sizes[] = {1000, 900, 700, 550, 500, 560, 680, 700, 710, 720};
  g_autoptr(Stack) stack = stack_of_sizes(sizes, G_N_ELEMENTS(sizes));
  g_assert_true(isnan(measure(stack).values[TC_LV_EJECTION_RATE]));
  stack->heart.geometry.frame_ms = 50;
  TcMeasurements result = measure(stack);
  g_assert_cmpfloat_with_epsilon(result.values[TC_LV_EJECTION_RATE], 200 * 0.0225 / 0.05, 1e-9);
  g_assert_cmpfloat_with_epsilon(result.values[TC_LV_EJECTION_PER_EDV], 4, 1e-9);
  /* Not the step of 280 from the last frame to the first, whose duration nobody knows. */
  g_assert_cmpfloat_with_epsilon(result.values[TC_LV_FILLING_RATE], 120 * 0.0225 / 0.05, 1e-9);
}

static void assert_nothing_known(const Stack *stack) {
  TcMeasurements result = measure(stack);
  g_assert_cmpint(result.phases.ed, ==, -1);
  g_assert_cmpint(result.phases.es, ==, -1);
  for (int i = 0; i < TC_N_QUANTITIES; i++)
    g_assert_true(isnan(result.values[i]));
}

static void test_unknowns(void) {
  g_autoptr(Stack) empty = stack_new(9, 9, 3, 4);
  assert_nothing_known(empty);

  g_autoptr(Stack) still = stack_of_sizes((int[]){1000}, 1);
  assert_nothing_known(still);
  still->heart.phases.ed = 0;
  g_assert_cmpfloat_with_epsilon(measure(still).values[TC_LV_EDV], 22.5, 1e-9);
  g_assert_true(isnan(measure(still).values[TC_LV_EF]));

  g_autoptr(Stack) unfinished = stack_of_sizes((int[]){1000, 400}, 2);
  unfinished->heart.geometry.slices = 2;
  assert_nothing_known(unfinished);
}

static void test_json_without_spacing(void) {
  g_autoptr(Stack) stack = stack_of_sizes((int[]){400, 1000}, 2);
  stack->heart.geometry = tc_geometry_of_size(61, 53, 1, 2);
  g_autoptr(TcAnalysis) analysis = tc_analysis_new(&stack->heart);
  g_autofree char *text = tc_analysis_to_json(analysis);
  g_autoptr(JsonNode) root = json_from_string(text, NULL);
  JsonObject *object = json_node_get_object(root);
  g_assert_cmpint(json_object_get_int_member(object, "ed_frame"), ==, 2);
  g_assert_cmpint(json_object_get_int_member(object, "es_frame"), ==, 1);
  g_assert_cmpfloat(json_object_get_double_member(object, "lv_ef_percent"), ==, 60);
  g_assert_cmpfloat(json_object_get_double_member(object, "rv_ef_percent"), ==, 60);
  const char *unknown[] = {"lv_edv_ml", "lv_esv_ml", "lv_mass_g", "rv_edv_ml", "rv_esv_ml"};
  for (gsize i = 0; i < G_N_ELEMENTS(unknown); i++)
    g_assert_true(json_object_get_null_member(object, unknown[i]));
  g_assert_cmpfloat(analysis->curves_percent[TC_LABEL_LV][0], ==, 40);

  g_autofree char *copied = tc_analysis_to_text(analysis);
  g_assert_nonnull(strstr(copied, "\nLV ejection fraction\t60.0\t%\t\n"));
  g_assert_nonnull(strstr(copied, "\t-50.0\t"));
  g_assert_null(strstr(copied, "mL"));
}

static void test_typed_numbers(void) {
  const char *good[] = {"72.5", "72,5", " 72,50 "},
             *bad[] = {"72 kg", "1,2.3", "-4", "nan", "1e3", ","};
  double value;
  for (gsize i = 0; i < G_N_ELEMENTS(good); i++) {
    g_assert_true(tc_number_parse(good[i], &value, NULL));
    g_assert_cmpfloat(value, ==, 72.5);
  }
  for (gsize i = 0; i < G_N_ELEMENTS(bad); i++)
    g_assert_false(tc_number_parse(bad[i], &value, NULL));
  g_assert_true(tc_number_parse(" ", &value, NULL));
  g_assert_true(isnan(value));
}

static void test_normal_ranges(void) {
  g_assert_cmpint(tc_normal_compare(tc_normal_range(TC_LV_EF, TC_SEX_MALE), 49), ==, 0);
  g_assert_cmpint(tc_normal_compare(tc_normal_range(TC_LV_EF, TC_SEX_FEMALE), 49), ==, -1);
  g_assert_cmpint(tc_normal_compare(tc_normal_range(TC_LV_EF, TC_SEX_UNKNOWN), 20), ==, 0);
  g_assert_cmpint(tc_normal_compare(tc_normal_range(TC_LV_EDV, TC_SEX_MALE), 295), ==, 1);
  TcNormal strain = tc_normal_range(TC_LV_CIRCUMFERENTIAL_STRAIN, TC_SEX_MALE);
  g_assert_cmpint(tc_normal_compare(strain, -8), ==, -1);
  g_assert_cmpint(tc_normal_compare(strain, NAN), ==, 0);
}

static double count_ml(const TcScan *scan, const TcArray *labels, TcLabel label) {
  const double *spacing = scan->geometry.spacing_mm;
  gsize voxels = 0;
  for (gsize i = 0; i < labels->count; i++)
    voxels += labels->u8[i] == label;
  return voxels * spacing[0] * spacing[1] * spacing[2] / 1000;
}

static TcMeasurements check_subject(const char *folder) {
  g_autoptr(GError) error = NULL;
  g_autoptr(TcScan) scan = tc_scan_open(folder, NULL, &error);
  g_assert_no_error(error);
  const TcGeometry *geometry = &scan->geometry;
  g_autoptr(Stack) stack = stack_new(geometry->nx, geometry->ny, geometry->slices, 2);
  memcpy(stack->heart.geometry.spacing_mm, geometry->spacing_mm, sizeof geometry->spacing_mm);
  for (int slice = 0; slice < geometry->slices; slice++)
    for (int phase = 0; phase < 2; phase++)
      memcpy(stack_mask(stack, slice, phase),
             tc_array_at(phase ? scan->es_labels : scan->ed_labels, slice),
             (gsize)geometry->nx * geometry->ny);

  g_autoptr(TcAnalysis) analysis = tc_analysis_new(&stack->heart);
  const double *values = analysis->measurements.values;
  g_assert_cmpfloat_with_epsilon(values[TC_LV_EDV], count_ml(scan, scan->ed_labels, TC_LABEL_LV),
                                 1e-6);
  g_assert_cmpfloat_with_epsilon(values[TC_LV_ESV], count_ml(scan, scan->es_labels, TC_LABEL_LV),
                                 1e-6);
  g_assert_cmpfloat_with_epsilon(values[TC_RV_EDV], count_ml(scan, scan->ed_labels, TC_LABEL_RV),
                                 1e-6);
  g_assert_cmpfloat_with_epsilon(values[TC_RV_ESV], count_ml(scan, scan->es_labels, TC_LABEL_RV),
                                 1e-6);
  g_assert_cmpfloat_with_epsilon(values[TC_LV_MASS],
                                 1.05 * count_ml(scan, scan->ed_labels, TC_LABEL_MYOCARDIUM), 1e-6);
  /* ACDC's stacks all start at the base, and none is mirrored. */
  g_assert_cmpint(analysis->anatomy->landmarks.base, ==, TC_BASE_FIRST);
  g_assert_cmpint(analysis->anatomy->turn, ==, -1);
  return analysis->measurements;
}

static void test_acdc(void) {
  const char *data = g_getenv("TRICINE_DATA");
  g_autofree char *folder = g_build_filename(data ? data : "", "acdc-edes", "train", NULL);
  g_autoptr(GDir) subjects = g_dir_open(folder, 0, NULL);
  if (!subjects) {
    g_test_skip("ACDC is not in $TRICINE_DATA");
    return;
  }
  g_autofree char *first = g_build_filename(folder, "patient001", NULL);
  TcMeasurements result = check_subject(first);
  g_assert_cmpfloat_with_epsilon(result.values[TC_LV_EDV], 295.5, 0.05);
  g_assert_cmpfloat_with_epsilon(result.values[TC_LV_ESV], 225.6, 0.05);
  g_assert_cmpfloat_with_epsilon(result.values[TC_LV_EF], 23.7, 0.05);
  g_assert_cmpfloat_with_epsilon(result.values[TC_LV_MASS], 172.5, 0.05);
  g_assert_cmpfloat_with_epsilon(result.values[TC_RV_EDV], 139.7, 0.05);
  g_assert_cmpfloat_with_epsilon(result.values[TC_RV_EF], 57.4, 0.05);
  for (const char *name = g_dir_read_name(subjects); name; name = g_dir_read_name(subjects)) {
    g_autofree char *subject = g_build_filename(folder, name, NULL);
    if (g_str_has_prefix(name, "patient"))
      check_subject(subject);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/function/worked-values", test_worked_values);
  g_test_add_func("/function/stated-phases", test_stated_phases);
  g_test_add_func("/function/rates", test_rates);
  g_test_add_func("/function/unknowns", test_unknowns);
  g_test_add_func("/function/json-without-spacing", test_json_without_spacing);
  g_test_add_func("/function/typed-numbers", test_typed_numbers);
  g_test_add_func("/function/normal-ranges", test_normal_ranges);
  g_test_add_func("/function/acdc", test_acdc);
  return g_test_run();
}
