#include "train/tc-sample.h"

#include "base/tc-random.h"

#include <math.h>

double tc_sample_jitter(const TcSampler *sampler, double limit) {
  return sampler->plain ? 0 : g_rand_double_range(sampler->random, -limit, limit);
}

gboolean tc_sample_chance(const TcSampler *sampler, double probability) {
  return !sampler->plain && tc_random_chance(sampler->random, probability);
}

const TcSubject *tc_sample_subject(const TcSampler *sampler) {
  const TcDataset *dataset = sampler->dataset;
  const GPtrArray *folder = dataset->folders[0];
  double total = 0;
  for (int i = 0; i < dataset->n_folders; i++) {
    double share = dataset->shares ? dataset->shares[i] : 1;
    total += share;
    if (tc_random_chance(sampler->random, share / total))
      folder = dataset->folders[i];
  }
  return folder->pdata[g_rand_int_range(sampler->random, 0, folder->len)];
}

const TcArray *tc_sample_neighbour(const TcSampler *sampler, const TcSubject *subject, int slice,
                                   int side) {
  slice += side * (tc_sample_chance(sampler, 0.1) ? 2 : 1);
  if (slice < 0 || slice >= subject->geometry.slices || tc_sample_chance(sampler, 0.12))
    return NULL;
  return subject->images->pdata[slice];
}

void tc_sample_shade(const TcSampler *sampler, TcArray *images, int first, int frames,
                     int channels) {
  if (!tc_sample_chance(sampler, 0.7))
    return;
  int ny = images->dims[1], nx = images->dims[2], stride = images->dims[3];
  /* A blend of the value with its root or its square stands in for a gamma curve, at less cost. */
  float bend = tc_sample_jitter(sampler, 0.6);
  float tilt_x = tc_sample_jitter(sampler, 0.7) / MAX(nx, ny),
        tilt_y = tc_sample_jitter(sampler, 0.7) / MAX(nx, ny);
  float *pixel = tc_array_at(images, first);
  for (int row = 0; row < frames * ny; row++)
    for (int x = 0; x < nx; x++, pixel += stride) {
      float gain = 1 + tilt_x * (x - nx / 2.F) + tilt_y * (row % ny - ny / 2.F);
      for (int c = 0; c < channels; c++) {
        float value = fabsf(pixel[c]), bent = bend < 0 ? sqrtf(value) : value * MIN(value, 1.5F);
        pixel[c] = gain * (value + fabsf(bend) * (bent - value));
      }
    }
}
