/* Makes k-space from images. */
#pragma once

#include "base/tc-lines.h"

typedef struct {
  gboolean rough; /* a phase with a ramp, steps at fat and a swing with flow, besides the smooth */
  int coils;      /* on a ring round the image; 0 counts as 1 */
  double noise;   /* standard deviation of a sample, as a share of the brightest pixel */
} TcSimulation;

/* Acquires `mask` of [frame][y][x] images. F32 images are given a simulated phase; C32 ones keep
 * their own. `truth`, if not NULL, receives the C32 images that were acquired. */
TcLines *tc_simulate(const TcArray *images, const TcArray *mask, const TcSimulation *simulation,
                     GRand *random, TcArray **truth);
