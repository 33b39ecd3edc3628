/* A full scan, seen through a sampling pattern. */
#include "study/tc-input.h"

#include "base/tc-error.h"
#include "base/tc-fft.h"
#include "mri/tc-simulation.h"
#include "study/tc-study-private.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct {
  TcScan *full;
  TcUndersampling undersampling;
  /* The pipeline asks for a slice's lines and then its reference: one reading serves both. */
  int slice;
  TcSliceInput original;
} Reader;

static void free_reader(gpointer data) {
  Reader *reader = data;
  tc_scan_free(reader->full);
  tc_slice_input_clear(&reader->original);
  g_free(reader);
}

static gboolean load(Reader *reader, int slice, GError **error) {
  TcSliceInput *original = &reader->original;
  if (slice != reader->slice || !(original->lines || original->images)) {
    tc_slice_input_clear(original);
    reader->slice = slice;
    if (reader->full->coils > 0)
      original->lines = tc_scan_read_lines(reader->full, slice, error);
    else
      original->images = tc_scan_read_images(reader->full, slice, error);
  }
  if (original->lines && !tc_lines_are_full(original->lines))
    return tc_fail(error, TC_ERROR_INVALID, _("Slice %d of the input is undersampled already"),
                   slice + 1);
  return original->lines || original->images;
}

/* Also takes out of `mask` the lines that were never acquired. */
static TcLines *select_lines(const TcLines *full, TcArray *mask) {
  for (gsize row = 0; row < mask->count; row++)
    mask->u8[row] = mask->u8[row] && full->mask->u8[row];
  int coils = full->samples->dims[0], nx = full->samples->dims[2];
  TcLines *lines = tc_lines_new(mask, coils, nx);
  const float complex *from = full->samples->c32;
  float complex *to = lines->samples->c32;
  for (int coil = 0; coil < coils; coil++)
    for (gsize row = 0; row < mask->count; row++) {
      if (mask->u8[row]) {
        memcpy(to, from, nx * sizeof *to);
        to += nx;
      }
      from += full->mask->u8[row] ? nx : 0;
    }
  return lines;
}

static TcLines *read_lines(TcScan *scan, int slice, GError **error) {
  Reader *reader = scan->reader;
  if (!load(reader, slice, error))
    return NULL;
  const TcSliceInput *original = &reader->original;
  const TcUndersampling *undersampling = &reader->undersampling;
  /* A generator for each slice makes it the same in whatever order slices are read. */
  g_autoptr(GRand) random = g_rand_new_with_seed_array((guint32[]){undersampling->seed, slice}, 2);
  int rows = original->lines ? original->lines->mask->dims[1] : scan->geometry.ny;
  g_autoptr(TcArray) mask = tc_sampling_mask(
      scan->geometry.frames, rows, undersampling->acceleration, undersampling->pattern, random);
  if (original->lines)
    return select_lines(original->lines, mask);
  return tc_simulate(original->images, mask, &(TcSimulation){0}, random);
}

static TcArray *root_sum_of_squares(const TcLines *lines, const TcGeometry *geometry) {
  int nx = geometry->nx, ny = geometry->ny, first_row = lines->mask->dims[1] / 2 - ny / 2;
  TcArray *sum = tc_array_new(TC_F32, geometry->frames, ny, nx);
  for (int coil = 0; coil < lines->samples->dims[0]; coil++) {
    g_autoptr(TcArray) images = tc_lines_fill(lines, coil);
    tc_fft(images, 1, TC_TO_IMAGE);
    for (int frame = 0; frame < geometry->frames; frame++) {
      const float complex *from = (float complex *)tc_array_at(images, frame) + first_row * nx;
      float *to = tc_array_at(sum, frame);
      for (int i = 0; i < ny * nx; i++) {
        double re = crealf(from[i]), im = cimagf(from[i]);
        to[i] = sqrt((double)to[i] * to[i] + re * re + im * im);
      }
    }
  }
  return sum;
}

static TcArray *read_reference(TcScan *scan, int slice, GError **error) {
  Reader *reader = scan->reader;
  if (!load(reader, slice, error))
    return NULL;
  return reader->original.lines ? root_sum_of_squares(reader->original.lines, &scan->geometry)
                                : tc_array_magnitude(reader->original.images);
}

TcScan *tc_input_undersample(TcScan *full, const TcUndersampling *undersampling, GError **error) {
  g_autoptr(TcScan) owned = full;
  g_auto(TcStudyInfo) info = {0};
  tc_study_info_init(&info, full, NULL);
  info.coils = MAX(info.coils, 1);
  TcScan *scan = tc_scan_from_info(&info, error);
  if (!scan)
    return NULL;
  scan->simulated |= full->coils == 0;
  g_ptr_array_unref(scan->long_axes);
  scan->long_axes = g_ptr_array_ref(full->long_axes);
  g_autofree char *seed = g_strdup_printf("%u", undersampling->seed);
  tc_scan_note(scan,
               undersampling->pattern == TC_PATTERN_LATTICE
                   ? N_("Undersampled %d-fold afterwards, with the lattice pattern and seed “%s”.")
                   : N_("Undersampled %d-fold afterwards, with the random pattern and seed “%s”."),
               undersampling->acceleration, seed);
  scan->read_lines = read_lines;
  scan->read_reference = read_reference;
  scan->reader = g_memdup2(
      &(Reader){.full = g_steal_pointer(&owned), .undersampling = *undersampling}, sizeof(Reader));
  scan->free_reader = free_reader;
  return scan;
}
