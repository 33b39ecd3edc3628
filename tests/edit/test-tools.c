/* The tools, on a drawn heart whose every pixel is known. */
#include "edit/tc-edit.h"
#include "edit/tc-stroke.h"
#include "support/tc-fixture.h"

#include <math.h>

enum {
  NX = 121,
  NY = 110,
  CENTRE_X = 70,
  CENTRE_Y = 50,
  CAVITY_RADIUS = 14,
  WALL_RADIUS = 22,
};

static const TcPhantom phantom = {NX, NY, 2, 2};

/* A ring, with the RV against its left side. The second slice's is the less sure. */
static void draw_heart(TcResult *result, int slice) {
  for (gsize i = 0; i < result->labels->count; i++) {
    int x = (int)(i % NX) - CENTRE_X, y = (int)(i / NX % NY) - CENTRE_Y;
    result->labels->u8[i] = hypot(x, y) <= CAVITY_RADIUS ? TC_LABEL_LV
                            : hypot(x, y) <= WALL_RADIUS ? TC_LABEL_MYOCARDIUM
                            : hypot(x + 22, y) <= 15     ? TC_LABEL_RV
                                                         : TC_LABEL_NONE;
    result->confidence->u8[i] = 250 - 50 * slice;
  }
}

static TcStudy *open_heart(void) {
  g_autofree char *path = tc_fixture_write_study("study.h5", &phantom, draw_heart);
  return tc_fixture_open(path, TC_STUDY_WRITE);
}

/* Points are relative to the centre. */
static void drag(TcStudy *study, TcToolSettings settings, const TcPoint *points, int count) {
  g_autoptr(TcStroke) stroke = tc_stroke_new(study, 0, 0, &settings, NULL);
  for (int i = 0; i < count; i++)
    tc_stroke_add_point(stroke, (TcPoint){points[i].x + CENTRE_X, points[i].y + CENTRE_Y});
  tc_assert_succeeds(tc_stroke_finish(stroke, &error));
}

static TcLabel label_at(TcStudy *study, int x, int y) {
  g_autoptr(TcArray) mask = tc_edit_copy(study, 0, 0, NULL);
  return mask->u8[(y + CENTRE_Y) * NX + x + CENTRE_X];
}

static int count_label(TcStudy *study, TcLabel label) {
  g_autoptr(TcArray) mask = tc_edit_copy(study, 0, 0, NULL);
  int count = 0;
  for (gsize i = 0; i < mask->count; i++)
    count += mask->u8[i] == label;
  return count;
}

static void test_brush_is_sized_in_mm(void) {
  g_autoptr(TcStudy) study = open_heart();
  double pixel_mm = tc_study_get_info(study)->geometry.spacing_mm[0];
  drag(study, (TcToolSettings){TC_TOOL_BRUSH, TC_LABEL_RV, FALSE, 5},
       (TcPoint[]){{-10.25F, 40}, {10.25F, 40}}, 2);
  for (int y = 30; y < 50; y++)
    for (int x = -20; x <= 20; x++) {
      double distance_mm = hypot(fmax(ABS(x) - 10.25, 0), y - 40) * pixel_mm;
      g_assert_cmpint(label_at(study, x, y), ==, distance_mm <= 5 ? TC_LABEL_RV : TC_LABEL_NONE);
    }
}

static void test_stroke_that_touches_nothing(void) {
  g_autoptr(TcStudy) study = open_heart();
  drag(study, (TcToolSettings){TC_TOOL_BRUSH, TC_LABEL_LV, FALSE, 4},
       (TcPoint[]){{-1e9F, -300}, {1e9F, -300}}, 2);
  drag(study, (TcToolSettings){TC_TOOL_BRUSH, TC_LABEL_RV, TRUE, 4}, &(TcPoint){0, 0}, 1);
  drag(study, (TcToolSettings){TC_TOOL_LASSO, TC_LABEL_RV, FALSE, 4}, NULL, 0);
  g_assert_cmpint(tc_fixture_get_status(study), ==, TC_STATUS_PREDICTED);
}

