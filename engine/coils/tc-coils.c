#include "coils/tc-coils.h"

#include "coils/tc-matrix.h"

#include <math.h>
#include <string.h>

/* The share of the signal's energy that may be lost. Weak virtual coils are what tells aliased
 * pixels apart, so this is far less than the look of a fully sampled image would allow. */
#define MAX_LOSS 2e-4
/* A column's mixtures also serve this many neighbours on each side, which steadies them. */
#define REACH 2
/* Columns are transposed this many at a time: a cache line of each row. */
#define BLOCK 8

/* block [column][coil][line] = the samples from column `first` on, each times its line's weight. */
static void gather_columns(const TcArray *samples, int first, int width, const float *weights,
                           TcArray *block) {
  int coils = samples->dims[0], lines = samples->dims[1], nx = samples->dims[2];
  gsize rows = (gsize)coils * lines;
  for (int coil = 0; coil < coils; coil++)
    for (int line = 0; line < lines; line++) {
      gsize row = (gsize)coil * lines + line;
      float weight = weights ? weights[line] : 1;
      for (int column = 0; column < width; column++)
        block->c32[column * rows + row] = weight * samples->c32[row * nx + first + column];
    }
}

static void scatter_columns(const TcArray *block, int first, int width, TcArray *samples) {
  gsize nx = samples->dims[2], rows = samples->count / nx;
  for (gsize row = 0; row < rows; row++)
    for (int column = 0; column < width; column++)
      samples->c32[row * nx + first + column] = block->c32[column * rows + row];
}

/* Makes each ky count once however many frames hold it, so that the covariance is that of the image
 * and not of its blurred centre, and brings the samples to a scale where squares are safe. */
static float *weigh_lines(const TcLines *lines) {
  const TcArray *mask = lines->mask, *samples = lines->samples;
  int rows = mask->dims[1];
  guint32 largest_bits = 0;
  for (gsize i = 0; i < 2 * samples->count; i++)
    largest_bits = MAX(largest_bits, (guint32)samples->i32[i] & G_MAXINT32);
  float largest;
  memcpy(&largest, &largest_bits, sizeof largest);
  g_autofree int *counts = g_new0(int, rows);
  for (gsize i = 0; i < mask->count; i++)
    counts[i % rows] += mask->u8[i] != 0;
  float *weights = g_new0(float, samples->dims[1]);
  for (gsize i = 0, line = 0; i < mask->count; i++)
    if (mask->u8[i])
      weights[line++] = 1 / sqrtf(counts[i % rows]) / MAX(largest, G_MINFLOAT);
  return weights;
}

/* C32 [x][coil][coil], each over a column and its neighbours. */
static TcArray *measure_covariances(const TcLines *lines) {
  int coils = lines->samples->dims[0], count = lines->samples->dims[1];
  int nx = lines->samples->dims[2];
  g_autofree float *weights = weigh_lines(lines);
  g_autoptr(TcArray) block = tc_array_new(TC_C32, BLOCK, coils, count);
  g_autoptr(TcArray) own = tc_array_new(TC_C32, coils, coils);
  TcArray *covariances = tc_array_new(TC_C32, nx, coils, coils);
  for (int x = 0; x < nx; x++) {
    if (x % BLOCK == 0)
      gather_columns(lines->samples, x, MIN(BLOCK, nx - x), weights, block);
    memset(own->data, 0, tc_array_bytes(own));
    tc_matrix_add_gram(coils, count, tc_array_at(block, x % BLOCK), own->c32);
    for (int near = MAX(x - REACH, 0); near <= MIN(x + REACH, nx - 1); near++) {
      float complex *sum = tc_array_at(covariances, near);
      float weight = REACH + 1 - abs(near - x);
      for (gsize i = 0; i < own->count; i++)
        sum[i] += weight * own->c32[i];
    }
  }
  return covariances;
}

