#include "measure/stack.h"
#include "measure/tc-scores.h"

#include <math.h>

static const TcPhantom phantom = {121, 110, 9, 8};

static void test_truth(void) {
  g_autoptr(Stack) stack = stack_of_phantom(phantom);
  g_autoptr(TcAnalysis) analysis = tc_analysis_new(&stack->heart);
  TcMeasurements truth = tc_phantom_truth(&phantom), measured = analysis->measurements;
  g_assert_cmpint(measured.phases.ed, ==, truth.phases.ed);
  g_assert_cmpint(measured.phases.es, ==, truth.phases.es);
  /* Counting pixels of 1.5 mm is good to about a per cent. Radial strain is left out: it jumps at
   * both borders of the wall, and a field on pixels smooths that. */
  const TcQuantity known[] = {TC_LV_EDV, TC_LV_ESV, TC_LV_EF, TC_LV_MASS,
                              TC_RV_EDV, TC_RV_ESV, TC_RV_EF, TC_LV_CIRCUMFERENTIAL_STRAIN};
  for (gsize i = 0; i < G_N_ELEMENTS(known); i++)
    g_assert_cmpfloat_with_epsilon(measured.values[known[i]] / truth.values[known[i]], 1, 0.015);
}

/* The motion carries the labels and the tissue of ED to ES, and folds nothing. */
static void test_motion(void) {
  g_autoptr(TcResult) result = tc_phantom_result(&phantom, 3);
  int es = tc_phantom_truth(&phantom).phases.es, nx = phantom.nx, count = nx * phantom.ny;
  g_autoptr(TcArray) field = tc_motion_displacement(&result->motion, nx, phantom.ny, es, 0);
  g_autoptr(TcArray) jacobian = tc_jacobian(field);
  g_assert_cmpfloat(tc_folded_percent(jacobian, NULL), ==, 0);

  const float *at_es = tc_array_at(result->images, es);
  g_autofree guint8 *carried = g_malloc(count);
  double moved_error = 0, still_error = 0;
  for (int i = 0; i < count; i++) {
    div_t pixel = div(i, nx);
    TcPoint source = {pixel.rem + field->f32[2 * i], pixel.quot + field->f32[2 * i + 1]};
    carried[i] =
        result->labels->u8[CLAMP(lroundf(source.y) * nx + lroundf(source.x), 0, count - 1)];
    float value;
    tc_interpolate(result->images->f32, nx, phantom.ny, 1, source, &value);
    moved_error += pow(value - at_es[i], 2);
    still_error += pow(result->images->f32[i] - at_es[i], 2);
  }
  for (TcLabel label = TC_LABEL_RV; label < TC_N_LABELS; label++)
    g_assert_cmpfloat(tc_dice(carried, tc_array_at(result->labels, es), count, label), >, 0.95);
  g_assert_cmpfloat(moved_error, <, 0.05 * still_error);
}

static void test_scan(void) {
  g_autoptr(TcScan) scan = tc_phantom_scan(&phantom, NULL);
  g_assert_true(scan->synthetic);
  g_autoptr(TcArray) images = tc_scan_read_images(scan, 8, NULL);
  g_autoptr(TcResult) result = tc_phantom_result(&phantom, 8);
  g_assert_cmpmem(images->data, tc_array_bytes(images), result->images->data,
                  tc_array_bytes(result->images));
  g_assert_null(tc_phantom_scan(&(TcPhantom){100000, 64, 1, 1}, NULL));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/phantom/truth", test_truth);
  g_test_add_func("/phantom/motion", test_motion);
  g_test_add_func("/phantom/scan", test_scan);
  return g_test_run();
}
