#include "base/tc-blur.h"
#include "base/tc-fft.h"
#include "base/tc-lines.h"
#include "base/tc-motion.h"

#include <math.h>

static TcArray *noise(TcArray *array, guint32 seed) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  for (gsize i = 0; i < tc_array_bytes(array) / sizeof(float); i++)
    array->f32[i] = g_rand_double_range(random, -1, 1);
  return array;
}

static void test_fft_is_centred_and_unitary(void) {
  const int sizes[] = {1, 2, 3, 6, 7, 8, 9, 17, 34, 94, 95, 246, 17 * 19};
  for (gsize size = 0; size < G_N_ELEMENTS(sizes); size++) {
    int n = sizes[size];
    g_autoptr(TcArray) image = noise(tc_array_new(TC_C32, 7, n, 3), n);
    g_autoptr(TcArray) kspace = tc_array_copy(image);
    tc_fft(kspace, 1, TC_TO_KSPACE);
    for (int i = 0, centre = n / 2; i < (int)image->count; i++) {
      int k = i / 3 % n;
      double complex sum = 0;
      for (int y = 0; y < n; y++)
        sum += image->c32[i + 3 * (y - k)] * cexp(-2 * G_PI * I * (k - centre) * (y - centre) / n);
      g_assert_cmpfloat(cabs(kspace->c32[i] - sum / sqrt(n)), <, 1e-5);
    }
    tc_fft(kspace, 1, TC_TO_IMAGE);
    for (gsize i = 0; i < image->count; i++)
      g_assert_cmpfloat(cabsf(kspace->c32[i] - image->c32[i]), <, 1e-5);
  }
}

static void test_quantile(void) {
  float values[1000];
  for (int i = 0; i < 1000; i++)
    values[i] = i * 7 % 1000;
  g_assert_cmpfloat_with_epsilon(tc_quantile(values, 1000, 0.9), 899, 1);
  g_assert_cmpfloat_with_epsilon(tc_quantile(values, 1000, 1), 999, 0.01);
  g_assert_cmpfloat(tc_quantile(values + 1, 1, 0.5), ==, 7);
}

static void test_blur_has_its_width(void) {
  float image[31][21][2] = {0};
  image[15][10][1] = 1;
  tc_blur(&image[0][0][0], 21, 31, 2, 0, 3);
  double total = 0, variance = 0;
  for (int y = 0; y < 31; y++) {
    total += image[y][10][1];
    variance += image[y][10][1] * (y - 15) * (y - 15);
    g_assert_cmpfloat(image[y][10][0] + image[y][11][1], ==, 0);
  }
  g_assert_cmpfloat_with_epsilon(total, 1, 1e-5);
  g_assert_cmpfloat_with_epsilon(sqrt(variance), 3, 0.1); /* the tails are cut off */
}

static void test_full_sampling_is_one_band(void) {
  const struct {
    const char *mask;
    gboolean full;
  } cases[] = {{"111111111111", TRUE},
               {"001111001111", TRUE},
               {"111111011111", FALSE},
               {"110111110111", FALSE},
               {"110000110000", FALSE}};
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(TcArray) mask = tc_array_new(TC_U8, 2, 6);
    for (gsize cell = 0; cell < mask->count; cell++)
      mask->u8[cell] = cases[i].mask[cell] == '1';
    g_autoptr(TcLines) lines = tc_lines_new(mask, 1, 1);
    g_assert_cmpint(tc_lines_are_full(lines), ==, cases[i].full);
  }
}

/* In frame 0 the tissue lies 2 pixels right of the template's, in frame 1 3 pixels below it. */
static void test_motion_direction(void) {
  g_auto(TcMotion) motion = {.to_frame = tc_array_new(TC_F32, 2, 1, 1, 2),
                             .to_template = tc_array_new(TC_F32, 2, 1, 1, 2),
                             .step = 4};
  motion.to_frame->f32[0] = 2;
  motion.to_frame->f32[3] = 3;
  motion.to_template->f32[0] = -2;
  motion.to_template->f32[3] = -3;
  TcPoint moved = tc_motion_follow(&motion, (TcPoint){10, 10}, 0, 1);
  g_assert_cmpfloat(moved.x, ==, 8);
  g_assert_cmpfloat(moved.y, ==, 13);
  g_autoptr(TcArray) field = tc_motion_displacement(&motion, 3, 2, TC_TEMPLATE, 0);
  g_assert_cmpfloat(field->f32[10], ==, 2);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/fft/centred-and-unitary", test_fft_is_centred_and_unitary);
  g_test_add_func("/array/quantile", test_quantile);
  g_test_add_func("/blur/width", test_blur_has_its_width);
  g_test_add_func("/lines/full", test_full_sampling_is_one_band);
  g_test_add_func("/motion/direction", test_motion_direction);
  return g_test_run();
}
