/* The shipped model, on the phantom that it has never seen. */
#include "base/tc-fft.h"
#include "base/tc-random.h"
#include "cpu/tc-cpu.h"
#include "io/tc-scan.h"
#include "measure/tc-scores.h"
#include "mri/tc-sampling.h"
#include "mri/tc-simulation.h"
#include "network/tc-cascade.h"
#include "network/tc-masks.h"
#include "phantom/tc-phantom.h"
#include "support/tc-reader.h"

#include <math.h>

static TcModel *model;
static TcBackend *backend;

typedef struct {
  TcGeometry geometry;
  TcResult *truth;
  TcLines *lines;
} Scene;

static void clear_scene(Scene *scene) {
  tc_result_unref(scene->truth);
  tc_lines_free(scene->lines);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scene, clear_scene)

static Scene undersample(int nx, int ny, int frames, int coils, TcPattern pattern) {
  TcPhantom phantom = {nx, ny, 1, frames};
  g_autoptr(GRand) random = g_rand_new_with_seed(7);
  Scene scene = {tc_phantom_geometry(&phantom), tc_phantom_result(&phantom, 0), NULL};
  g_autoptr(TcArray) mask = tc_sampling_mask(frames, ny, 8, pattern, random);
  scene.lines = tc_simulate(scene.truth->images, mask, &(TcSimulation){.coils = coils}, random);
  return scene;
}

static TcCascade *start(const Scene *scene, TcBackend *device) {
  return tc_cascade_new(model, device, &scene->geometry, tc_read_same_lines, scene->lines);
}

static TcResult *run(const Scene *scene, TcBackend *device) {
  g_autoptr(TcCascade) cascade = start(scene, device);
  g_autoptr(GError) error = NULL;
  TcResult *result = tc_cascade_run(cascade, 0, &error);
  g_assert_no_error(error);
  return result;
}

static double psnr_db(const TcArray *truth, const TcArray *images) {
  g_autoptr(TcArray) wanted = tc_array_magnitude(truth), got = tc_array_magnitude(images);
  return tc_psnr_db(wanted, got, NULL);
}

static void assert_same(const TcArray *a, const TcArray *b) {
  g_assert_cmpmem(a->data, tc_array_bytes(a), b->data, tc_array_bytes(b));
}

static void test_every_task_is_done(gconstpointer coils) {
  g_auto(Scene) scene =
      undersample(110, 120, 16, GPOINTER_TO_INT(coils),
                  GPOINTER_TO_INT(coils) > 1 ? TC_PATTERN_LATTICE : TC_PATTERN_RANDOM);
  g_autoptr(TcCascade) cascade = start(&scene, backend);
  g_autoptr(TcTrace) trace = tc_cascade_trace(cascade, 0, NULL);
  const TcResult *truth = scene.truth, *last = trace->results->pdata[trace->results->len - 1];
  double shared_db = psnr_db(truth->images, trace->view_shared);
  g_assert_cmpfloat(shared_db, >, psnr_db(truth->images, trace->zero_filled));
  g_assert_cmpfloat(psnr_db(truth->images, last->images), >, shared_db + 2);
  for (TcLabel label = TC_LABEL_RV; label <= TC_LABEL_LV; label++)
    g_assert_cmpfloat(tc_dice(truth->labels->u8, last->labels->u8, last->labels->count, label), >,
                      0.75);

  /* The wall is followed from ED into systole with less than half the error of standing still. */
  double missed = 0, moved = 0;
  for (int y = 0; y < 120; y++)
    for (int x = 0; x < 110; x++)
      if (truth->labels->u8[y * 110 + x] == TC_LABEL_MYOCARDIUM) {
        TcPoint wanted = tc_motion_follow(&truth->motion, (TcPoint){x, y}, 0, 6);
        TcPoint got = tc_motion_follow(&last->motion, (TcPoint){x, y}, 0, 6);
        missed += hypotf(got.x - wanted.x, got.y - wanted.y);
        moved += hypotf(x - wanted.x, y - wanted.y);
      }
  g_assert_cmpfloat(missed, <, moved / 2);

  g_autoptr(TcResult) again = tc_cascade_run(cascade, 0, NULL);
  g_assert_cmpfloat(psnr_db(last->images, again->images), >, 55);
}

