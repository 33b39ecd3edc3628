#include "base/tc-fft.h"

#include <math.h>
#include <string.h>

fftwf_plan tc_fft_plan(int n, TcFftDirection direction) {
  static GMutex planner; /* of FFTW's calls, only those that execute are thread-safe */
  static GHashTable *plans;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&planner);
  (void)locker;
  if (!plans)
    plans = g_hash_table_new(NULL, NULL);
  gpointer key = GINT_TO_POINTER(n * direction);
  fftwf_plan plan = g_hash_table_lookup(plans, key);
  if (!plan) {
    fftwf_complex *in = fftwf_alloc_complex(n * TC_FFT_LANES);
    fftwf_complex *out = fftwf_alloc_complex(n * TC_FFT_LANES);
    /* A measured plan could change the last bits from run to run. */
    plan = fftwf_plan_many_dft(1, &n, TC_FFT_LANES, in, NULL, TC_FFT_LANES, 1, out, NULL,
                               TC_FFT_LANES, 1, direction, FFTW_ESTIMATE | FFTW_DESTROY_INPUT);
    fftwf_free(in);
    fftwf_free(out);
    g_hash_table_insert(plans, key, plan);
  }
  return plan;
}

void tc_fft(TcArray *array, int axis, TcFftDirection direction) {
  g_return_if_fail(array->type == TC_C32 && axis >= 0 && axis < array->rank);
  if (array->count == 0)
    return;
  int n = array->dims[axis];
  gsize stride = 1;
  for (int later = axis + 1; later < array->rank; later++)
    stride *= array->dims[later];
  gsize transforms = array->count / n;
  float scale = 1 / sqrtf(n);
  fftwf_plan plan = tc_fft_plan(n, direction);
  fftwf_complex *in = fftwf_alloc_complex(n * TC_FFT_LANES);
  fftwf_complex *out = fftwf_alloc_complex(n * TC_FFT_LANES);
  for (gsize first = 0; first < transforms; first += TC_FFT_LANES) {
    int lanes = (int)MIN(TC_FFT_LANES, transforms - first);
    float complex *start[TC_FFT_LANES];
    for (int lane = 0; lane < lanes; lane++)
      start[lane] = array->c32 + (first + lane) / stride * stride * n + (first + lane) % stride;
    if (lanes < TC_FFT_LANES)
      memset(in, 0, sizeof *in * n * TC_FFT_LANES);
    for (int i = 0; i < n; i++)
      for (int lane = 0; lane < lanes; lane++)
        in[tc_fft_uncentre(i, n) * TC_FFT_LANES + lane] = start[lane][i * stride];
    fftwf_execute_dft(plan, in, out);
    for (int i = 0; i < n; i++)
      for (int lane = 0; lane < lanes; lane++)
        start[lane][i * stride] = scale * out[tc_fft_uncentre(i, n) * TC_FFT_LANES + lane];
  }
  fftwf_free(in);
  fftwf_free(out);
}
