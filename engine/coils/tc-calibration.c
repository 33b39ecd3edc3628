#include "coils/tc-calibration.h"

#include "coils/tc-line-index.h"
#include "coils/tc-matrix.h"

#include <string.h>

#define CENTRE_LINES 24
/* Across a wider gap an estimate is too poor to be treated as a measurement. */
#define MAX_STEP 4
/* A column's weights are fitted over this many neighbours on each side as well. */
#define REACH 1
/* Of the mean energy of a source; it bounds the noise that the weights amplify. */
#define RIDGE 1e-3f

/* A missing line, between the nearest acquired ones that many rows before and after it. */
typedef struct {
  int cell; /* in the mask */
  int before, after;
} Gap;

static gboolean is_ever_acquired(const TcArray *mask, int ky) {
  for (int frame = 0; frame < mask->dims[0]; frame++)
    if (mask->u8[frame * mask->dims[1] + ky])
      return TRUE;
  return FALSE;
}

/* The cells of `mask` that are the last of `span` acquired ones in a row. */
static GArray *find_runs(const TcArray *mask, int span) {
  GArray *ends = g_array_new(FALSE, FALSE, sizeof(int));
  for (int cell = 0, run = 0; cell < (int)mask->count; cell++) {
    run = mask->u8[cell] ? run + 1 : 0;
    if (run >= span)
      g_array_append_val(ends, cell);
  }
  return ends;
}

static GArray *find_gaps(const TcArray *mask) {
  int rows = mask->dims[1], first = MAX(rows / 2 - CENTRE_LINES / 2, 0);
  GArray *gaps = g_array_new(FALSE, FALSE, sizeof(Gap));
  for (int ky = first; ky < MIN(first + CENTRE_LINES, rows); ky++) {
    if (is_ever_acquired(mask, ky))
      continue;
    for (int frame = 0; frame < mask->dims[0]; frame++) {
      const guint8 *acquired = tc_array_at(mask, frame);
      Gap gap = {frame * rows + ky, 1, 1};
      while (gap.before <= ky && !acquired[ky - gap.before])
        gap.before++;
      while (ky + gap.after < rows && !acquired[ky + gap.after])
        gap.after++;
      if (gap.before <= ky && ky + gap.after < rows && gap.before + gap.after <= MAX_STEP)
        g_array_append_val(gaps, gap);
    }
  }
  return gaps;
}

gboolean tc_calibration_is_needed(const TcLines *lines) {
  g_autoptr(GArray) gaps = find_gaps(lines->mask);
  return lines->samples->dims[0] > 1 && gaps->len > 0;
}

static float complex *get_sample(const TcLines *lines, int coil, int line, int x) {
  return (float complex *)tc_array_at(lines->samples, coil) + line * lines->samples->dims[2] + x;
}

/* C32 [3][coil][example]: the lines before, the lines after and the lines between, from the
 * calibration round column `x`, at a scale where squares are safe. */
static TcArray *collect_examples(const TcLines *calibration, const GArray *ends, Gap shape, int x) {
  int coils = calibration->samples->dims[0], nx = calibration->samples->dims[2];
  int first = MAX(x - REACH, 0), width = MIN(x + REACH + 1, nx) - first;
  const int back[] = {shape.before + shape.after, 0, shape.after};
  g_autoptr(TcArray) index = tc_line_index_new(calibration->mask);
  TcArray *examples = tc_array_new(TC_C32, 3, coils, ends->len * width);
  float complex *to = examples->c32;
  for (int part = 0; part < 3; part++)
    for (int coil = 0; coil < coils; coil++)
      for (guint i = 0; i < ends->len; i++, to += width) {
        int line = index->i32[g_array_index(ends, int, i) - back[part]];
        memcpy(to, get_sample(calibration, coil, line, first), sizeof *to * width);
      }
  tc_matrix_normalise(examples, 3 * coils);
  return examples;
}

