#include "tc-fuzz.h"

#include <math.h>

/* Large scans are within the limits, but reading them would only slow the search. */
#define MAX_SAMPLES (1 << 18)

void tc_fuzz_write(const char *name, const void *data, gsize size) {
  if (!g_file_set_contents_full(name, data, size, G_FILE_SET_CONTENTS_NONE, 0600, NULL))
    g_error("Cannot write %s", name);
}

static void read_slice(TcScan *scan, int slice) {
  const TcGeometry *geometry = &scan->geometry;
  g_autoptr(GError) error = NULL;
  if (scan->coils == 0) {
    g_autoptr(TcArray) images = tc_scan_read_images(scan, slice, &error);
    g_assert_true(error || images->count == (gsize)geometry->frames * geometry->ny * geometry->nx);
    return;
  }
  g_autoptr(TcLines) lines = tc_scan_read_lines(scan, slice, &error);
  g_assert_true(
      error || (lines->mask->dims[0] == geometry->frames && lines->mask->dims[1] >= geometry->ny &&
                lines->samples->dims[0] == scan->coils && lines->samples->dims[2] == geometry->nx));
}

void tc_fuzz_consume(TcScan *scan, GError *error) {
  g_assert_true(!scan != !error);
  if (error) {
    g_error_free(error);
    return;
  }
  const TcGeometry *geometry = &scan->geometry;
  for (int axis = 0; axis < 3; axis++) {
    double spacing = geometry->spacing_mm[axis];
    const double *direction = geometry->axes[axis];
    g_assert_true(isnan(spacing) || (isfinite(spacing) && spacing > 0));
    g_assert_cmpfloat_with_epsilon(hypot(hypot(direction[0], direction[1]), direction[2]), 1, 0.01);
  }
  g_assert_cmpint(MAX(scan->ed_frame, scan->es_frame), <, geometry->frames);
  if ((gint64)geometry->nx * geometry->ny * geometry->frames * MAX(scan->coils, 1) <= MAX_SAMPLES) {
    read_slice(scan, 0);
    read_slice(scan, geometry->slices - 1);
  }
  tc_scan_free(scan);
}