static void test_any_size_agrees_with_its_data(void) {
  const int sizes[][3] = {{37, 45, 1}, {50, 34, 2}, {33, 47, 5}};
  for (gsize i = 0; i < G_N_ELEMENTS(sizes); i++) {
    g_auto(Scene) scene = undersample(sizes[i][0], sizes[i][1], sizes[i][2], 1, TC_PATTERN_RANDOM);
    g_autoptr(TcResult) result = run(&scene, backend);
    g_assert_true(tc_array_same_shape(result->labels, scene.truth->labels));
    g_autoptr(TcArray) kspace = tc_array_copy(result->images), data = tc_lines_fill(scene.lines, 0);
    g_autoptr(TcArray) sizes_of_data = tc_array_magnitude(data);
    float largest = tc_quantile(sizes_of_data->f32, data->count, 1);
    tc_fft(kspace, 1, TC_TO_KSPACE);
    for (gsize at = 0; at < data->count; at++)
      if (scene.lines->mask->u8[at / sizes[i][0]])
        g_assert_cmpfloat(cabsf(kspace->c32[at] - data->c32[at]), <, 1e-5 * largest);
  }
}

static void test_threads_do_not_change_the_result(void) {
  g_auto(Scene) scene = undersample(64, 56, 6, 2, TC_PATTERN_RANDOM);
  for (gsize large_bytes = 0; large_bytes <= G_MAXINT; large_bytes += G_MAXINT) {
    g_autoptr(TcBackend) one = tc_cpu_new(1, TC_CPU_FAST), three = tc_cpu_new(3, TC_CPU_FAST);
    tc_cpu_set_large_bytes(one, large_bytes);
    tc_cpu_set_large_bytes(three, large_bytes);
    g_autoptr(TcResult) a = run(&scene, one), b = run(&scene, three);
    assert_same(a->images, b->images);
    assert_same(a->labels, b->labels);
    assert_same(a->motion.velocity, b->motion.velocity);
  }
}

static void test_order_of_work_and_scale_do_not_matter(void) {
  g_auto(Scene) scene = undersample(64, 56, 4, 1, TC_PATTERN_RANDOM);
  g_autoptr(TcBackend) whole = tc_cpu_new(1, TC_CPU_EXACT), by_frame = tc_cpu_new(2, TC_CPU_EXACT);
  tc_cpu_set_large_bytes(by_frame, 0);
  g_autoptr(TcResult) a = run(&scene, whole);
  for (gsize i = 0; i < scene.lines->samples->count; i++)
    scene.lines->samples->c32[i] *= 0x1p-70F;
  g_autoptr(TcResult) b = run(&scene, by_frame);
  for (gsize i = 0; i < b->images->count; i++)
    b->images->c32[i] *= 0x1p70F;
  g_assert_cmpfloat(psnr_db(a->images, b->images), >, 90);
}

/* It has more slices than the survey keeps its first looks for. */
static void test_like_slices_of_a_tall_stack_come_out_alike(void) {
  g_auto(Scene) scene = undersample(64, 56, 4, 1, TC_PATTERN_RANDOM);
  scene.geometry.slices = 28;
  g_autoptr(TcCascade) cascade = start(&scene, backend);
  g_autoptr(TcResult) low = tc_cascade_run(cascade, 1, NULL);
  g_autoptr(TcResult) high = tc_cascade_run(cascade, 26, NULL);
  g_assert_true(tc_cascade_found_heart(cascade));
  assert_same(low->confidence, high->confidence);
  assert_same(low->motion.velocity, high->motion.velocity);
}

static gboolean read_same_images(gpointer data, int slice G_GNUC_UNUSED,
                                 TcLines **lines G_GNUC_UNUSED, TcArray **images,
                                 GError **error G_GNUC_UNUSED) {
  *images = tc_array_ref(data);
  return TRUE;
}

static void test_no_heart_is_found_where_there_is_none(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  TcGeometry geometry = tc_geometry_of_size(128, 128, 2, 2);
  for (int kind = 0; kind < 3; kind++) { /* nothing, noise, and a bottle of water */
    g_autoptr(TcArray) images = tc_array_new(TC_F32, 2, 128, 128);
    for (int i = 0; i < (int)images->count; i++) {
      int x = i % 128 - 64, y = i / 128 % 128 - 64;
      images->f32[i] =
          (kind > 0) * fabs(tc_random_normal(random)) + (kind == 2 && hypot(x, y) < 45) * 30;
    }
    g_autoptr(TcCascade) cascade =
        tc_cascade_new(model, backend, &geometry, read_same_images, images);
    g_autoptr(TcResult) result = tc_cascade_run(cascade, 1, NULL);
    g_assert_false(tc_cascade_found_heart(cascade));
    for (gsize i = 0; i < result->labels->count; i++)
      g_assert_cmpint(result->labels->u8[i], ==, TC_LABEL_NONE);
  }
}

