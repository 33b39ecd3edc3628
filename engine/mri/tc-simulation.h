/* Makes k-space from images. */
#pragma once

#include "base/tc-lines.h"

typedef struct {
  gboolean rough; /* a phase with a ramp, steps at fat and a swing with flow, besides the smooth */
  int coils;      /* on a ring round the image; 0 counts as 1 */
  double noise;   /* standard deviation of a sample, as a share of the brightest pixel */
} TcSimulation;

/* Acquires `mask` of [frame][y][x] images. F32 images are given a simulated phase; C32 ones keep
 * their own. */
TcLines *tc_simulate(const TcArray *images, const TcArray *mask, const TcSimulation *simulation,
                     GRand *random);

/* Its two halves: the C32 [coil][frame][y][x] images that the coils see, and the noise. */
TcArray *tc_simulate_coils(const TcArray *images, const TcSimulation *simulation, GRand *random);
void tc_simulate_noise(TcLines *lines, const TcArray *images, double noise, GRand *random);
