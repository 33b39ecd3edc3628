#include "base/tc-fft.h"

#include "base/tc-vector.h"

#include <fftw3.h>
#include <math.h>
#include <string.h>

enum {
  WIDTH = 2 * TC_FFT_LANES
};

/* Spelt out, or the compiler vectorises across the rows instead of along them. */
typedef float Vector __attribute__((vector_size(32), may_alias));
enum {
  VECTORS = WIDTH * sizeof(float) / sizeof(Vector)
};

/* FFTW has vector code only for prime factors up to 13, and is ten times slower on a matrix such as
 * CMRxRecon's 246 = 41 x 6. So n is split in two, and the awkward factor is summed directly. */
struct TcFftPlan {
  int awkward, smooth; /* their product is n */
  fftwf_plan rest;
  float complex *roots; /* [n] */
};

static float *new_buffer(int n) {
  return g_aligned_alloc(n, sizeof(float) * WIDTH, 64);
}

static TcFftPlan *new_plan(int n, TcFftDirection direction) {
  int awkward = n;
  for (int factor = 2; factor <= 13; factor++)
    while (awkward % factor == 0)
      awkward /= factor;
  TcFftPlan *plan = g_new(TcFftPlan, 1);
  *plan = (TcFftPlan){awkward, n / awkward, NULL, g_new(float complex, n)};
  for (int k = 0; k < n; k++)
    plan->roots[k] = cexp(2 * G_PI * I * direction * k / n);
  fftwf_complex *in = (fftwf_complex *)new_buffer(n), *out = (fftwf_complex *)new_buffer(n);
  int lanes = awkward * TC_FFT_LANES;
  /* A measured plan could change the last bits from run to run. */
  plan->rest =
      fftwf_plan_many_dft(1, &plan->smooth, lanes, awkward > 1 ? out : in, NULL, lanes, 1, out,
                          NULL, lanes, 1, direction, FFTW_ESTIMATE | FFTW_DESTROY_INPUT);
  g_aligned_free(in);
  g_aligned_free(out);
  return plan;
}

const TcFftPlan *tc_fft_plan(int n, TcFftDirection direction) {
  static GMutex planner; /* of FFTW's calls, only those that execute are thread-safe */
  static GHashTable *plans;
  gpointer key = GINT_TO_POINTER(n * direction);
  g_mutex_lock(&planner);
  if (!plans)
    plans = g_hash_table_new(NULL, NULL);
  if (!g_hash_table_contains(plans, key))
    g_hash_table_insert(plans, key, new_plan(n, direction));
  const TcFftPlan *plan = g_hash_table_lookup(plans, key);
  g_mutex_unlock(&planner);
  return plan;
}

const float complex *tc_fft_roots(const TcFftPlan *plan) {
  return plan->roots;
}

/* out = (even + sign i odd) twiddle */
static inline __attribute__((always_inline)) void
join(float *out, const Vector *even, const Vector *odd, float sign, float complex twiddle) {
#define TIMES_I(v)                                                                                 \
  (__builtin_shufflevector(v, v, 1, 0, 3, 2, 5, 4, 7, 6) * (Vector){-1, 1, -1, 1, -1, 1, -1, 1})
#pragma GCC unroll 4
  for (int i = 0; i < VECTORS; i++) {
    Vector value = even[i] + sign * TIMES_I(odd[i]);
    ((Vector *)out)[i] = crealf(twiddle) * value + cimagf(twiddle) * TIMES_I(value);
  }
}

/* Transforms the rows of `in` that lie `smooth` apart, from row `first`. Rows j and p - j have
 * conjugate weights, so their sum and difference need only real ones, and serve two results. */
TC_VECTORISED static void sum_awkward(const TcFftPlan *plan, int first, float *in, float *out) {
  int p = plan->awkward;
  gsize stride = (gsize)plan->smooth * WIDTH;
  for (int j = 1; j <= p / 2; j++) {
    float *restrict a = in + j * stride, *restrict b = in + (p - j) * stride;
    for (int i = 0; i < WIDTH; i++) {
      float sum = a[i] + b[i];
      b[i] = a[i] - b[i];
      a[i] = sum;
    }
  }
  for (int k = 0; k <= p / 2; k++) {
    Vector even[VECTORS], odd[VECTORS];
    for (int i = 0; i < VECTORS; i++) {
      even[i] = ((const Vector *)in)[i];
      odd[i] = (Vector){0};
    }
    for (int j = 1, power = k; j <= p / 2; j++, power += power + k < p ? k : k - p) {
      const Vector *sum = (Vector *)(in + j * stride),
                   *difference = (Vector *)(in + (p - j) * stride);
#pragma GCC unroll 4
      for (int i = 0; i < VECTORS; i++) {
        even[i] += crealf(plan->roots[power * plan->smooth]) * sum[i];
        odd[i] += cimagf(plan->roots[power * plan->smooth]) * difference[i];
      }
    }
    join(out + k * WIDTH, even, odd, 1, plan->roots[first * k]);
    if (k > 0)
      join(out + (p - k) * WIDTH, even, odd, -1, plan->roots[first * (p - k)]);
  }
}

void tc_fft_execute(const TcFftPlan *plan, float *in, float *out) {
  int p = plan->awkward;
  for (int j = 0; p > 1 && j < plan->smooth; j++)
    sum_awkward(plan, j, in + j * WIDTH, out + j * p * WIDTH);
  fftwf_execute_dft(plan->rest, (fftwf_complex *)(p > 1 ? out : in), (fftwf_complex *)out);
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
  const TcFftPlan *plan = tc_fft_plan(n, direction);
  float complex *in = (float complex *)new_buffer(n), *out = (float complex *)new_buffer(n);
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
    tc_fft_execute(plan, (float *)in, (float *)out);
    for (int i = 0; i < n; i++)
      for (int lane = 0; lane < lanes; lane++)
        start[lane][i * stride] = scale * out[tc_fft_uncentre(i, n) * TC_FFT_LANES + lane];
  }
  g_aligned_free(in);
  g_aligned_free(out);
}