/* Pictures of 12 by 5 pixels. */
static void assert_cleaned(TcMaskLimits limits, const char *before, const char *after) {
  float shares[60][TC_N_LABELS] = {0};
  for (int i = 0; i < 60; i++)
    shares[i][MAX(g_ascii_digit_value(before[i]), 0)] = 1;
  TcView box = {12, 5, {5.5F, 2}, {1, 0}, {0, 1}};
  g_autoptr(TcArray) labels = tc_array_new(TC_U8, 1, 5, 12);
  g_autoptr(TcArray) confidence = tc_array_copy(labels);
  tc_masks_decide(shares[0], &box, limits, labels, confidence);
  for (int i = 0; i < 60; i++) {
    g_assert_cmpint(labels->u8[i], ==, MAX(g_ascii_digit_value(after[i]), 0));
    g_assert_cmpint(confidence->u8[i], ==, before[i] == after[i] ? 255 : 0);
  }
}

static void test_masks_keep_one_piece_of_each(void) {
  const char *before = "111.22222.2."
                       "1.1.23332..1"
                       "111.23232.1."
                       "....23332..."
                       ".3..22222...";
  assert_cleaned((TcMaskLimits){{6, 2}, 3, 0, 0, FALSE, 9, 9}, before,
                 "111.22222..."
                 "111.23332..."
                 "111.23332..."
                 "....23332..."
                 "....22222...");
  /* With the axis elsewhere, the LV is the stray pixel there and not the large ring. */
  assert_cleaned((TcMaskLimits){{11, 0}, 1, 0, 0, FALSE, 9, 9}, before,
                 "111.......2."
                 "111........."
                 "111........."
                 "............"
                 "............");
  assert_cleaned((TcMaskLimits){{11, 0}, 1, 2, 10, FALSE, 9, 9}, before,
                 "............"
                 "............"
                 "............"
                 "............"
                 "............");
}

static void test_masks_keep_the_rv_beside_the_lv(void) {
  const TcMaskLimits limits = {{4, 2}, 3, 0, 0, FALSE, 2, 4};
  assert_cleaned(limits,
                 "...222..1111"
                 "11.232..1111"
                 "11.232..1111"
                 "...222..1111"
                 "............",
                 "...222......"
                 "11.232......"
                 "11.232......"
                 "...222......"
                 "............");
  assert_cleaned(limits,
                 ".........111"
                 "11.......111"
                 "11.......111"
                 ".........111"
                 "............",
                 "............"
                 "11.........."
                 "11.........."
                 "............"
                 "............");
}

static void test_masks_need_a_wall_round_half_the_lv(void) {
  const TcMaskLimits limits = {{6, 2}, 9, 0, 0, FALSE, 1, 0};
  const char *mostly_closed = "....2222...."
                              "..112333...."
                              "..112333...."
                              "....2333...."
                              "....2222....";
  const char *cut_by_the_image = "............"
                                 "..........22"
                                 "..........23"
                                 "..........23"
                                 "..........23";
  assert_cleaned(limits, mostly_closed, mostly_closed);
  assert_cleaned(limits, cut_by_the_image, cut_by_the_image);
  assert_cleaned(limits,
                 "....22......"
                 "..112333...."
                 "..112333...."
                 "....2333...."
                 "............",
                 "............"
                 "..11........"
                 "..11........"
                 "............"
                 "............");
}