static void test_erasing_respects_anatomy(void) {
  static const struct {
    TcLabel erased;
    TcPoint from, to;
    TcLabel left; /* at `to` */
  } cases[] = {
      {TC_LABEL_LV, {16, 0}, {13, 0}, TC_LABEL_MYOCARDIUM},
      {TC_LABEL_LV, {0, 0}, {1, 0}, TC_LABEL_MYOCARDIUM},
      {TC_LABEL_MYOCARDIUM, {12, 0}, {15, 0}, TC_LABEL_LV},
      {TC_LABEL_MYOCARDIUM, {25, 0}, {21, 0}, TC_LABEL_NONE},
      {TC_LABEL_MYOCARDIUM, {-25, 0}, {-21, 0}, TC_LABEL_RV},
      {TC_LABEL_MYOCARDIUM, {0, 30}, {0, 15}, TC_LABEL_NONE},
      {TC_LABEL_MYOCARDIUM, {0, -18}, {1, -18}, TC_LABEL_MYOCARDIUM},
      {TC_LABEL_RV, {-40, 0}, {-30, 0}, TC_LABEL_NONE},
  };
  g_autoptr(TcStudy) study = open_heart();
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    drag(study, (TcToolSettings){TC_TOOL_BRUSH, cases[i].erased, TRUE, 3},
         (TcPoint[]){cases[i].from, cases[i].to}, 2);
    g_assert_cmpint(label_at(study, cases[i].to.x, cases[i].to.y), ==, cases[i].left);
    tc_assert_succeeds(tc_edit_restore(study, TC_EVERY, TC_EVERY, &error));
  }
  /* A stray piece of cavity has no wall to join. */
  drag(study, (TcToolSettings){TC_TOOL_BRUSH, TC_LABEL_LV, FALSE, 3}, &(TcPoint){0, 40}, 1);
  drag(study, (TcToolSettings){TC_TOOL_BRUSH, TC_LABEL_LV, TRUE, 6}, &(TcPoint){0, 40}, 1);
  g_assert_cmpint(label_at(study, 0, 40), ==, TC_LABEL_NONE);
}

static void test_lasso(void) {
  g_autoptr(TcStudy) study = open_heart();
  int cavity = count_label(study, TC_LABEL_LV);
  const TcPoint square[] = {{-24.5F, -24.5F}, {24.5F, -24.5F}, {24.5F, 24.5F}, {-24.5F, 24.5F}};
  drag(study, (TcToolSettings){TC_TOOL_LASSO, TC_LABEL_MYOCARDIUM, FALSE, 0}, square, 4);
  g_assert_cmpint(count_label(study, TC_LABEL_LV), ==, cavity);
  g_assert_cmpint(count_label(study, TC_LABEL_MYOCARDIUM), ==, 49 * 49 - cavity);
}

static void test_nudge(void) {
  g_autoptr(TcStudy) study = open_heart();
  TcToolSettings nudge = {TC_TOOL_NUDGE, TC_LABEL_LV, FALSE, 4.6};
  drag(study, nudge, (TcPoint[]){{5, 0}, {14, 0}}, 2);
  g_assert_cmpint(label_at(study, 17, 0), ==, TC_LABEL_LV);
  g_assert_cmpint(label_at(study, 18, 0), ==, TC_LABEL_MYOCARDIUM);
  drag(study, nudge, (TcPoint[]){{0, 19}, {0, 14}}, 2);
  g_assert_cmpint(label_at(study, 0, 11), ==, TC_LABEL_MYOCARDIUM);
  g_assert_cmpint(label_at(study, 0, 10), ==, TC_LABEL_LV);
}

