#include "mri/tc-sampling.h"

#include <math.h>

static int greatest_common_divisor(int a, int b) {
  return b ? greatest_common_divisor(b, a % b) : a;
}

/* A shift with no factor in common with the acceleration visits every line; one of at least 3
 * keeps the lines of neighbouring frames apart. */
static void add_lattice(guint8 *row, int rows, int acceleration, int frame) {
  int shift = 3;
  while (greatest_common_divisor(shift, acceleration) != 1)
    shift++;
  for (int ky = frame * shift % acceleration; ky < rows; ky += acceleration)
    row[ky] = 1;
}

/* Draws without replacement from a Gaussian, a tenth of the lines wide, on a floor. */
static void add_random(guint8 *row, int rows, int count, GRand *random) {
  g_autofree double *weights = g_new0(double, rows);
  double total = 0;
  for (int ky = 0, centre = rows / 2; ky < rows; ky++) {
    double distance = 10.0 * (ky - centre) / rows;
    total += weights[ky] = row[ky] ? 0 : exp(-distance * distance / 2) + 0.1;
  }
  for (; count > 0; count--) {
    double left = g_rand_double(random) * total;
    int chosen = 0;
    for (int ky = 0; ky < rows && left >= 0; ky++)
      if (!row[ky]) {
        left -= weights[ky];
        chosen = ky;
      }
    row[chosen] = 1;
    total -= weights[chosen];
  }
}

TcArray *tc_sampling_mask(int frames, int rows, int acceleration, TcPattern pattern,
                          GRand *random) {
  TcArray *mask = tc_array_new(TC_U8, frames, rows);
  int centre = MIN(MAX((int)lround(rows / 24.0), 4), rows);
  int first = pattern == TC_PATTERN_LATTICE ? g_rand_int_range(random, 0, acceleration) : 0;
  for (int frame = 0; frame < frames; frame++) {
    guint8 *row = tc_array_at(mask, frame);
    memset(row + rows / 2 - centre / 2, 1, centre);
    if (pattern == TC_PATTERN_LATTICE)
      add_lattice(row, rows, acceleration, first + frame);
    else
      add_random(row, rows, (int)lround((double)rows / acceleration) - centre, random);
  }
  return mask;
}
