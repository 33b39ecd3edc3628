#include "base/tc-blur.h"

#include "base/tc-vector.h"

#include <math.h>
#include <string.h>

static float *new_taps(float sigma, int *radius) {
  *radius = (int)ceilf(2.5F * sigma);
  float *taps = g_new0(float, 2 * *radius + 1), total = 0;
  for (int i = -*radius; i <= *radius; i++)
    total += taps[i + *radius] = i ? expf(-0.5F * i * i / (sigma * sigma)) : 1;
  for (int i = 0; i <= 2 * *radius; i++)
    taps[i] /= total;
  return taps;
}

TC_VECTORISED static void add_scaled(float *restrict sum, float weight, const float *restrict row,
                                     gsize length) {
  for (gsize i = 0; i < length; i++)
    sum[i] += weight * row[i];
}

void tc_blur(float *image, int nx, int ny, int channels, float sigma_x, float sigma_y) {
  int across, down;
  g_autofree float *x_taps = new_taps(sigma_x, &across), *y_taps = new_taps(sigma_y, &down);
  gsize length = (gsize)nx * channels, pixel_bytes = sizeof *image * channels;
  g_autofree float *original = g_memdup2(image, sizeof *image * length * ny);
  g_autofree float *padded = g_new(float, length + 2 * across * channels);
  float *row = padded + across * channels;
  for (int y = 0; y < ny; y++) {
    memset(row, 0, sizeof *row * length);
    for (int i = -down; i <= down; i++)
      add_scaled(row, y_taps[i + down], original + CLAMP(y + i, 0, ny - 1) * length, length);
    for (int i = 0; i < across; i++) {
      memcpy(padded + i * channels, row, pixel_bytes);
      memcpy(row + length + i * channels, row + length - channels, pixel_bytes);
    }
    memset(image + y * length, 0, sizeof *row * length);
    for (int i = 0; i <= 2 * across; i++)
      add_scaled(image + y * length, x_taps[i], padded + i * channels, length);
  }
}
