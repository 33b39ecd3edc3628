/* LAPACK is column-major, so it sees each matrix transposed: the lower triangle is its upper. */
#include "coils/tc-matrix.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

/* OpenBLAS has no header for these. Fortran passes the lengths of its strings last. */
void cheev_(const char *job, const char *triangle, const int *n, float complex *a, const int *lda,
            float *values, float complex *work, const int *work_size, float *real_work, int *info,
            size_t job_length, size_t triangle_length);
void cpotrf_(const char *triangle, const int *n, float complex *a, const int *lda, int *info,
             size_t triangle_length);
void cgesvd_(const char *job_u, const char *job_v, const int *m, const int *n, float complex *a,
             const int *lda, float *values, float complex *u, const int *ldu, float complex *v,
             const int *ldv, float complex *work, const int *work_size, float *real_work, int *info,
             size_t job_u_length, size_t job_v_length);

static const float complex one = 1, zero = 0;

/* Slices run side by side already, and OpenBLAS's own threads would only spin against them. */
static void stay_on_this_thread(void) {
  static gsize done;
  if (g_once_init_enter(&done)) {
    openblas_set_num_threads(1);
    g_once_init_leave(&done, TRUE);
  }
}

static CBLAS_TRANSPOSE blas_operand(TcOperand use) {
  return use == TC_ADJOINT ? CblasConjTrans : CblasNoTrans;
}

gboolean tc_matrix_normalise(TcArray *matrix, double energy) {
  double sum = 0;
  for (gsize i = 0; i < 2 * matrix->count; i++)
    sum += (double)matrix->f32[i] * matrix->f32[i];
  if (!isnormal(sum))
    return FALSE;
  double scale = sqrt(energy / sum);
  for (gsize i = 0; i < 2 * matrix->count; i++)
    matrix->f32[i] *= scale;
  return TRUE;
}

void tc_matrix_multiply(int rows, int inner, int columns, const float complex *a, TcOperand use_a,
                        const float complex *b, TcOperand use_b, float complex *product) {
  stay_on_this_thread();
  cblas_cgemm(CblasRowMajor, blas_operand(use_a), blas_operand(use_b), rows, columns, inner, &one,
              a, use_a == TC_ADJOINT ? rows : inner, b, use_b == TC_ADJOINT ? inner : columns,
              &zero, product, columns);
}

void tc_matrix_add_gram(int n, int length, const float complex *a, float complex *gram) {
  stay_on_this_thread();
  cblas_cherk(CblasRowMajor, CblasLower, CblasNoTrans, n, length, 1, a, length, 1, gram, n);
}

void tc_matrix_diagonalise(int n, float complex *matrix, float *values) {
  stay_on_this_thread();
  int work_size = 64 * n, info = 0;
  g_autofree float complex *work = g_new(float complex, work_size);
  g_autofree float *real_work = g_new(float, 3 * n);
  cheev_("V", "U", &n, matrix, &n, values, work, &work_size, real_work, &info, 1, 1);
}

gboolean tc_matrix_factor(int n, float complex *matrix) {
  stay_on_this_thread();
  int info = 0;
  cpotrf_("U", &n, matrix, &n, &info, 1);
  return info == 0;
}

void tc_matrix_divide(int n, int columns, const float complex *factor, TcOperand use,
                      float complex *b) {
  stay_on_this_thread();
  cblas_ctrsm(CblasRowMajor, CblasLeft, CblasLower, blas_operand(use), CblasNonUnit, n, columns,
              &one, factor, n, b, columns);
}

void tc_matrix_make_unitary(int n, float complex *matrix) {
  stay_on_this_thread();
  int work_size = 64 * n, info = 0;
  g_autoptr(TcArray) parts = tc_array_new(TC_C32, 3, n, n);
  float complex *copy = tc_array_at(parts, 0), *u = tc_array_at(parts, 1);
  float complex *v = tc_array_at(parts, 2);
  g_autofree float complex *work = g_new(float complex, work_size);
  g_autofree float *values = g_new(float, n), *real_work = g_new(float, 5 * n);
  memcpy(copy, matrix, sizeof *copy * n * n);
  cgesvd_("A", "A", &n, &n, copy, &n, values, u, &n, v, &n, work, &work_size, real_work, &info, 1,
          1);
  tc_matrix_multiply(n, n, n, v, TC_AS_IS, u, TC_AS_IS, matrix);
}