/* Each letter is a frame: an LV that is closed (c) or open (o), or none. */
static void assert_kept(gboolean starts_at_ed, const char *before, const char *after) {
  int frames = (int)strlen(before);
  g_autoptr(TcArray) shares = tc_array_new(TC_F32, frames, 9, 9, TC_N_LABELS);
  for (int i = 0; i < frames * 81; i++) {
    int ring = MAX(ABS(i % 9 - 4), ABS(i / 9 % 9 - 4));
    TcLabel wall = before[i / 81] == 'c' ? TC_LABEL_MYOCARDIUM : TC_LABEL_NONE;
    TcLabel label = before[i / 81] == '.' || ring > 2 ? TC_LABEL_NONE
                    : ring < 2                        ? TC_LABEL_LV
                                                      : wall;
    shares->f32[i * TC_N_LABELS + label] = 1;
  }
  TcView box = {9, 9, {4, 4}, {1, 0}, {0, 1}};
  g_autoptr(TcArray) labels = tc_array_new(TC_U8, frames, 9, 9);
  g_autoptr(TcArray) confidence = tc_array_copy(labels);
  tc_masks_decide(shares->f32, &box, (TcMaskLimits){{4, 4}, 9, 0, 0, starts_at_ed, 1, 0}, labels,
                  confidence);
  for (int t = 0; t < frames; t++) {
    g_assert_cmpint(labels->u8[t * 81 + 40], ==, after[t] == '.' ? TC_LABEL_NONE : TC_LABEL_LV);
    g_assert_cmpint(confidence->u8[t * 81 + 40], ==, before[t] == after[t] ? 255 : 0);
  }
}

static void test_masks_tell_the_atrium_by_its_beat(void) {
  assert_kept(TRUE, "cccoocccc", "cccoocccc");
  assert_kept(TRUE, "coo....oo", "c........");
  assert_kept(TRUE, "...cccccccccccccc...", "....................");
  assert_kept(FALSE, "...cccccccccccccc...", "...cccccccccccccc...");
  assert_kept(TRUE, "..ccc..c..cc...cccc.", "..ccc..........cccc.");
  assert_kept(TRUE, ".c", ".c");
}

static void test_a_cine_may_start_at_any_phase(void) {
  TcPhantom phantom = {110, 120, 1, 10};
  TcGeometry geometry = tc_phantom_geometry(&phantom);
  g_autoptr(TcResult) truth = tc_phantom_result(&phantom, 0);
  g_autoptr(TcArray) magnitude = tc_array_magnitude(truth->images);
  float bright = tc_quantile(magnitude->f32, magnitude->count, 0.99);
  for (int start = 0; start <= 4; start += 4) {
    g_autoptr(TcArray) images = tc_array_copy(magnitude);
    for (gsize i = 0; i < images->count; i++)
      images->f32[i] = magnitude->f32[(i + start * images->count / 10) % images->count] / bright;
    g_autoptr(GPtrArray) sketches = g_ptr_array_new_with_free_func((GDestroyNotify)tc_array_unref);
    g_ptr_array_add(sketches, tc_survey_sketch(model, &geometry, images));
    TcSurvey survey;
    g_assert_true(tc_survey(model, backend, &geometry, sketches, &survey, NULL));
    g_assert_cmpint(survey.starts_at_ed, ==, start == 0);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_autoptr(TcModel) shipped = model = tc_model_open(NULL, NULL);
  g_autoptr(TcBackend) cpu = backend = tc_cpu_new(1, TC_CPU_FAST);
  g_assert_true(shipped && cpu);
  g_test_add_data_func("/cascade/one-coil", GINT_TO_POINTER(1), test_every_task_is_done);
  g_test_add_data_func("/cascade/four-coils", GINT_TO_POINTER(4), test_every_task_is_done);
  g_test_add_func("/cascade/any-size", test_any_size_agrees_with_its_data);
  g_test_add_func("/cascade/threads", test_threads_do_not_change_the_result);
  g_test_add_func("/cascade/order-and-scale", test_order_of_work_and_scale_do_not_matter);
  g_test_add_func("/cascade/tall-stack", test_like_slices_of_a_tall_stack_come_out_alike);
  g_test_add_func("/cascade/no-heart", test_no_heart_is_found_where_there_is_none);
  g_test_add_func("/masks/one-piece", test_masks_keep_one_piece_of_each);
  g_test_add_func("/masks/rv-beside-lv", test_masks_keep_the_rv_beside_the_lv);
  g_test_add_func("/masks/half-a-wall", test_masks_need_a_wall_round_half_the_lv);
  g_test_add_func("/masks/atrium", test_masks_tell_the_atrium_by_its_beat);
  g_test_add_func("/survey/start", test_a_cine_may_start_at_any_phase);
  return g_test_run();
}
