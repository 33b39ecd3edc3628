/* Tricine's one Fourier convention: unitary, with index floor(n/2) the centre in both domains and
 * a negative exponent from image to k-space. It is that of `bart fft -u`. Any thread may call. */
#pragma once

#include "base/tc-array.h"

typedef enum {
  TC_TO_KSPACE = -1,
  TC_TO_IMAGE = 1,
} TcFftDirection;

/* Transforms a C32 array in place along one axis. */
void tc_fft(TcArray *array, int axis, TcFftDirection direction);

#define TC_FFT_LANES 16

typedef struct TcFftPlan TcFftPlan;

/* The plain transform (unscaled, uncentred) along the first axis of complex [n][TC_FFT_LANES]. Side
 * by side, the transforms fill the vector registers at any n. Plans are cached and never freed. */
const TcFftPlan *tc_fft_plan(int n, TcFftDirection direction);

/* The n powers of the transform's root of unity. */
const float complex *tc_fft_roots(const TcFftPlan *plan);

/* From `in`, which it destroys, to `out`. Both are aligned to 64 bytes. */
void tc_fft_execute(const TcFftPlan *plan, float *in, float *out);

/* Where centred index `i` lies in such a buffer, in either domain. */
static inline int tc_fft_uncentre(int i, int n) {
  return i >= n / 2 ? i - n / 2 : i + n - n / 2;
}
