/* ESPIRiT takes the maps to be periodic, and so fails at the edges when the body fills the field of
 * view. Here they are local averages, in image space, of the coil images with the object divided
 * out. */
#include "mri/tc-maps.h"

#include "base/tc-blur.h"
#include "base/tc-fft.h"

#include <math.h>

#define SMOOTHNESS 8.F /* pixels */

static float power_of(float complex value) {
  return crealf(value) * crealf(value) + cimagf(value) * cimagf(value);
}

/* The share of the beat to which this acquisition of line `y` is the nearest. A plain mean would
 * favour the phases at which the line is acquired often, and leave stronger ghosts of the heart. */
static float share_of(const TcArray *mask, int frame, int y) {
  int frames = mask->dims[0], rows = mask->dims[1], ahead = 1, behind = 1;
  while (!mask->u8[(frame + ahead) % frames * rows + y])
    ahead++;
  while (!mask->u8[(frame + frames - behind) % frames * rows + y])
    behind++;
  return (ahead + behind) / (2.F * frames);
}

TcArray *tc_maps_average(const TcLines *lines) {
  const TcArray *mask = lines->mask;
  int coils = lines->samples->dims[0], nx = lines->samples->dims[2], rows = mask->dims[1];
  TcArray *average = tc_array_new(TC_C32, coils, rows, nx);
  const float complex *line = lines->samples->c32;
  for (int coil = 0; coil < coils; coil++)
    for (gsize cell = 0; cell < mask->count; cell++) {
      if (!mask->u8[cell])
        continue;
      float complex *sum = average->c32 + ((gsize)coil * rows + cell % rows) * nx;
      float share = share_of(mask, cell / rows, cell % rows);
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

/* Draws `row`, C32 [coil][1][x], towards the maps of row `y`. */
static void follow(TcArray *row, TcArray *memory, const TcArray *images, int y) {
  const float keep = 0.8F, sigma = 4;
  int coils = images->dims[0], nx = images->dims[2];
  g_autoptr(TcArray) seen = tc_array_new(TC_C32, coils, 1, nx);
  for (int coil = 0; coil < coils; coil++)
    memcpy(tc_array_at(seen, coil), (float complex *)tc_array_at(images, coil) + y * nx,
           sizeof(float complex) * nx);
  g_autoptr(TcArray) object = tc_maps_combine(row, seen);
  turn(seen, object, TRUE);
  tc_blur(seen->f32, nx, coils, 2, sigma, 0);
  for (gsize i = 0; i < row->count; i++)
    row->c32[i] = memory->c32[i] = keep * memory->c32[i] + seen->c32[i] + 1e-4F * row->c32[i];
  make_unit(row);
}

/* Rough maps that owe nothing to the object's phase, which can be steep and has steps. Each row
 * takes its phase from the one before, so that no reference is needed that is bright everywhere. */
static TcArray *sweep(const TcArray *images) {
  int coils = images->dims[0], ny = images->dims[1], nx = images->dims[2];
  TcArray *maps = tc_array_new_shaped(TC_C32, 3, images->dims);
  g_autoptr(TcArray) row = tc_array_new(TC_C32, coils, 1, nx);
  g_autoptr(TcArray) memory = tc_array_new(TC_C32, coils, 1, nx);
  for (int coil = 0; coil < coils; coil++) /* a start that dead or opposed coils cannot cancel */
    for (int x = 0; x < nx; x++)
      row->c32[coil * nx + x] = 1 + coil;
  for (int step = -ny / 2; step < ny; step++) { /* from the middle to the top, then down */
    follow(row, memory, images, ABS(step));
    for (int coil = 0; coil < coils; coil++)
      memcpy((float complex *)tc_array_at(maps, coil) + ABS(step) * nx, tc_array_at(row, coil),
             sizeof(float complex) * nx);
  }
  return maps;
}

/* Adds the local mean of what the maps leave unexplained. Repeated, this removes the bias that one
 * wide average has on a slope and at the edges. */
static void correct(TcArray *maps, const TcArray *images) {
  int ny = maps->dims[1], nx = maps->dims[2];
  g_autoptr(TcArray) object = tc_maps_combine(maps, images);
  g_autofree float *weights = g_new(float, object->count);
  for (gsize i = 0; i < object->count; i++)
    weights[i] = power_of(object->c32[i]);
  tc_blur(weights, nx, ny, 1, SMOOTHNESS, SMOOTHNESS);
#pragma omp parallel for schedule(dynamic)
  for (int coil = 0; coil < maps->dims[0]; coil++) {
    g_autofree float complex *change = g_new(float complex, object->count);
    float complex *map = tc_array_at(maps, coil);
    const float complex *image = tc_array_at(images, coil);
    for (gsize i = 0; i < object->count; i++)
      change[i] = (image[i] - map[i] * object->c32[i]) * conjf(object->c32[i]);
    tc_blur((float *)change, nx, ny, 2, SMOOTHNESS, SMOOTHNESS);
    for (gsize i = 0; i < object->count; i++)
      map[i] += change[i] / (weights[i] + 1e-12F);
  }
  make_unit(maps);
}

static TcArray *sensitivities(const TcArray *images) {
  if (images->dims[0] == 1) {
    TcArray *ones = tc_array_new_shaped(TC_C32, 3, images->dims);
    make_unit(ones);
    return ones;
  }
  TcArray *maps = sweep(images);
  smooth_to_unit(maps, SMOOTHNESS);
  for (int pass = 0; pass < 5; pass++)
    correct(maps, images);
  return maps;
}

TcArray *tc_maps_estimate(const TcArray *average) {
  g_autoptr(TcArray) images = level(average);
  TcArray *maps = sensitivities(images);

  /* Each pass leaves less of the object's phase, so the next is less biased. */
  static const float sigmas[] = {6, 6, 3};
  for (gsize pass = 0; pass < G_N_ELEMENTS(sigmas); pass++) {
    g_autoptr(TcArray) object = tc_maps_combine(maps, images);
    g_autoptr(TcArray) phase = tc_array_new(TC_C32, 1, average->dims[1], average->dims[2]);
    memcpy(phase->data, object->data, tc_array_bytes(phase));
    smooth_to_unit(phase, sigmas[pass]);
    turn(maps, phase, FALSE);
  }
  return maps;
}
