#include "mri/tc-acquisition.h"
#include "mri/tc-maps.h"
#include "mri/tc-sampling.h"
#include "mri/tc-simulation.h"

#include <math.h>

static int count_lines(const TcArray *mask, int frame) {
  int count = 0;
  for (int ky = 0; ky < mask->dims[1]; ky++)
    count += mask->u8[frame * mask->dims[1] + ky];
  return count;
}

static void test_random_pattern_has_its_acceleration(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int trial = 0; trial < 100; trial++) {
    int rows = g_rand_int_range(random, 64, 300), acceleration = g_rand_int_range(random, 1, 17);
    g_autoptr(TcArray) mask = tc_sampling_mask(3, rows, acceleration, TC_PATTERN_RANDOM, random);
    for (int frame = 0; frame < 3; frame++) {
      g_assert_cmpint(count_lines(mask, frame), ==, lround((double)rows / acceleration));
      g_assert_true(mask->u8[frame * rows + rows / 2]);
    }
  }
}

static void test_lattice_visits_every_line(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  for (int acceleration = 2; acceleration <= 16; acceleration++) {
    g_autoptr(TcArray) mask =
        tc_sampling_mask(acceleration, 95, acceleration, TC_PATTERN_LATTICE, random);
    for (int ky = 0; ky < 95; ky++) {
      int visits = 0;
      for (int frame = 0; frame < acceleration; frame++)
        visits += mask->u8[frame * 95 + ky];
      g_assert_cmpint(visits, ==, ky >= 45 && ky < 49 ? acceleration : 1);
    }
  }
}

/* Still, and filling the field of view to its edges. */
static TcArray *chequered_body(int frames, int ny, int nx, float scale) {
  TcArray *images = tc_array_new(TC_F32, frames, ny, nx);
  for (int i = 0; i < (int)images->count; i++)
    images->f32[i] = scale * ((i % nx / 7 + i / nx % ny / 9) % 2 ? 1 : 0.3F);
  return images;
}

static void test_maps_explain_the_coils(void) {
  for (int coils = 1; coils <= 8; coils += 7) {
    g_autoptr(GRand) random = g_rand_new_with_seed(coils);
    g_autoptr(TcArray) body = chequered_body(8, 95, 101, 1);
    g_autoptr(TcArray) seen = tc_simulate_coils(body, &(TcSimulation){.coils = coils}, random);
    g_autoptr(TcArray) mask = tc_sampling_mask(8, 95, 8, TC_PATTERN_LATTICE, random);
    g_autoptr(TcLines) lines = tc_lines_acquire(seen, mask);
    g_autoptr(TcAcquisition) acquisition = tc_acquisition_new(lines, 0);
    g_autoptr(TcArray) combined = tc_maps_combine(acquisition->sensitivities, seen);
    /* The real part alone gives the body back, at the edges too. */
    for (gsize i = 0; i < body->count; i++)
      g_assert_cmpfloat_with_epsilon(crealf(combined->c32[i]), body->f32[i], 0.01);
  }
}

/* Real scans have steep phase, with steps at fat, and sometimes a coil that gives nothing. */
static void test_maps_withstand_rough_phase(void) {
  for (int seed = 1; seed <= 6; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(TcArray) body = chequered_body(8, 95, 101, 1);
    g_autoptr(TcArray) seen =
        tc_simulate_coils(body, &(TcSimulation){.rough = TRUE, .coils = 8}, random);
    memset(seen->data, 0, seed % 2 * tc_array_bytes(seen) / 8);
    g_autoptr(TcArray) mask = tc_sampling_mask(8, 95, 8, TC_PATTERN_LATTICE, random);
    g_autoptr(TcLines) lines = tc_lines_acquire(seen, mask);
    g_autoptr(TcAcquisition) acquisition = tc_acquisition_new(lines, 0);
    g_autoptr(TcArray) combined = tc_maps_combine(acquisition->sensitivities, seen);
    for (gsize i = 0; i < body->count; i++) {
      double power = 0;
      for (int coil = 0; coil < 8; coil++)
        power += pow(cabsf(seen->c32[coil * body->count + i]), 2);
      g_assert_cmpfloat_with_epsilon(cabsf(combined->c32[i]) / sqrt(power), 1, 0.02);
    }
  }
}

static void test_full_lines_keep_their_scale(void) {
  for (int power = -30; power <= 30; power += 30) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(TcArray) body = chequered_body(2, 21, 13, powf(10, power));
    g_autoptr(TcArray) mask = tc_sampling_mask(2, 21, 1, TC_PATTERN_RANDOM, random);
    g_autoptr(TcLines) lines =
        tc_simulate(body, mask, &(TcSimulation){.rough = TRUE, .coils = 3}, random);
    g_autoptr(TcArray) images = tc_reconstruct_full(lines, 21);
    g_autoptr(TcArray) magnitude = tc_array_magnitude(images);
    for (gsize i = 0; i < body->count; i++)
      g_assert_cmpfloat_with_epsilon(magnitude->f32[i] / body->f32[i], 1, 1e-4);
    g_autoptr(TcAcquisition) acquisition = tc_acquisition_new(lines, 0);
    g_assert_cmpfloat_with_epsilon(log10f(acquisition->scale), power, 0.05);
  }
}

static void test_noise_has_its_level(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(4);
  g_autoptr(TcArray) body = chequered_body(4, 40, 50, 200);
  g_autoptr(TcArray) mask = tc_sampling_mask(4, 40, 1, TC_PATTERN_RANDOM, random);
  g_autoptr(TcLines) lines = tc_lines_new(mask, 2, 50);
  tc_simulate_noise(lines, body, 0.01, random);
  double power = 0;
  for (gsize i = 0; i < lines->samples->count; i++)
    power += pow(cabsf(lines->samples->c32[i]), 2) / lines->samples->count;
  g_assert_cmpfloat_with_epsilon(sqrt(power), 2, 0.03);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/sampling/random", test_random_pattern_has_its_acceleration);
  g_test_add_func("/sampling/lattice", test_lattice_visits_every_line);
  g_test_add_func("/maps/explain-the-coils", test_maps_explain_the_coils);
  g_test_add_func("/acquisition/scale", test_full_lines_keep_their_scale);
  g_test_add_func("/simulation/noise", test_noise_has_its_level);
  g_test_add_func("/maps/rough-phase", test_maps_withstand_rough_phase);
  return g_test_run();
}
