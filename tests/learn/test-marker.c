/* Scores of the phantom's true result, and of results spoilt in known ways. */
#include "learn/tc-marker.h"
#include "study/tc-input.h"

#include <math.h>

static const TcPhantom phantom = {96, 88, 2, 6};

static TcScorecard mark(TcScan *scan, void (*spoil)(TcResult *result, const TcScan *scan)) {
  g_autoptr(TcMarker) marker = tc_marker_new(scan);
  for (int slice = 0; slice < phantom.slices; slice++) {
    g_autoptr(TcResult) result = tc_phantom_result(&phantom, slice);
    g_autoptr(TcArray) reference = tc_array_copy(result->images);
    if (spoil)
      spoil(result, scan);
    tc_marker_add(marker, slice, result, reference);
  }
  return tc_marker_finish(marker);
}

static void freeze(TcResult *result, G_GNUC_UNUSED const TcScan *scan) {
  memset(result->motion.to_frame->data, 0, tc_array_bytes(result->motion.to_frame));
  memset(result->motion.to_template->data, 0, tc_array_bytes(result->motion.to_template));
}

static void test_motion(void) {
  g_autoptr(TcScan) scan = tc_input_from_phantom(&phantom, NULL);
  TcScorecard exact = mark(scan, NULL), still = mark(scan, freeze);
  g_assert_cmpfloat(exact.values[TC_SCORE_CARRIED_DICE], >, 0.9);
  g_assert_cmpfloat(still.values[TC_SCORE_CARRIED_DICE], <, 0.75);
  g_assert_cmpfloat(exact.values[TC_SCORE_REGISTERED_PSNR], >,
                    still.values[TC_SCORE_REGISTERED_PSNR] + 3);
  g_assert_cmpfloat(exact.values[TC_SCORE_FOLDED], ==, 0);
  g_assert_cmpfloat_with_epsilon(still.values[TC_SCORE_JACOBIAN_MEAN], 1, 1e-6);
  g_assert_cmpfloat_with_epsilon(still.values[TC_SCORE_JACOBIAN_SPREAD], 0, 1e-6);

  /* The mean ratio of areas is the ratio of the muscle's areas, but for pixels at its edges. */
  double muscle[2] = {0};
  for (gsize i = 0; i < scan->ed_labels->count; i++) {
    muscle[0] += scan->ed_labels->u8[i] == TC_LABEL_MYOCARDIUM;
    muscle[1] += scan->es_labels->u8[i] == TC_LABEL_MYOCARDIUM;
  }
  g_assert_cmpfloat_with_epsilon(exact.values[TC_SCORE_JACOBIAN_MEAN], muscle[1] / muscle[0], 0.06);
}

static void lose_muscle_and_systole(TcResult *result, const TcScan *scan) {
  TcArray *labels = result->labels;
  for (gsize i = 0; i < labels->count; i++)
    if (labels->u8[i] == TC_LABEL_MYOCARDIUM)
      labels->u8[i] = TC_LABEL_NONE;
  memcpy(tc_array_at(labels, scan->es_frame), tc_array_at(labels, scan->ed_frame),
         labels->count / labels->dims[0]);
}

static void test_masks(void) {
  g_autoptr(TcScan) scan = tc_input_from_phantom(&phantom, NULL);
  TcScorecard exact = mark(scan, NULL), spoilt = mark(scan, lose_muscle_and_systole);
  g_assert_cmpfloat(exact.values[TC_SCORE_DICE], ==, 1);
  g_assert_cmpfloat(exact.values[TC_SCORE_HAUSDORFF], ==, 0);
  g_assert_cmpfloat(exact.values[TC_SCORE_LV_EF_ERROR], ==, 0);
  g_assert_cmpfloat(spoilt.values[TC_SCORE_DICE_MYOCARDIUM], ==, 0);
  g_assert_cmpfloat(spoilt.values[TC_SCORE_MYOCARDIUM_BIAS], ==, -100);
  g_assert_cmpfloat(spoilt.values[TC_SCORE_HAUSDORFF], >, 1);
  g_assert_cmpfloat_with_epsilon(spoilt.values[TC_SCORE_LV_EF_ERROR],
                                 tc_phantom_truth(&phantom).values[TC_LV_EF], 3);
}

static void test_unknown(void) {
  g_autoptr(TcScan) scan = tc_phantom_scan(&phantom, NULL);
  TcScorecard card = mark(scan, NULL);
  g_assert_cmpfloat_with_epsilon(card.values[TC_SCORE_SSIM], 1, 1e-6);
  for (TcScore score = TC_SCORE_DICE; score < TC_N_SCORES; score++)
    g_assert_true(isnan(card.values[score]));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/marker/motion", test_motion);
  g_test_add_func("/marker/masks", test_masks);
  g_test_add_func("/marker/unknown", test_unknown);
  return g_test_run();
}
