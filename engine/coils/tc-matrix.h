/* Linear algebra on small, dense, row-major complex matrices, through OpenBLAS. Each call stays on
 * its thread, and any thread may call. */
#pragma once

#include "base/tc-array.h"

typedef enum {
  TC_AS_IS,
  TC_ADJOINT,
} TcOperand;

/* Scales a C32 array so that its squared magnitudes sum to `energy`. FALSE, and nothing done, if it
 * is all zeros or not finite. */
gboolean tc_matrix_normalise(TcArray *matrix, double energy);

/* product [rows][columns] = a b, where `a` as used is [rows][inner] and `b` is [inner][columns]. */
void tc_matrix_multiply(int rows, int inner, int columns, const float complex *a, TcOperand use_a,
                        const float complex *b, TcOperand use_b, float complex *product);

/* gram [n][n] += a a^H, for a [n][length]. Only the lower triangle is touched. */
void tc_matrix_add_gram(int n, int length, const float complex *a, float complex *gram);

/* The functions below read only the lower triangle of a Hermitian matrix. */

/* Replaces it by V, whose rows are the conjugated eigenvectors: V matrix V^H = diag(values), with
 * the values rising. */
void tc_matrix_diagonalise(int n, float complex *matrix, float *values);

/* Replaces it by L, with L L^H = matrix. FALSE unless it is positive definite. */
gboolean tc_matrix_factor(int n, float complex *matrix);

/* b [n][columns] = L^-1 b, or L^-H b, for such a factor. */
void tc_matrix_divide(int n, int columns, const float complex *factor, TcOperand use,
                      float complex *b);

/* Replaces any [n][n] matrix by the unitary one nearest to it. */
void tc_matrix_make_unitary(int n, float complex *matrix);
