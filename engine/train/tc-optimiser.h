/* Muon for the kernels inside a network, and Adam for its biases and its last layer. Muon makes
 * each kernel's update orthogonal, so that all its directions learn at one pace; these networks
 * have no normalisation layers to do that. */
#pragma once

#include "network/tc-weights.h"

/* Each is laid out like the weights' values. */
typedef struct {
  float *gradient, *momentum, *variance;
} TcOptimiser;

void tc_optimiser_init(TcOptimiser *optimiser, const TcWeights *weights);
void tc_optimiser_clear(TcOptimiser *optimiser);

/* Updates the weights of one network from `gradient`, which is first clipped to a norm of 1.
 * Nothing changes if that is not finite. `step` counts from 1. */
void tc_optimiser_step(TcOptimiser *optimiser, TcWeights *weights, const char *network, int step,
                       float rate, float weight_decay);
