/* The transform of tc-fft.h for the kernels. FFTW takes a strip's columns one at a time, and
 * without AVX-512, so factors of four are taken here, on whole rows and in place; FFTW has what is
 * left. The rows of the result are out of order. */
#pragma once

#include "base/tc-fft.h"
#include "cpu/kernels/tc-rows.h"

enum {
  TC_STRIP_WIDTH = 2 * TC_FFT_LANES /* floats in one row */
};

typedef struct {
  int rows, rest;
  float sign;
  const float complex *roots;
  const TcFftPlan *plan; /* of the rest */
  float *before, *after; /* [row][TC_STRIP_WIDTH] */
} TcStripFft;

/* `scratch` has room for two strips. */
static inline TcStripFft tc_strip_fft(int rows, TcFftDirection direction, float *scratch) {
  int rest = rows;
  while (rest == 4 || (rest % 4 == 0 && rest >= 16)) /* FFTW's shortest are mostly overhead */
    rest /= 4;
  return (TcStripFft){rows,
                      rest,
                      direction,
                      tc_fft_roots(tc_fft_plan(rows, direction)),
                      tc_fft_plan(rest, direction),
                      scratch,
                      rest > 1 ? scratch + TC_STRIP_WIDTH * rows : scratch};
}

/* Where centred row `y` lies in `after`. In `before` it lies at tc_fft_uncentre(). */
static inline int tc_strip_fft_place(const TcStripFft *fft, int y) {
  int place = 0, k = tc_fft_uncentre(y, fft->rows);
  for (int n = fft->rows; n > fft->rest; n /= 4, k /= 4)
    place += k % 4 * (n / 4);
  return place + k;
}

/* Complex numbers side by side, spelt out because the compiler finds no good code for them. */
#ifdef __AVX512F__
typedef float TcPairs __attribute__((vector_size(64), aligned(4), may_alias));
#define TC_EACH_PAIR(f) f(0), f(2), f(4), f(6), f(8), f(10), f(12), f(14)
#else
typedef float TcPairs __attribute__((vector_size(32), aligned(4), may_alias));
#define TC_EACH_PAIR(f) f(0), f(2), f(4), f(6)
#endif
#define TC_SWAPPED(i) (i) + 1, (i)
#define TC_REAL(i) (i), (i)
#define TC_IMAGINARY(i) (i) + 1, (i) + 1
#define TC_SIGNS(i) -1, 1
#define TC_SHUFFLE(v, f) __builtin_shufflevector(v, v, TC_EACH_PAIR(f))

/* v (re + i im) */
#define TC_TURN(v, re, im)                                                                         \
  ((v) * (re) + TC_SHUFFLE(v, TC_SWAPPED) * ((TcPairs){TC_EACH_PAIR(TC_SIGNS)} * (im)))

enum {
  TC_STRIP_VECTORS = TC_STRIP_WIDTH * sizeof(float) / sizeof(TcPairs)
};

/* Turns each transform of `n` rows into four of a quarter of that. */
static inline void tc_strip_fft_quarter(const TcStripFft *fft, int n) {
  const gssize step = n / 4 * TC_STRIP_VECTORS, blocks = fft->rows / n;
  const TcPairs by_i = (TcPairs){TC_EACH_PAIR(TC_SIGNS)} * fft->sign;
  for (int j = 0; j < n / 4; j++) {
    float complex w1 = fft->roots[j * blocks], w2 = fft->roots[2 * j * blocks],
                  w3 = fft->roots[3 * j * blocks];
    TcPairs *row = (TcPairs *)fft->before + j * TC_STRIP_VECTORS;
    for (gssize block = 0; block < blocks; block++, row += 4 * step)
      for (TcPairs *at = row; at < row + TC_STRIP_VECTORS; at++) {
        TcPairs even = at[0] + at[2 * step], odd = at[step] + at[3 * step];
        TcPairs less = at[0] - at[2 * step], across = at[step] - at[3 * step];
        across = TC_SHUFFLE(across, TC_SWAPPED) * by_i;
        TcPairs first = less + across, second = even - odd, third = less - across;
        at[0] = even + odd;
        at[step] = TC_TURN(first, crealf(w1), cimagf(w1));
        at[2 * step] = TC_TURN(second, crealf(w2), cimagf(w2));
        at[3 * step] = TC_TURN(third, crealf(w3), cimagf(w3));
      }
  }
}

/* From `before`, which it destroys, to `after`. */
static inline void tc_strip_fft_execute(const TcStripFft *fft) {
  for (int n = fft->rows; n > fft->rest; n /= 4)
    tc_strip_fft_quarter(fft, n);
  for (int row = 0; fft->rest > 1 && row < fft->rows; row += fft->rest)
    tc_fft_execute(fft->plan, fft->before + row * TC_STRIP_WIDTH,
                   fft->after + row * TC_STRIP_WIDTH);
}
