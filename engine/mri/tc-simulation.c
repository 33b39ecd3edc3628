#include "mri/tc-simulation.h"

#include "base/tc-blur.h"
#include "base/tc-random.h"

#include <math.h>

/* From the middle of the image, with its longer side running from -1 to 1. */
static float complex position(gsize pixel, int nx, int ny) {
  gsize row = pixel / nx;
  float side = MAX(nx, ny);
  return CMPLXF((2.F * (pixel % nx) - nx + 1) / side, (2.F * row - ny + 1) / side);
}

static float uniform(GRand *random, double limit) {
  return g_rand_double_range(random, -limit, limit);
}

/* A polynomial of the second degree, as a poor shim leaves it. */
static void add_smooth_phase(float *phase, int nx, int ny, double ramp, GRand *random) {
  float a[6];
  for (int i = 0; i < 6; i++)
    a[i] = uniform(random, i == 1 || i == 2 ? ramp : G_PI / 2);
  for (gsize i = 0; i < (gsize)nx * ny; i++) {
    float x = crealf(position(i, nx, ny)), y = cimagf(position(i, nx, ny));
    phase[i] += 2 * a[0] + x * (a[1] + a[3] * x + a[4] * y) + y * (a[2] + a[5] * y);
  }
}

/* Bright, still tissue is taken for fat, and given a step of phase. Gives, from 0 to 1, how much
 * each pixel changes over the beat. */
static float *add_fat_phase(float *phase, const TcArray *images, GRand *random) {
  int frames = images->dims[0], ny = images->dims[1], nx = images->dims[2];
  gsize pixels = (gsize)nx * ny;
  g_autofree float *mean = g_new0(float, pixels), *fat = g_new(float, pixels);
  float *change = g_new0(float, pixels);
  for (int t = 0; t < frames; t++)
    for (gsize i = 0; i < pixels; i++)
      mean[i] += images->f32[t * pixels + i] / frames;
  for (int t = 0; t < frames; t++)
    for (gsize i = 0; i < pixels; i++)
      change[i] += fabsf(images->f32[t * pixels + i] - mean[i]);
  tc_blur(change, nx, ny, 1, 2, 2);
  float busy = tc_quantile(change, pixels, 0.99) + G_MINFLOAT;
  float bright = tc_quantile(mean, pixels, g_rand_double_range(random, 0.7, 0.92));
  float still = g_rand_double_range(random, 0.2, 0.5), edge = g_rand_double_range(random, 0.4, 1.2);
  float step =
      (g_rand_boolean(random) ? G_PI : -G_PI) * MIN(g_rand_double_range(random, 0.3, 1.5), 1);
  for (gsize i = 0; i < pixels; i++) {
    change[i] = MIN(change[i] / busy, 1);
    fat[i] = mean[i] > bright && change[i] < still;
  }
  tc_blur(fat, nx, ny, 1, edge, edge);
  for (gsize i = 0; i < pixels; i++)
    phase[i] += step * fat[i];
  return change;
}

static TcArray *with_phase(const TcArray *images, gboolean rough, GRand *random) {
  int frames = images->dims[0], ny = images->dims[1], nx = images->dims[2];
  gsize pixels = (gsize)nx * ny;
  g_autofree float *phase = g_new0(float, pixels);
  add_smooth_phase(phase, nx, ny, rough ? 11 : G_PI / 2, random);
  g_autofree float *flow = rough ? add_fat_phase(phase, images, random) : NULL;
  float swing = uniform(random, 0.6), start = uniform(random, G_PI);

  TcArray *result = tc_array_new_shaped(TC_C32, 3, images->dims);
  g_autofree float complex *turn = g_new(float complex, pixels);
  for (int t = 0; t < frames; t++) {
    float now = swing * sinf(start + 2 * G_PI * t / frames);
    for (gsize i = 0; i < pixels; i++) {
      if (t == 0 || flow) {
        float angle = phase[i] + (flow ? now * flow[i] : 0);
        turn[i] = CMPLXF(cosf(angle), sinf(angle));
      }
      result->c32[t * pixels + i] = images->f32[t * pixels + i] * turn[i];
    }
  }
  return result;
}

/* C32 [coil][pixel], with a root sum of squares of 1. */
static TcArray *ring_of_coils(int coils, int nx, int ny, GRand *random) {
  TcArray *maps = tc_array_new(TC_C32, coils, nx * ny);
  float first = g_rand_double(random), radius = g_rand_double_range(random, 1.45, 1.8);
  float falloff = g_rand_double_range(random, 1.2, 2);
  for (int i = 0; i < nx * ny; i++) {
    float power = 0;
    for (int coil = 0; coil < coils; coil++) {
      float complex offset =
          position(i, nx, ny) - radius * cexpf(2 * G_PI * I * (first + coil) / coils);
      float distance = cabsf(offset), strength = powf(distance, -falloff);
      maps->c32[coil * nx * ny + i] = offset * (strength / distance);
      power += strength * strength;
    }
    for (int coil = 0; coil < coils; coil++)
      maps->c32[coil * nx * ny + i] /= sqrtf(power);
  }
  return maps;
}

TcArray *tc_simulate_coils(const TcArray *images, const TcSimulation *simulation, GRand *random) {
  int frames = images->dims[0], ny = images->dims[1], nx = images->dims[2];
  int coils = MAX(simulation->coils, 1);
  g_autoptr(TcArray) object =
      images->type == TC_C32 ? tc_array_ref(images) : with_phase(images, simulation->rough, random);
  g_autoptr(TcArray) maps = coils > 1 ? ring_of_coils(coils, nx, ny, random) : NULL;
  TcArray *seen = tc_array_new(TC_C32, coils, frames, ny, nx);
  float complex *out = seen->c32;
  for (int coil = 0; coil < coils; coil++)
    for (int t = 0; t < frames; t++) {
      const float complex *frame = tc_array_at(object, t);
      for (int i = 0; i < nx * ny; i++)
        *out++ = maps ? frame[i] * maps->c32[coil * nx * ny + i] : frame[i];
    }
  return seen;
}

void tc_simulate_noise(TcLines *lines, const TcArray *images, double noise, GRand *random) {
  if (noise == 0)
    return;
  g_autoptr(TcArray) magnitude = tc_array_magnitude(images);
  double deviation = noise * tc_quantile(magnitude->f32, magnitude->count, 1) / G_SQRT2;
  for (gsize i = 0; i < 2 * lines->samples->count; i++)
    lines->samples->f32[i] += deviation * tc_random_normal(random);
}

TcLines *tc_simulate(const TcArray *images, const TcArray *mask, const TcSimulation *simulation,
                     GRand *random) {
  g_autoptr(TcArray) seen = tc_simulate_coils(images, simulation, random);
  TcLines *lines = tc_lines_acquire(seen, mask);
  tc_simulate_noise(lines, images, simulation->noise, random);
  return lines;
}
