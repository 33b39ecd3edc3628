/* Sorting pictures into cines and stacks, on records alone. */
#include "io/dicom/tc-dicom-stack.h"

#include <math.h>

#define FRAMES 5
#define BEAT_MS 800.0

typedef struct {
  GPtrArray *images, *cines, *stacks;
} Fixture;

static const TcPlane SHORT_AXIS = {
    64, 48, {0}, {{2 / 3., 2 / 3., 1 / 3.}, {-1 / 3., 2 / 3., -2 / 3.}}, {1.5, 1.5}, TRUE};
static const TcPlane AXIAL = {64, 48, {0}, {{1, 0, 0}, {0, 1, 0}}, {1.5, 1.5}, TRUE};

static void set_up(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
  fixture->images = g_ptr_array_new_with_free_func(g_free);
}

static void tear_down(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
  g_ptr_array_unref(fixture->stacks);
  g_ptr_array_unref(fixture->cines);
  g_ptr_array_unref(fixture->images);
}

static TcDicomImage model(int series, TcPlane plane) {
  g_assert_true(tc_plane_complete(&plane));
  return (TcDicomImage){.study = "study",
                        .description = "cine",
                        .technique = "ssfp",
                        .instance_uid = "",
                        .plane = plane,
                        .thickness_mm = 8,
                        .beat_ms = BEAT_MS,
                        .stated_frames = FRAMES,
                        .series_number = series};
}

static void add_cine(Fixture *fixture, TcDicomImage image, double height_mm) {
  g_autofree char *uid = g_strdup_printf("1.%d", image.series_number);
  image.series_uid = g_intern_string(uid);
  image.plane = tc_plane_raised(&image.plane, height_mm);
  for (int frame = 0; frame < image.stated_frames; frame++) {
    image.instance_number = fixture->images->len + 1;
    image.trigger_ms = frame * image.beat_ms / image.stated_frames;
    g_ptr_array_add(fixture->images, g_memdup2(&image, sizeof image));
  }
}

/* Slices 10 mm apart, in one series. */
static void add_stack(Fixture *fixture, TcDicomImage image, int slices) {
  for (int slice = 0; slice < slices; slice++)
    add_cine(fixture, image, 10 * slice);
}

/* Shuffles the pictures, which must make no difference, and gives the stack to open. */
static const TcStack *choose(Fixture *fixture) {
  gpointer *images = fixture->images->pdata;
  for (int i = fixture->images->len - 1; i > 0; i--) {
    int j = g_test_rand_int_range(0, i + 1);
    gpointer swapped = images[i];
    images[i] = images[j];
    images[j] = swapped;
  }
  fixture->cines = tc_cines_from_images(fixture->images);
  fixture->stacks = tc_stacks_from_cines(fixture->cines);

  const TcStack *best = fixture->stacks->pdata[0];
  guint used = 0;
  for (guint i = 0; i < fixture->stacks->len; i++) {
    const TcStack *stack = fixture->stacks->pdata[i];
    used += stack->cines->len;
    best = tc_stack_compare(stack, best) > 0 ? stack : best;
  }
  g_assert_cmpuint(used, ==, fixture->cines->len);
  return best;
}

static void assert_even(const TcStack *stack, guint slices) {
  g_assert_cmpuint(stack->cines->len, ==, slices);
  g_assert_cmpfloat_with_epsilon(stack->step_mm, 10, 0.05);
  for (guint slice = 0; slice < slices; slice++)
    g_assert_cmpint(tc_stack_cine(stack, slice)->frames, ==, FRAMES);
}

static int series_at(const TcStack *stack, int slice) {
  return tc_stack_cine(stack, slice)->first->series_number;
}

static void test_rounded_positions(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
  for (int slice = 0; slice < 12; slice++) {
    TcDicomImage image = model(20 - slice, SHORT_AXIS);
    image.beat_ms += 10 * (slice - 5);
    add_cine(fixture, image, 10 * slice + g_test_rand_double_range(-0.1, 0.1));
  }
  const TcStack *stack = choose(fixture);
  assert_even(stack, 12);
  g_assert_cmpint(series_at(stack, 0), ==, 20);
  g_assert_cmpfloat_with_epsilon(tc_stack_geometry(stack).frame_ms, BEAT_MS / FRAMES, 1e-9);
  g_assert_cmpfloat_with_epsilon(tc_stack_heart_rate_bpm(stack), 75, 1e-9);
}

/* Whichever inner slice is lost, and however short the stack, the rest gives no spacing. */
static void test_missing_slice(void) {
  for (int slices = 4; slices <= 8; slices++)
    for (int lost = 1; lost < slices - 1; lost++) {
      Fixture fixture;
      set_up(&fixture, NULL);
      for (int slice = 0; slice < slices; slice++)
        if (slice != lost)
          add_cine(&fixture, model(slice + 1, SHORT_AXIS), 10 * slice);
      const TcStack *stack = choose(&fixture);
      g_assert_cmpint(stack->cines->len, ==, slices - 1);
      g_assert_true(isnan(stack->step_mm));
      g_assert_cmpint(stack->uneven_after, ==, lost - 1);
      tear_down(&fixture, NULL);
    }
}

