/* ESPIRiT takes the maps to be periodic, and so fails at the edges when the body fills the field of
 * view. Here they are local averages, in image space, of the coil images with the object divided
 * out. */
#include "mri/tc-maps.h"

#include "base/tc-blur.h"
#include "base/tc-fft.h"

#include <math.h>

static float power_of(float complex value) {
  return crealf(value) * crealf(value) + cimagf(value) * cimagf(value);
}

TcArray *tc_maps_average(const TcLines *lines) {
  const TcArray *mask = lines->mask;
  int coils = lines->samples->dims[0], nx = lines->samples->dims[2], rows = mask->dims[1];
  g_autofree int *counts = g_new0(int, rows);
  for (gsize cell = 0; cell < mask->count; cell++)
    counts[cell % rows] += mask->u8[cell] != 0;
  TcArray *average = tc_array_new(TC_C32, coils, rows, nx);
  const float complex *line = lines->samples->c32;
  for (int coil = 0; coil < coils; coil++)
    for (gsize cell = 0; cell < mask->count; cell++) {
      if (!mask->u8[cell])
        continue;
      float complex *sum = average->c32 + ((gsize)coil * rows + cell % rows) * nx;
      float share = 1.F / counts[cell % rows];
      for (int x = 0; x < nx; x++)
        sum[x] += share * line[x];
      line += nx;
    }
  tc_fft(average, 1, TC_TO_IMAGE);
  return average;
}

TcArray *tc_maps_combine(const TcArray *maps, const TcArray *coil_images) {
  TcArray *combined = tc_array_new_shaped(TC_C32, coil_images->rank - 1, coil_images->dims + 1);
  gsize pixels = maps->count / maps->dims[0];
  for (int coil = 0; coil < maps->dims[0]; coil++) {
    const float complex *map = tc_array_at(maps, coil), *images = tc_array_at(coil_images, coil);
    for (gsize first = 0; first < combined->count; first += pixels)
      for (gsize i = 0; i < pixels; i++)
        combined->c32[first + i] += conjf(map[i]) * images[first + i];
  }
  return combined;
}

static float *root_sum_of_squares(const TcArray *images) {
  gsize pixels = images->count / images->dims[0];
  float *root = g_new0(float, pixels);
  for (gsize first = 0; first < images->count; first += pixels)
    for (gsize i = 0; i < pixels; i++)
      root[i] += power_of(images->c32[first + i]);
  for (gsize i = 0; i < pixels; i++)
    root[i] = sqrtf(root[i]);
  return root;
}

/* Gives each pixel of C32 [coil][y][x] a root sum of squares of 1. */
static void make_unit(TcArray *maps) {
  gsize pixels = maps->count / maps->dims[0];
  g_autofree float *root = root_sum_of_squares(maps);
  for (gsize first = 0; first < maps->count; first += pixels)
    for (gsize i = 0; i < pixels; i++)
      maps->c32[first + i] = root[i] > 1e-15F ? maps->c32[first + i] / root[i] : first == 0;
}

static void smooth_to_unit(TcArray *maps, float sigma) {
  for (int coil = 0; coil < maps->dims[0]; coil++)
    tc_blur(tc_array_at(maps, coil), maps->dims[2], maps->dims[1], 2, sigma, sigma);
  make_unit(maps);
}

/* Every pixel above the noise counts alike: weighting by brightness would drag a map towards the
 * bright side of each edge. */
static TcArray *level(const TcArray *average) {
  TcArray *levelled = tc_array_copy(average);
  gsize pixels = average->count / average->dims[0];
  g_autofree float *root = root_sum_of_squares(average);
  float floor = 0.1F * tc_quantile(root, pixels, 0.99) + G_MINFLOAT;
  for (gsize first = 0; first < average->count; first += pixels)
    for (gsize i = 0; i < pixels; i++)
      levelled->c32[first + i] /= root[i] + floor;
  return levelled;
}

/* `images` times `factors`, or their conjugates, which are one image for all coils. */
static void turn(TcArray *images, const TcArray *factors, gboolean back) {
  for (gsize first = 0; first < images->count; first += factors->count)
    for (gsize i = 0; i < factors->count; i++)
      images->c32[first + i] *= back ? conjf(factors->c32[i]) : factors->c32[i];
}

/* Adds the local mean of what the maps leave unexplained. Repeated, this removes the bias that one
 * wide average has on a slope and at the edges. */
static void correct(TcArray *maps, const TcArray *images) {
  const float sigma = 5.5F;
  int ny = maps->dims[1], nx = maps->dims[2];
  g_autoptr(TcArray) object = tc_maps_combine(maps, images);
  g_autofree float *weights = g_new(float, object->count);
  for (gsize i = 0; i < object->count; i++)
    weights[i] = power_of(object->c32[i]);
  tc_blur(weights, nx, ny, 1, sigma, sigma);
#pragma omp parallel for schedule(dynamic)
  for (int coil = 0; coil < maps->dims[0]; coil++) {
    g_autofree float complex *change = g_new(float complex, object->count);
    float complex *map = tc_array_at(maps, coil);
    const float complex *image = tc_array_at(images, coil);
    for (gsize i = 0; i < object->count; i++)
      change[i] = (image[i] - map[i] * object->c32[i]) * conjf(object->c32[i]);
    tc_blur((float *)change, nx, ny, 2, sigma, sigma);
    for (gsize i = 0; i < object->count; i++)
      map[i] += change[i] / (weights[i] + 1e-12F);
  }
  make_unit(maps);
}

TcArray *tc_maps_estimate(const TcArray *average) {
  g_autoptr(TcArray) images = level(average);
  int ny = average->dims[1], nx = average->dims[2];
  TcArray *maps = tc_array_copy(images);
  smooth_to_unit(maps, 6);
  for (int pass = 0; pass < 4 && average->dims[0] > 1; pass++)
    correct(maps, images);

  /* What phase is left is small, so smoothing it is hardly biased. */
  static const float sigmas[] = {6, 3};
  for (gsize pass = 0; pass < G_N_ELEMENTS(sigmas); pass++) {
    g_autoptr(TcArray) object = tc_maps_combine(maps, images);
    g_autoptr(TcArray) phase = tc_array_new(TC_C32, 1, ny, nx);
    memcpy(phase->data, object->data, tc_array_bytes(phase));
    smooth_to_unit(phase, sigmas[pass]);
    turn(maps, phase, FALSE);
  }
  return maps;
}