/* From F32 [x][coil] energies, rising in each column. */
static int count_virtual_coils(const TcArray *energies) {
  int coils = energies->dims[1];
  g_autofree double *sums = g_new0(double, coils);
  double total = 0;
  for (gsize i = 0; i < energies->count; i++) {
    sums[i % coils] += energies->f32[i];
    total += energies->f32[i];
  }
  /* White noise adds the same to every energy. It takes two that are alike to show that the least
   * is noise and not signal. */
  double noise = sums[1] < 1.5 * sums[0] && sums[0] < 0.01 * total ? sums[0] : 0;
  int dropped = 0;
  for (double lost = sums[0] - noise; dropped < coils - 1 && lost <= MAX_LOSS * total;)
    lost += sums[++dropped] - noise;
  return MIN(coils - dropped, TC_MAX_VIRTUAL_COILS);
}

/* mixtures [virtual][coil] = the rotation of `basis` that is nearest to `neighbour`. */
static void align(int kept, int coils, const float complex *basis, const float complex *neighbour,
                  float complex *mixtures) {
  float complex rotation[TC_MAX_VIRTUAL_COILS * TC_MAX_VIRTUAL_COILS];
  tc_matrix_multiply(kept, coils, kept, neighbour, TC_AS_IS, basis, TC_ADJOINT, rotation);
  tc_matrix_make_unitary(kept, rotation);
  tc_matrix_multiply(kept, kept, coils, rotation, TC_AS_IS, basis, TC_AS_IS, mixtures);
}

/* C32 [x][virtual][coil], from the strongest rows of each basis, aligned from the middle out. */
static TcArray *choose_mixtures(const TcArray *bases, int kept) {
  int nx = bases->dims[0], coils = bases->dims[1], middle = nx / 2;
  gsize weaker = (coils - kept) * coils;
  TcArray *mixtures = tc_array_new(TC_C32, nx, kept, coils);
  const float complex *start = (float complex *)tc_array_at(bases, middle) + weaker;
  for (int row = 0; row < kept; row++)
    memcpy(mixtures->c32 + (middle * kept + row) * coils, start + (kept - 1 - row) * coils,
           sizeof *start * coils);
  for (int step = -1; step <= 1; step += 2)
    for (int x = middle + step; x >= 0 && x < nx; x += step)
      align(kept, coils, (float complex *)tc_array_at(bases, x) + weaker,
            tc_array_at(mixtures, x - step), tc_array_at(mixtures, x));
  return mixtures;
}

static TcLines *mix(const TcLines *lines, const TcArray *mixtures) {
  int nx = mixtures->dims[0], kept = mixtures->dims[1], coils = mixtures->dims[2];
  int count = lines->samples->dims[1];
  TcLines *mixed = tc_lines_new(lines->mask, kept, nx);
  g_autoptr(TcArray) in = tc_array_new(TC_C32, BLOCK, coils, count);
  g_autoptr(TcArray) out = tc_array_new(TC_C32, BLOCK, kept, count);
  for (int first = 0; first < nx; first += BLOCK) {
    int width = MIN(BLOCK, nx - first);
    gather_columns(lines->samples, first, width, NULL, in);
    for (int column = 0; column < width; column++)
      tc_matrix_multiply(kept, coils, count, tc_array_at(mixtures, first + column), TC_AS_IS,
                         tc_array_at(in, column), TC_AS_IS, tc_array_at(out, column));
    scatter_columns(out, first, width, mixed->samples);
  }
  return mixed;
}

TcLines *tc_coils_compress(const TcLines *lines) {
  int coils = lines->samples->dims[0], nx = lines->samples->dims[2];
  if (coils == 1 || lines->samples->count == 0)
    return tc_lines_share(lines);
  g_autoptr(TcArray) bases = measure_covariances(lines);
  g_autoptr(TcArray) energies = tc_array_new(TC_F32, nx, coils);
  for (int x = 0; x < nx; x++)
    tc_matrix_diagonalise(coils, tc_array_at(bases, x), tc_array_at(energies, x));
  int kept = count_virtual_coils(energies);
  if (kept == coils)
    return tc_lines_share(lines);
  g_autoptr(TcArray) mixtures = choose_mixtures(bases, kept);
  return mix(lines, mixtures);
}
