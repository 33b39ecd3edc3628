#include "base/tc-fft.h"
#include "base/tc-random.h"
#include "coils/tc-coils.h"
#include "coils/tc-whitening.h"

#include <math.h>

enum {
  FRAMES = 4,
  NY = 45,
  NX = 51,
};

static float complex random_complex(GRand *random) {
  double real = tc_random_normal(random);
  return (real + I * tc_random_normal(random)) / G_SQRT2;
}

static double energy(const TcArray *array) {
  double sum = 0;
  for (gsize i = 0; i < 2 * array->count; i++)
    sum += (double)array->f32[i] * array->f32[i];
  return sum;
}

/* Every `step`th line, moved on each frame. */
static TcArray *new_mask(int step) {
  TcArray *mask = tc_array_new(TC_U8, FRAMES, NY);
  for (int i = 0; i < FRAMES * NY; i++)
    mask->u8[i] = (i % NY + i / NY) % step == 0;
  return mask;
}

/* C32 [coil][frame][y][x]: a flat or a speckled object of that brightness, in a ring of coils. */
static TcArray *new_coil_images(int coils, float brightness, GRand *speckle) {
  TcArray *images = tc_array_new(TC_C32, coils, FRAMES, NY, NX);
  for (int i = 0; i < FRAMES * NY * NX; i++) {
    int x = i % NX, y = i / NX % NY;
    float complex place = (2.0f * x / NX - 1) + I * (2.0f * y / NY - 1);
    float value = brightness * (speckle ? g_rand_double_range(speckle, 0.5, 1) : 1);
    for (int coil = 0; coil < coils; coil++)
      images->c32[coil * FRAMES * NY * NX + i] =
          value / (place - 1.8f * cexpf(I * 2 * G_PI * coil / coils));
  }
  return images;
}

static TcLines *acquire(TcArray *images, int step) {
  g_autoptr(TcArray) owned = images;
  g_autoptr(TcArray) mask = new_mask(step);
  return tc_lines_acquire(owned, mask);
}

static TcArray *coil_image(const TcLines *lines, int coil) {
  TcArray *image = tc_lines_fill(lines, coil);
  tc_fft(image, 1, TC_TO_IMAGE);
  return image;
}

static TcArray *sum_of_squares(const TcLines *lines, float scale) {
  TcArray *sum = tc_array_new(TC_F32, FRAMES, NY, NX);
  for (int coil = 0; coil < lines->samples->dims[0]; coil++) {
    g_autoptr(TcArray) image = coil_image(lines, coil);
    for (gsize i = 0; i < sum->count; i++)
      sum->f32[i] += powf(cabsf(image->c32[i]) / scale, 2);
  }
  return sum;
}

static void test_keeps_the_image_at_any_scale(void) {
  static const float scales[] = {1, 1e-25f, 1e25f};
  for (gsize i = 0; i < G_N_ELEMENTS(scales); i++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(TcLines) lines = acquire(new_coil_images(20, scales[i], random), 1);
    g_autoptr(TcLines) compressed = tc_coils_compress(lines);
    g_assert_cmpint(compressed->samples->dims[0], <, TC_MAX_VIRTUAL_COILS);
    g_autoptr(TcArray) before = sum_of_squares(lines, scales[i]);
    g_autoptr(TcArray) after = sum_of_squares(compressed, scales[i]);
    for (gsize pixel = 0; pixel < before->count; pixel++)
      g_assert_cmpfloat_with_epsilon(sqrtf(after->f32[pixel] / before->f32[pixel]), 1, 0.005);
  }
}

/* With a flat object each virtual coil's image is its sensitivity. */
static void test_sensitivities_are_smooth(void) {
  g_autoptr(TcLines) lines = acquire(new_coil_images(12, 1, NULL), 1);
  g_autoptr(TcLines) compressed = tc_coils_compress(lines);
  g_autoptr(TcArray) squares = sum_of_squares(lines, 1);
  g_assert_cmpint(compressed->samples->dims[0], <, 12);
  for (int coil = 0; coil < compressed->samples->dims[0]; coil++) {
    g_autoptr(TcArray) map = coil_image(compressed, coil);
    for (int i = 0; i < NY * NX; i++)
      if (i % NX > 0)
        g_assert_cmpfloat(cabsf(map->c32[i] - map->c32[i - 1]), <, 0.08 * sqrtf(squares->f32[i]));
  }
}

