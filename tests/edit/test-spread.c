/* Spreading, on the phantom with its true motion and a wrong prediction. */
#include "edit/tc-edit.h"
#include "support/tc-fixture.h"

static const TcPhantom phantom = {112, 108, 2, 12};

/* Shifts each mask by three to five pixels, differently in each frame. */
static void shift_masks(TcResult *result, G_GNUC_UNUSED int slice) {
  for (int frame = 0; frame < phantom.frames; frame++) {
    guint8 *mask = tc_array_at(result->labels, frame);
    int shift = 3 + frame % 3 + phantom.nx * (frame % 2 + 2);
    memmove(mask + shift, mask, phantom.nx * phantom.ny - shift);
  }
}

static void empty_masks(TcResult *result, G_GNUC_UNUSED int slice) {
  memset(result->labels->data, TC_LABEL_NONE, result->labels->count);
}

/* The worst Dice of any structure in any frame of a slice. */
static double worst_dice(TcStudy *study, int slice) {
  g_autoptr(TcResult) truth = tc_phantom_result(&phantom, slice);
  g_autoptr(TcArray) labels = tc_study_get_labels(study, slice, NULL);
  double worst = 1;
  for (int frame = 0; frame < phantom.frames; frame++)
    for (TcLabel label = TC_LABEL_RV; label < TC_N_LABELS; label++) {
      const guint8 *a = tc_array_at(labels, frame), *b = tc_array_at(truth->labels, frame);
      double shared = 0, sizes = 0;
      for (int i = 0; i < phantom.nx * phantom.ny; i++) {
        shared += a[i] == label && b[i] == label;
        sizes += (a[i] == label) + (b[i] == label);
      }
      worst = MIN(worst, 2 * shared / sizes);
    }
  return worst;
}

static void correct(TcStudy *study, int slice, int frame) {
  g_autoptr(TcResult) truth = tc_phantom_result(&phantom, slice);
  tc_assert_succeeds(tc_edit_paste(study, slice, frame, tc_array_at(truth->labels, frame), &error));
}

static void check_repair(TcSpoiler spoil) {
  g_autofree char *path = tc_fixture_write_study("study.h5", &phantom, spoil);
  g_autoptr(TcStudy) study = tc_fixture_open(path, TC_STUDY_WRITE);
  TcPhases phases = tc_study_get_choices(study).phases;
  for (int slice = 0; slice < phantom.slices; slice++) {
    correct(study, slice, phases.ed);
    correct(study, slice, phases.es);
  }
  double before = worst_dice(study, 0);
  g_assert_cmpfloat(before, <, 0.6);

  tc_assert_succeeds(tc_edit_spread(study, TC_EVERY, &error));
  g_autoptr(TcReview) review = tc_study_get_review(study);
  for (int slice = 0; slice < phantom.slices; slice++) {
    double after = worst_dice(study, slice);
    g_test_message("Slice %d: worst Dice %.3f", slice + 1, after);
    g_assert_cmpfloat(after, >=, 0.9);
    for (int frame = 0; frame < phantom.frames; frame++)
      g_assert_cmpint(tc_review_get_kind(review, slice, frame), ==,
                      frame == phases.ed || frame == phases.es ? TC_MASK_CORRECTED
                                                               : TC_MASK_CARRIED);
  }
  tc_assert_succeeds(tc_study_undo(study, NULL, &error));
  g_assert_cmpfloat(worst_dice(study, 0), ==, before);
}

static void test_repairs_shifted_masks(void) {
  check_repair(shift_masks);
}

static void test_repairs_missing_masks(void) {
  check_repair(empty_masks);
}

static int count_label(const TcArray *labels, int frame, TcLabel label) {
  const guint8 *mask = tc_array_at(labels, frame);
  int count = 0;
  for (int i = 0; i < phantom.nx * phantom.ny; i++)
    count += mask[i] == label;
  return count;
}

static void test_fades_and_leaves_the_rest(void) {
  g_autofree char *path = tc_fixture_write_study("study.h5", &phantom, NULL);
  g_autoptr(TcStudy) study = tc_fixture_open(path, TC_STUDY_WRITE);
  g_autoptr(TcArray) before = tc_study_get_labels(study, 0, NULL);
  TcPhases phases = tc_study_get_choices(study).phases;
  tc_assert_succeeds(tc_edit_clear(study, 0, phases.ed, TC_LABEL_RV, &error));
  tc_assert_succeeds(tc_edit_spread(study, TC_EVERY, &error));
  g_autoptr(TcArray) after = tc_study_get_labels(study, 0, NULL);
  double last_share = 0;
  for (int frame = phases.ed; frame <= phases.es; frame++) {
    double share =
        (double)count_label(after, frame, TC_LABEL_RV) / count_label(before, frame, TC_LABEL_RV);
    g_assert_cmpfloat(share, >=, last_share);
    g_assert_cmpint(share < 1, ==, frame < phases.es);
    last_share = share;
    for (TcLabel label = TC_LABEL_MYOCARDIUM; label < TC_N_LABELS; label++)
      g_assert_cmpint(count_label(after, frame, label), ==, count_label(before, frame, label));
  }
  g_assert_cmpfloat(worst_dice(study, 1), ==, 1);

  tc_assert_succeeds(tc_edit_restore(study, 0, phases.ed, &error));
  tc_assert_succeeds(tc_edit_spread(study, 0, &error));
  g_assert_cmpfloat(worst_dice(study, 0), ==, 1);
}

/* One frame alone has a piece of muscle in its corner, far from any correction. */
static void add_island(TcResult *result, int slice) {
  shift_masks(result, slice);
  memset(tc_array_at(result->labels, 2), TC_LABEL_MYOCARDIUM, 3);
}

static void test_leaves_no_island(void) {
  g_autofree char *path = tc_fixture_write_study("study.h5", &phantom, add_island);
  g_autoptr(TcStudy) study = tc_fixture_open(path, TC_STUDY_WRITE);
  correct(study, 0, tc_study_get_choices(study).phases.ed);
  tc_assert_succeeds(tc_edit_spread(study, TC_EVERY, &error));
  g_autoptr(TcArray) carried = tc_edit_copy(study, 0, 2, NULL);
  g_autoptr(TcArray) untouched = tc_edit_copy(study, 1, 2, NULL);
  g_assert_cmpint(carried->u8[0], ==, TC_LABEL_NONE);
  g_assert_cmpint(untouched->u8[0], ==, TC_LABEL_MYOCARDIUM);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/spread/repairs-shifted-masks", test_repairs_shifted_masks);
  g_test_add_func("/spread/repairs-missing-masks", test_repairs_missing_masks);
  g_test_add_func("/spread/fades-and-leaves-the-rest", test_fades_and_leaves_the_rest);
  g_test_add_func("/spread/leaves-no-island", test_leaves_no_island);
  return g_test_run();
}