static void test_uneven_series(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
  add_stack(fixture, model(1, SHORT_AXIS), 5);
  add_cine(fixture, model(1, SHORT_AXIS), 53);
  const TcStack *stack = choose(fixture);
  g_assert_cmpint(stack->cines->len, ==, 6);
  g_assert_true(isnan(stack->step_mm));
}

static void test_planned_anew(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
  for (int slice = 0; slice < 9; slice++)
    add_cine(fixture, model(1 + slice, SHORT_AXIS), 10 * slice + (slice > 4 ? 3 : 0));
  const TcStack *stack = choose(fixture);
  g_assert_cmpint(stack->cines->len, ==, 9);
  g_assert_cmpint(stack->uneven_after, ==, 4);
}

static void test_shifted_second_stack(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
  for (int slice = 0; slice < 6; slice++) {
    add_cine(fixture, model(1, SHORT_AXIS), 10 * slice);
    add_cine(fixture, model(2, SHORT_AXIS), 10 * slice + 7);
  }
  const TcStack *stack = choose(fixture);
  assert_even(stack, 6);
  g_assert_cmpint(series_at(stack, 0), ==, 2);
}

static void test_repeat_in_new_series(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
  add_stack(fixture, model(1, SHORT_AXIS), 5);
  add_cine(fixture, model(2, SHORT_AXIS), 20);
  const TcStack *stack = choose(fixture);
  assert_even(stack, 5);
  g_assert_cmpint(series_at(stack, 2), ==, 2);
  g_assert_cmpint(stack->repeats, ==, 1);
}

static void test_repeat_in_same_series(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
  TcDicomImage again = model(1, SHORT_AXIS);
  again.beat_ms = 900;
  add_stack(fixture, model(1, SHORT_AXIS), 5);
  add_cine(fixture, again, 20);
  const TcStack *stack = choose(fixture);
  assert_even(stack, 5);
  g_assert_cmpfloat_with_epsilon(tc_cine_frame_ms(tc_stack_cine(stack, 2)), 900. / FRAMES, 1e-9);
}

static void test_broken_off_repeat(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
  add_stack(fixture, model(1, SHORT_AXIS), 5);
  add_cine(fixture, model(2, SHORT_AXIS), 20);
  g_ptr_array_set_size(fixture->images, fixture->images->len - 2);
  assert_even(choose(fixture), 5);
}

static void test_whole_stack_twice(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
  add_stack(fixture, model(1, SHORT_AXIS), 5);
  add_stack(fixture, model(2, SHORT_AXIS), 5);
  const TcStack *stack = choose(fixture);
  assert_even(stack, 5);
  g_assert_cmpint(series_at(stack, 0), ==, 2);
  g_assert_cmpuint(fixture->stacks->len, ==, 2);
}

static void test_planning_slice(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
  add_cine(fixture, model(1, SHORT_AXIS), 25);
  for (int slice = 0; slice < 5; slice++)
    add_cine(fixture, model(2 + slice, SHORT_AXIS), 10 * slice);
  const TcStack *stack = choose(fixture);
  assert_even(stack, 5);
  g_assert_cmpint(stack->off_grid, ==, 1);
}

static void test_among_other_stacks(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
  TcDicomImage tagged = model(3, SHORT_AXIS), still = model(4, SHORT_AXIS);
  tagged.description = "SA_Tagging";
  still.stated_frames = 1;
  add_stack(fixture, model(1, SHORT_AXIS), 8);
  add_stack(fixture, model(2, AXIAL), 14);
  add_stack(fixture, tagged, 9);
  add_stack(fixture, still, 12);
  const TcStack *stack = choose(fixture);
  assert_even(stack, 8);
  g_assert_cmpint(series_at(stack, 7), ==, 1);
  g_assert_cmpuint(fixture->stacks->len, ==, 4);
}

static void test_studies_stay_apart(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
  TcDicomImage other = model(1, SHORT_AXIS);
  other.study = "other";
  add_stack(fixture, model(1, SHORT_AXIS), 5);
  add_cine(fixture, other, 50);
  assert_even(choose(fixture), 5);
}

static void add_test(const char *path, void (*test)(Fixture *, gconstpointer)) {
  g_test_add(path, Fixture, NULL, set_up, test, tear_down);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  add_test("/stacks/rounded-positions", test_rounded_positions);
  g_test_add_func("/stacks/missing-slice", test_missing_slice);
  add_test("/stacks/uneven-series", test_uneven_series);
  add_test("/stacks/planned-anew", test_planned_anew);
  add_test("/stacks/repeat/shifted-stack", test_shifted_second_stack);
  add_test("/stacks/repeat/new-series", test_repeat_in_new_series);
  add_test("/stacks/repeat/same-series", test_repeat_in_same_series);
  add_test("/stacks/repeat/broken-off", test_broken_off_repeat);
  add_test("/stacks/repeat/whole-stack", test_whole_stack_twice);
  add_test("/stacks/planning-slice", test_planning_slice);
  add_test("/stacks/among-others", test_among_other_stacks);
  add_test("/stacks/studies-stay-apart", test_studies_stay_apart);
  return g_test_run();
}