static void test_noise_is_not_taken_for_signal(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  g_autoptr(TcLines) lines = acquire(new_coil_images(8, 1, random), 2);
  g_autoptr(TcLines) clean = tc_coils_compress(lines);
  for (gsize i = 0; i < lines->samples->count; i++)
    lines->samples->c32[i] += 0.015f * random_complex(random);
  g_autoptr(TcLines) noisy = tc_coils_compress(lines);
  g_assert_cmpint(clean->samples->dims[0], <, 7);
  g_assert_cmpint(noisy->samples->dims[0], >=, clean->samples->dims[0]);
  g_assert_cmpint(noisy->samples->dims[0], <=, clean->samples->dims[0] + 1);
}

static void test_independent_coils_are_kept(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  g_autoptr(TcArray) mask = new_mask(3);
  for (int coils = 1; coils <= 10; coils++) {
    g_autoptr(TcLines) lines = tc_lines_new(mask, coils, NX);
    for (gsize i = 0; i < lines->samples->count; i++)
      lines->samples->c32[i] = random_complex(random);
    g_autoptr(TcLines) compressed = tc_coils_compress(lines);
    g_assert_cmpint(compressed->samples->dims[0], ==, MIN(coils, TC_MAX_VIRTUAL_COILS));
    g_assert_true((compressed->samples == lines->samples) == (coils <= TC_MAX_VIRTUAL_COILS));
  }
}

static void test_zeros_stay_zeros(void) {
  g_autoptr(TcArray) mask = new_mask(3);
  g_autoptr(TcLines) lines = tc_lines_new(mask, 12, NX);
  g_autoptr(TcLines) compressed = tc_coils_compress(lines);
  g_assert_cmpfloat(energy(compressed->samples), ==, 0);
}

static void test_whitening_decorrelates(void) {
  enum {
    COILS = 5,
    COUNT = 2000,
  };
  g_autoptr(GRand) random = g_rand_new_with_seed(4);
  g_autoptr(TcArray) noise = tc_array_new(TC_C32, COILS, COUNT);
  for (int i = 0; i < COILS * COUNT; i++)
    noise->c32[i] = 1e-6f * random_complex(random) + (i < COUNT ? 0 : I * noise->c32[i - COUNT]);
  double mean_energy = energy(noise) / COILS;
  g_autoptr(TcArray) whitening = tc_whitening_estimate(noise);
  tc_whitening_apply(whitening, noise);
  for (int a = 0; a < COILS; a++)
    for (int b = 0; b < COILS; b++) {
      double complex product = 0;
      for (int i = 0; i < COUNT; i++)
        product += noise->c32[a * COUNT + i] * conj(noise->c32[b * COUNT + i]);
      g_assert_cmpfloat(cabs(product / mean_energy - (a == b)), <, 0.002);
    }
}

static void test_whitening_needs_usable_noise(void) {
  g_autoptr(TcArray) silent = tc_array_new(TC_C32, 4, 100);
  g_assert_null(tc_whitening_estimate(silent));
  silent->f32[0] = NAN;
  g_assert_null(tc_whitening_estimate(silent));
  g_autoptr(TcArray) few = tc_array_new(TC_C32, 4, 4);
  for (int coil = 0; coil < 4; coil++)
    few->c32[coil * 5] = 1;
  g_assert_null(tc_whitening_estimate(few));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/compression/keeps-the-image-at-any-scale", test_keeps_the_image_at_any_scale);
  g_test_add_func("/compression/sensitivities-are-smooth", test_sensitivities_are_smooth);
  g_test_add_func("/compression/noise-is-not-signal", test_noise_is_not_taken_for_signal);
  g_test_add_func("/compression/independent-coils-are-kept", test_independent_coils_are_kept);
  g_test_add_func("/compression/zeros-stay-zeros", test_zeros_stay_zeros);
  g_test_add_func("/whitening/decorrelates", test_whitening_decorrelates);
  g_test_add_func("/whitening/needs-usable-noise", test_whitening_needs_usable_noise);
  return g_test_run();
}