static void test_smooth_keeps_size(void) {
  g_autoptr(TcStudy) study = open_heart();
  int cavity = count_label(study, TC_LABEL_LV), wall = count_label(study, TC_LABEL_MYOCARDIUM);
  drag(study, (TcToolSettings){TC_TOOL_BRUSH, TC_LABEL_LV, FALSE, 0.5},
       (TcPoint[]){{10, 0}, {19, 0}}, 2);
  g_assert_cmpint(label_at(study, 18, 0), ==, TC_LABEL_LV);
  for (int i = 0; i < 5; i++)
    tc_assert_succeeds(tc_edit_smooth(study, 0, 0, &error));
  g_assert_cmpint(label_at(study, 18, 0), ==, TC_LABEL_MYOCARDIUM);
  g_assert_cmpfloat_with_epsilon(count_label(study, TC_LABEL_LV), cavity, 0.02 * cavity);
  g_assert_cmpfloat_with_epsilon(count_label(study, TC_LABEL_MYOCARDIUM), wall, 0.02 * wall);
}

static void test_clear_paste_restore(void) {
  g_autoptr(TcStudy) study = open_heart();
  int rv = count_label(study, TC_LABEL_RV), wall = count_label(study, TC_LABEL_MYOCARDIUM);
  tc_assert_succeeds(tc_edit_clear(study, 0, 0, TC_LABEL_RV, &error));
  g_assert_cmpint(count_label(study, TC_LABEL_RV), ==, 0);
  g_assert_cmpint(count_label(study, TC_LABEL_MYOCARDIUM), ==, wall);
  g_autoptr(TcArray) neighbour = tc_edit_copy(study, 1, 0, NULL);
  tc_assert_succeeds(tc_edit_paste(study, 0, 0, neighbour->u8, &error));
  g_assert_cmpint(count_label(study, TC_LABEL_RV), ==, rv);
  tc_assert_succeeds(tc_edit_clear(study, 0, 0, TC_LABEL_NONE, &error));
  tc_assert_succeeds(tc_edit_smooth(study, 0, 0, &error));
  g_assert_cmpint(count_label(study, TC_LABEL_NONE), ==, NX * NY);
  tc_assert_succeeds(tc_edit_restore(study, 0, 0, &error));
  g_autoptr(TcReview) review = tc_study_get_review(study);
  g_assert_cmpint(tc_review_get_kind(review, 0, 0), ==, TC_MASK_PREDICTED);
  g_assert_cmpint(count_label(study, TC_LABEL_RV), ==, rv);
}

static void leave_out_first(TcResult *result, int slice) {
  draw_heart(result, slice);
  for (gsize i = 0; i < result->labels->count; i++)
    if (result->labels->u8[i] == TC_LABEL_NONE)
      result->confidence->u8[i] = G_MAXUINT8;
    else if (slice == 0)
      result->labels->u8[i] = TC_LABEL_NONE;
}

static void test_doubt_in_an_empty_slice(void) {
  g_autofree char *path = tc_fixture_write_study("study.h5", &phantom, leave_out_first);
  g_autoptr(TcStudy) study = tc_fixture_open(path, TC_STUDY_WRITE);
  g_assert_cmpint(tc_edit_find_least_confident(study, 0), ==, 0);
}

static void test_least_confident(void) {
  g_autoptr(TcStudy) study = open_heart();
  g_assert_cmpint(tc_edit_find_least_confident(study, 0), ==, 1);
  tc_assert_succeeds(tc_edit_clear(study, 1, 0, TC_LABEL_RV, &error));
  g_assert_cmpint(tc_edit_find_least_confident(study, 0), ==, 0);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/tools/brush-is-sized-in-mm", test_brush_is_sized_in_mm);
  g_test_add_func("/tools/stroke-that-touches-nothing", test_stroke_that_touches_nothing);
  g_test_add_func("/tools/erasing-respects-anatomy", test_erasing_respects_anatomy);
  g_test_add_func("/tools/lasso", test_lasso);
  g_test_add_func("/tools/nudge", test_nudge);
  g_test_add_func("/tools/smooth-keeps-size", test_smooth_keeps_size);
  g_test_add_func("/tools/clear-paste-restore", test_clear_paste_restore);
  g_test_add_func("/tools/doubt-in-an-empty-slice", test_doubt_in_an_empty_slice);
  g_test_add_func("/tools/least-confident", test_least_confident);
  return g_test_run();
}
