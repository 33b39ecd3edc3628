/* Passes a scan through the readers and writers alone, for tests that judge the files it makes.
 *
 *   io-probe bart|nifti INPUT OUTPUT [SERIES]   every slice as it was read
 *   io-probe compressed INPUT OUTPUT            the middle slice after coil compression, as BART
 *   io-probe labels INPUT OUTPUT                the ED labels
 *   io-probe shift INPUT OUTPUT                 a motion field of (2, -1) pixels on its grid */
#include "coils/tc-coils.h"
#include "io/tc-bart.h"
#include "io/tc-nifti.h"

#include <stdio.h>
#include <string.h>

static gboolean add_slice(TcBartWriter *writer, TcScan *scan, int slice, GError **error) {
  if (scan->coils == 0) {
    g_autoptr(TcArray) images = tc_scan_read_images(scan, slice, error);
    return images && tc_bart_writer_add_images(writer, images, error);
  }
  g_autoptr(TcLines) lines = tc_scan_read_lines(scan, slice, error);
  return lines && tc_bart_writer_add_lines(writer, lines, error);
}

static gboolean write_bart(TcScan *scan, const char *path, GError **error) {
  g_autoptr(TcBartWriter) writer = tc_bart_writer_new(path, error);
  for (int slice = 0; writer && slice < scan->geometry.slices; slice++)
    if (!add_slice(writer, scan, slice, error))
      return FALSE;
  return writer && tc_bart_writer_finish(writer, error);
}

static gboolean write_compressed(TcScan *scan, const char *path, GError **error) {
  g_autoptr(TcLines) lines = tc_scan_read_lines(scan, scan->geometry.slices / 2, error);
  g_autoptr(TcLines) compressed = lines ? tc_coils_compress(lines) : NULL;
  g_autoptr(TcBartWriter) writer = lines ? tc_bart_writer_new(path, error) : NULL;
  return writer && tc_bart_writer_add_lines(writer, compressed, error) &&
         tc_bart_writer_finish(writer, error);
}

static TcArray *make_slice(const char *action, TcScan *scan, int slice, GError **error) {
  const TcGeometry *geometry = &scan->geometry;
  if (g_str_equal(action, "nifti"))
    return tc_scan_read_images(scan, slice, error);
  if (g_str_equal(action, "labels")) {
    TcArray *labels = tc_array_new(TC_U8, geometry->ny, geometry->nx);
    memcpy(labels->data, tc_array_at(scan->ed_labels, slice), labels->count);
    return labels;
  }
  TcArray *shift = tc_array_new(TC_F32, geometry->ny, geometry->nx, 2);
  for (gsize i = 0; i < shift->count; i++)
    shift->f32[i] = i % 2 ? -1 : 2;
  return shift;
}

static gboolean write_nifti(const char *action, TcScan *scan, const char *path, GError **error) {
  g_autoptr(GPtrArray) slices = g_ptr_array_new_with_free_func((GDestroyNotify)tc_array_unref);
  for (int slice = 0; slice < scan->geometry.slices; slice++) {
    TcArray *values = make_slice(action, scan, slice, error);
    if (!values)
      return FALSE;
    g_ptr_array_add(slices, values);
  }
  return (g_str_equal(action, "shift") ? tc_nifti_write_displacement : tc_nifti_write)(
      path, &scan->geometry, (TcArray *const *)slices->pdata, error);
}

int main(int argc, char **argv) {
  g_return_val_if_fail(argc >= 4, 2);
  const char *action = argv[1], *output = argv[3];
  g_autoptr(GError) error = NULL;
  g_autoptr(TcScan) scan = tc_scan_open(argv[2], &(TcScanOptions){.series = argv[4]}, &error);
  if (scan && (g_str_equal(action, "bart")         ? write_bart(scan, output, &error)
               : g_str_equal(action, "compressed") ? write_compressed(scan, output, &error)
                                                   : write_nifti(action, scan, output, &error)))
    return 0;
  fprintf(stderr, "%s\n", error->message);
  return 1;
}