/* C32 [2 coils][coil]: the adjoint of the weights that give the lines between from the others. */
static TcArray *fit_weights(const TcArray *examples) {
  int coils = examples->dims[1], sources = 2 * coils, count = examples->dims[2];
  g_autoptr(TcArray) gram = tc_array_new(TC_C32, sources, sources);
  TcArray *weights = tc_array_new(TC_C32, sources, coils);
  for (int i = 0; i < sources; i++)
    gram->c32[i * sources + i] = RIDGE;
  tc_matrix_add_gram(sources, count, examples->c32, gram->c32);
  if (tc_matrix_factor(sources, gram->c32)) {
    tc_matrix_multiply(sources, count, coils, examples->c32, TC_AS_IS, tc_array_at(examples, 2),
                       TC_ADJOINT, weights->c32);
    tc_matrix_divide(sources, coils, gram->c32, TC_AS_IS, weights->c32);
    tc_matrix_divide(sources, coils, gram->c32, TC_ADJOINT, weights->c32);
  }
  return weights;
}

/* Fills `count` gaps of one shape. */
static void fill_gaps(TcLines *lines, const Gap *gaps, int count, const TcLines *calibration) {
  int coils = lines->samples->dims[0];
  g_autoptr(GArray) ends = find_runs(calibration->mask, gaps->before + gaps->after + 1);
  g_autoptr(TcArray) index = tc_line_index_new(lines->mask);
  g_autoptr(TcArray) sources = tc_array_new(TC_C32, 2, coils, count);
  g_autoptr(TcArray) targets = tc_array_new(TC_C32, coils, count);
  for (int x = 0; x < lines->samples->dims[2]; x++) {
    g_autoptr(TcArray) examples = collect_examples(calibration, ends, *gaps, x);
    g_autoptr(TcArray) weights = fit_weights(examples);
    for (int i = 0; i < coils * count; i++) {
      const gint32 *line = index->i32 + gaps[i % count].cell;
      sources->c32[i] = *get_sample(lines, i / count, line[-gaps->before], x);
      sources->c32[coils * count + i] = *get_sample(lines, i / count, line[gaps->after], x);
    }
    tc_matrix_multiply(coils, 2 * coils, count, weights->c32, TC_ADJOINT, sources->c32, TC_AS_IS,
                       targets->c32);
    for (int i = 0; i < coils * count; i++)
      *get_sample(lines, i / count, index->i32[gaps[i % count].cell], x) = targets->c32[i];
  }
}

static int compare_shapes(gconstpointer first, gconstpointer second) {
  const Gap *a = first, *b = second;
  return a->before != b->before ? a->before - b->before : a->after - b->after;
}

/* `lines` under a mask that holds theirs, with zeros in the lines that it adds. */
static TcLines *widen(const TcLines *lines, const TcArray *mask) {
  int coils = lines->samples->dims[0], nx = lines->samples->dims[2];
  g_autoptr(TcArray) from = tc_line_index_new(lines->mask);
  g_autoptr(TcArray) to = tc_line_index_new(mask);
  TcLines *wider = tc_lines_new(mask, coils, nx);
  for (int coil = 0; coil < coils; coil++)
    for (gsize cell = 0; cell < mask->count; cell++)
      if (from->i32[cell] >= 0)
        memcpy(get_sample(wider, coil, to->i32[cell], 0),
               get_sample(lines, coil, from->i32[cell], 0), sizeof(float complex) * nx);
  return wider;
}

TcLines *tc_calibration_fill(const TcLines *lines, const TcLines *calibration) {
  g_autoptr(GArray) found = find_gaps(lines->mask);
  g_autoptr(TcArray) mask = tc_array_copy(lines->mask);
  g_array_sort(found, compare_shapes);
  Gap *gaps = (Gap *)found->data;
  guint count = 0;
  for (guint i = 0; i < found->len; i++) {
    g_autoptr(GArray) ends = find_runs(calibration->mask, gaps[i].before + gaps[i].after + 1);
    if (ends->len > 0) {
      mask->u8[gaps[i].cell] = 1;
      gaps[count++] = gaps[i];
    }
  }
  TcLines *filled = widen(lines, mask);
  for (guint first = 0, end = 0; first < count; first = end) {
    while (end < count && compare_shapes(&gaps[first], &gaps[end]) == 0)
      end++;
    fill_gaps(filled, gaps + first, end - first, calibration);
  }
  return filled;
}
