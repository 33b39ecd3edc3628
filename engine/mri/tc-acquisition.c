#include "mri/tc-acquisition.h"

#include "base/tc-fft.h"
#include "mri/tc-maps.h"

#include <math.h>

TcArray *tc_pad(const TcArray *images, int ny, int nx, float scale) {
  int channels = images->type == TC_C32 ? 2 : 1, length = images->dims[2] * channels;
  TcArray *padded = tc_array_new(TC_F32, images->dims[0], ny, nx, channels);
  const float *from = images->f32;
  for (int n = 0; n < images->dims[0]; n++)
    for (int y = 0; y < images->dims[1]; y++, from += length) {
      float *to = padded->f32 + ((gsize)n * ny + y) * nx * channels;
      for (int i = 0; i < length; i++)
        to[i] = from[i] / scale;
    }
  return padded;
}

float tc_brightness(const TcArray *magnitude) {
  float bright = tc_quantile(magnitude->f32, magnitude->count, 0.99);
  /* A small object in an empty field, or a lone spike, leaves that quantile near nothing. */
  bright = MAX(bright, 0.05F * tc_quantile(magnitude->f32, magnitude->count, 1));
  return bright >= G_MINFLOAT ? bright : 1;
}

static TcArray *number_lines(const TcArray *mask) {
  TcArray *index = tc_array_new(TC_F32, mask->dims[0], mask->dims[1], 1, 1);
  for (gsize cell = 0, line = 0; cell < mask->count; cell++)
    index->f32[cell] = mask->u8[cell] ? ++line : 0;
  return index;
}

TcAcquisition *tc_acquisition_new(const TcLines *lines, int least_lines) {
  int rows = lines->mask->dims[1], nx = tc_padded(lines->samples->dims[2]);
  g_autoptr(TcArray) average = tc_maps_average(lines);
  g_autoptr(TcArray) sizes = tc_array_magnitude(average);
  float rough_scale = tc_brightness(sizes); /* so that no square overflows or vanishes */
  for (gsize i = 0; i < 2 * average->count; i++)
    average->f32[i] /= rough_scale;

  TcAcquisition *acquisition = g_new(TcAcquisition, 1);
  acquisition->sensitivities = tc_maps_estimate(average);
  g_autoptr(TcArray) image = tc_maps_combine(acquisition->sensitivities, average);
  g_autoptr(TcArray) magnitude = tc_array_magnitude(image);
  acquisition->scale = rough_scale * tc_brightness(magnitude);
  int room = MAX((lines->samples->dims[1] / rows + 1) * rows, least_lines);
  acquisition->index = number_lines(lines->mask);
  acquisition->maps = tc_pad(acquisition->sensitivities, tc_padded(rows), nx, 1);
  acquisition->lines = tc_pad(lines->samples, room, nx, acquisition->scale);
  return acquisition;
}

/* Of length `length`, in the direction of `value`. */
static float complex along(float complex value, double length) {
  double re = crealf(value), im = cimagf(value), size = sqrt(re * re + im * im);
  return size > 0 ? CMPLXF(re / size * length, im / size * length) : length;
}

TcArray *tc_acquisition_restore(const TcAcquisition *acquisition, const float *images, int ny) {
  const TcArray *maps = acquisition->sensitivities;
  int frames = acquisition->index->dims[0], nx = maps->dims[2], first = maps->dims[1] / 2 - ny / 2;
  gsize rows = acquisition->maps->dims[1], stride = acquisition->maps->dims[2];
  TcArray *restored = tc_array_new(TC_C32, frames, ny, nx);
#pragma omp parallel for
  for (int y = 0; y < ny; y++) {
    g_autofree float complex *factors = g_new(float complex, nx);
    for (int x = 0; x < nx; x++)
      factors[x] = along(maps->c32[(first + y) * nx + x], acquisition->scale);
    for (int t = 0; t < frames; t++) {
      const float *from = images + 2 * (t * rows + first + y) * stride;
      float complex *to = restored->c32 + ((gsize)t * ny + y) * nx;
      for (int x = 0; x < nx; x++)
        to[x] = CMPLXF(from[2 * x], from[2 * x + 1]) * factors[x];
    }
  }
  return restored;
}

TcArray *tc_reconstruct_full(const TcLines *lines, int ny) {
  int frames = lines->mask->dims[0], rows = lines->mask->dims[1], nx = lines->samples->dims[2];
  TcArray *images = tc_array_new(TC_C32, frames, ny, nx);
  g_autofree double *power = g_new0(double, images->count);
  for (int coil = lines->samples->dims[0] - 1; coil >= 0; coil--) {
    g_autoptr(TcArray) seen = tc_lines_fill(lines, coil);
    tc_fft(seen, 1, TC_TO_IMAGE);
    for (gsize t = 0, i = 0; t < (gsize)frames; t++) {
      const float complex *from = seen->c32 + (t * rows + rows / 2 - ny / 2) * nx;
      for (int pixel = 0; pixel < ny * nx; pixel++, i++) {
        double re = crealf(from[pixel]), im = cimagf(from[pixel]);
        power[i] += re * re + im * im;
        if (coil == 0)
          images->c32[i] = along(from[pixel], sqrt(power[i]));
      }
    }
  }
  return images;
}

void tc_acquisition_free(TcAcquisition *acquisition) {
  tc_array_unref(acquisition->index);
  tc_array_unref(acquisition->maps);
  tc_array_unref(acquisition->lines);
  tc_array_unref(acquisition->sensitivities);
  g_free(acquisition);
}
