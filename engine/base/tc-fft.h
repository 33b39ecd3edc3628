/* Tricine's one Fourier convention: unitary, with index floor(n/2) the centre in both domains and
 * a negative exponent from image to k-space. It is that of `bart fft -u`. Any thread may call. */
#pragma once

#include "base/tc-array.h"

#include <fftw3.h>

typedef enum {
  TC_TO_KSPACE = FFTW_FORWARD,
  TC_TO_IMAGE = FFTW_BACKWARD,
} TcFftDirection;

/* Transforms a C32 array in place along one axis. */
void tc_fft(TcArray *array, int axis, TcFftDirection direction);

#define TC_FFT_LANES 16

/* FFTW's plain transform (unscaled, uncentred) along the first axis of [n][TC_FFT_LANES], from one
 * buffer to another, both from fftwf_alloc_complex(). Side by side, the transforms fill the vector
 * registers at any n. The plan is cached and never freed. */
fftwf_plan tc_fft_plan(int n, TcFftDirection direction);

/* Where centred index `i` lies in such a buffer, in either domain. */
static inline int tc_fft_uncentre(int i, int n) {
  return i >= n / 2 ? i - n / 2 : i + n - n / 2;
}
