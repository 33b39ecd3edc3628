#include "io/tc-kspace.h"

#include "base/tc-error.h"
#include "base/tc-fft.h"

#include <glib/gi18n.h>

/* A measured sample can be zero by chance, above all if it was rounded to an integer. */
#define MAX_SHARE_OF_HOLES 0.05
/* An elliptical shutter leaves out 21 % at the ends of the lines, which is mere zero filling. */
#define MIN_SHARE_OF_BAND 0.7

/* How the samples other than zero lie along the acquired lines. */
typedef struct {
  gsize lines, samples;
  gsize spanned;   /* the samples from the first such one to the last, over all lines */
  int first, last; /* the band of kx that holds them all */
} Coverage;

/* Whether line `ky` of a frame was acquired. */
static gboolean survey_line(const TcArray *kspace, int ky, Coverage *coverage) {
  int coils = kspace->dims[0], rows = kspace->dims[1], nx = kspace->dims[2];
  guint32 bits[2 * TC_MAX_MATRIX];
  memset(bits, 0, sizeof *bits * 2 * nx);
  for (int coil = 0; coil < coils; coil++) {
    const guint32 *line = (const guint32 *)kspace->data + ((gsize)coil * rows + ky) * nx * 2;
    for (int i = 0; i < 2 * nx; i++)
      bits[i] |= line[i];
  }
  /* Multiplying by a mask leaves negative zeros, so the sign bit does not count. */
  guint32 any = 0;
  for (int i = 0; i < 2 * nx; i++)
    any |= bits[i] & G_MAXINT32;
  if (!any)
    return FALSE;
  int first = -1, last = -1;
  for (int kx = 0; kx < nx; kx++) {
    if (((bits[2 * kx] | bits[2 * kx + 1]) & G_MAXINT32) == 0)
      continue;
    first = first < 0 ? kx : first;
    last = kx;
    coverage->samples++;
  }
  coverage->lines++;
  coverage->spanned += last - first + 1;
  coverage->first = MIN(coverage->first, first);
  coverage->last = MAX(coverage->last, last);
  return TRUE;
}

static gboolean check_coverage(const Coverage *coverage, int slice, GError **error) {
  double band = (double)coverage->lines * (coverage->last - coverage->first + 1);
  if (coverage->spanned - coverage->samples <= MAX_SHARE_OF_HOLES * coverage->spanned &&
      coverage->spanned >= MIN_SHARE_OF_BAND * band)
    return TRUE;
  return tc_fail(error, TC_ERROR_UNSUPPORTED,
                 _("The sampling of slice %d varies along the readout (kx), as a radial or 2D "
                   "random pattern does; only whole Cartesian lines can be reconstructed"),
                 slice + 1);
}

/* C32 [coil][line][kx]: the lines of a frame that `acquired` marks. */
static TcArray *keep_lines(const TcArray *kspace, const guint8 *acquired, int count) {
  int coils = kspace->dims[0], rows = kspace->dims[1], nx = kspace->dims[2];
  TcArray *kept = tc_array_new(TC_C32, coils, count, nx);
  float complex *line = kept->c32;
  for (gsize row = 0; row < (gsize)coils * rows; row++)
    if (acquired[row % rows]) {
      memcpy(line, kspace->c32 + row * nx, sizeof *line * nx);
      line += nx;
    }
  return kept;
}

/* Frees each frame once it is copied, so that the slice is never in memory twice. */
static TcLines *join_frames(GQueue *frames, const TcArray *mask, int coils, int nx) {
  TcLines *lines = tc_lines_new(mask, coils, nx);
  for (gsize start = 0; !g_queue_is_empty(frames);) {
    g_autoptr(TcArray) frame = g_queue_pop_head(frames);
    gsize count = frame->count / coils;
    tc_fft(frame, 2, TC_TO_IMAGE);
    for (int coil = 0; coil < coils; coil++)
      memcpy((float complex *)tc_array_at(lines->samples, coil) + start, tc_array_at(frame, coil),
             sizeof(float complex) * count);
    start += count;
  }
  return lines;
}

TcLines *tc_kspace_gather(TcScan *scan, int slice, TcReadFrame read_frame, GError **error) {
  const TcGeometry *geometry = &scan->geometry;
  g_autoptr(TcArray) mask = tc_array_new(TC_U8, geometry->frames, geometry->ny);
  g_autoptr(TcArray) kspace = tc_array_new(TC_C32, scan->coils, geometry->ny, geometry->nx);
  g_autoqueue(TcArray) frames = g_queue_new();
  Coverage coverage = {.first = geometry->nx};
  for (int frame = 0; frame < geometry->frames; frame++) {
    if (!read_frame(scan, slice, frame, kspace, error))
      return NULL;
    guint8 *acquired = tc_array_at(mask, frame);
    gsize before = coverage.lines;
    for (int ky = 0; ky < geometry->ny; ky++)
      acquired[ky] = survey_line(kspace, ky, &coverage);
    g_queue_push_tail(frames, keep_lines(kspace, acquired, coverage.lines - before));
  }
  if (!check_coverage(&coverage, slice, error))
    return NULL;
  return join_frames(frames, mask, scan->coils, geometry->nx);
}
