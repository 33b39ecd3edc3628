#include "coils/tc-whitening.h"

#include "coils/tc-matrix.h"

/* With fewer, the errors of the estimate colour the noise more than the scanner did. */
#define MIN_SAMPLES_PER_COIL 8
/* Keeps a dead or duplicated channel from being amplified without bound. */
#define DIAGONAL_LOAD 1e-4f

TcArray *tc_whitening_estimate(const TcArray *noise) {
  int coils = noise->dims[0], count = noise->dims[1];
  g_autoptr(TcArray) scaled = tc_array_copy(noise);
  if (count < MIN_SAMPLES_PER_COIL * coils || !tc_matrix_normalise(scaled, coils))
    return NULL;
  g_autoptr(TcArray) covariance = tc_array_new(TC_C32, coils, coils);
  for (int coil = 0; coil < coils; coil++)
    covariance->c32[coil * coils + coil] = DIAGONAL_LOAD;
  tc_matrix_add_gram(coils, count, scaled->c32, covariance->c32);
  return tc_matrix_factor(coils, covariance->c32) ? g_steal_pointer(&covariance) : NULL;
}

void tc_whitening_apply(const TcArray *whitening, TcArray *samples) {
  int coils = whitening->dims[0];
  g_return_if_fail(samples->dims[0] == coils);
  if (samples->count > 0)
    tc_matrix_divide(coils, samples->count / coils, whitening->c32, TC_AS_IS, samples->c32);
}
