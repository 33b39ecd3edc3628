#include "io/tc-scan.h"

#include "base/tc-error.h"
#include "base/tc-note.h"
#include "io/tc-text.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <math.h>

static gboolean check_limit(const char *message, long long size, int limit, GError **error) {
  return size <= limit || tc_fail(error, TC_ERROR_TOO_LARGE, message, size, limit);
}

gboolean tc_scan_check_size(gint64 nx, gint64 ny, gint64 slices, gint64 frames, gint64 coils,
                            GError **error) {
  if (nx < 1 || ny < 1 || slices < 1 || frames < 1 || coils < 0)
    return tc_fail(error, TC_ERROR_INVALID, _("The scan is empty: one of its sizes is below 1"));
  /* In this order no product can overflow. */
  return check_limit(_("The matrix is %lld pixels across, and the limit is %d"), MAX(nx, ny),
                     TC_MAX_MATRIX, error) &&
         check_limit(_("The number of slices is %lld, and the limit is %d"), slices, TC_MAX_SLICES,
                     error) &&
         check_limit(_("The number of frames is %lld, and the limit is %d"), frames, TC_MAX_FRAMES,
                     error) &&
         check_limit(_("The number of coils is %lld, and the limit is %d"), coils, TC_MAX_COILS,
                     error) &&
         check_limit(_("A slice has %lld pixels over all frames, and the limit is %d"),
                     nx * ny * frames, TC_MAX_SLICE_PIXELS, error) &&
         check_limit(_("A slice has %lld samples over all frames and coils, and the limit is %d"),
                     nx * ny * frames * coils, TC_MAX_SLICE_SAMPLES, error) &&
         check_limit(_("The stack has %lld pixels over all frames, and the limit is %d"),
                     nx * ny * frames * slices, TC_MAX_STACK_PIXELS, error);
}

TcScan *tc_scan_new(const char *format, gint64 nx, gint64 ny, gint64 slices, gint64 frames,
                    gint64 coils, GError **error) {
  if (!tc_scan_check_size(nx, ny, slices, frames, coils, error))
    return NULL;
  TcScan *scan = g_new(TcScan, 1);
  *scan = (TcScan){
      .format = format,
      .geometry = tc_geometry_of_size(nx, ny, slices, frames),
      .patient = {.height_cm = NAN, .weight_kg = NAN, .heart_rate_bpm = NAN},
      .coils = coils,
      .ed_frame = -1,
      .es_frame = -1,
      .long_axes = g_ptr_array_new_with_free_func((GDestroyNotify)tc_long_axis_free),
      .notes = g_ptr_array_new_with_free_func(g_free),
      .files = g_ptr_array_new_with_free_func(g_free),
      .series = g_ptr_array_new_with_free_func(g_free),
  };
  return scan;
}

void tc_scan_note(TcScan *scan, const char *format, ...) {
  G_GNUC_UNUSED g_auto(TcEnglish) english = tc_english_begin();
  va_list arguments;
  va_start(arguments, format);
  g_ptr_array_add(scan->notes, g_strdup_vprintf(format, arguments));
  va_end(arguments);
}

gboolean tc_scan_find_series(GPtrArray *names, const char *wanted, guint *index, GError **error) {
  return !wanted || g_ptr_array_find_with_equal_func(names, wanted, g_str_equal, index) ||
         tc_fail(error, TC_ERROR_INVALID,
                 _("There is no series “%s”; “tricine info” lists those that there are"), wanted);
}

void tc_scan_set_series(TcScan *scan, GPtrArray *names, guint chosen) {
  for (guint i = 0; i < names->len; i++)
    g_ptr_array_add(scan->series, g_strdup(names->pdata[i]));
  scan->chosen_series = chosen;
  if (names->len > 1)
    tc_scan_note(scan, N_("The file holds several series, of which “%s” was used."),
                 (const char *)names->pdata[chosen]);
}

static gboolean check_finite(const TcArray *values, int slice, GError **error) {
  return tc_array_is_finite(values) ||
         tc_fail(error, TC_ERROR_INVALID,
                 _("Slice %d holds values that are not finite (NaN or infinity)"), slice + 1);
}

static gboolean check_lines(const TcLines *lines, int slice, GError **error) {
  if (lines->samples->count == 0)
    return tc_fail(error, TC_ERROR_INVALID, _("Slice %d is empty: it holds no k-space lines"),
                   slice + 1);
  return check_finite(lines->samples, slice, error);
}

TcLines *tc_scan_read_lines(TcScan *scan, int slice, GError **error) {
  g_return_val_if_fail(scan->read_lines && slice >= 0 && slice < scan->geometry.slices, NULL);
  g_autoptr(TcLines) lines = scan->read_lines(scan, slice, error);
  if (lines && check_lines(lines, slice, error))
    return g_steal_pointer(&lines);
  if (scan->path)
    tc_prefix_path(error, scan->path);
  return NULL;
}

TcArray *tc_scan_read_images(TcScan *scan, int slice, GError **error) {
  g_return_val_if_fail(scan->read_images && slice >= 0 && slice < scan->geometry.slices, NULL);
  g_autoptr(TcArray) images = scan->read_images(scan, slice, error);
  if (images && check_finite(images, slice, error))
    return g_steal_pointer(&images);
  if (scan->path)
    tc_prefix_path(error, scan->path);
  return NULL;
}

static gboolean is_same_file(gconstpointer first, gconstpointer second) {
  GStatBuf a, b;
  return g_stat(first, &a) == 0 && g_stat(second, &b) == 0 && a.st_dev == b.st_dev &&
         a.st_ino == b.st_ino;
}

gboolean tc_scan_reads_file(const TcScan *scan, const char *path) {
  return (scan->path && is_same_file(scan->path, path)) ||
         g_ptr_array_find_with_equal_func(scan->files, path, is_same_file, NULL);
}

void tc_patient_clear(TcPatient *patient) {
  g_clear_pointer(&patient->name, g_free);
  g_clear_pointer(&patient->id, g_free);
  g_clear_pointer(&patient->study_date, g_free);
}

void tc_long_axis_free(TcLongAxis *long_axis) {
  g_free(long_axis->description);
  g_clear_pointer(&long_axis->images, tc_array_unref);
  g_free(long_axis);
}

void tc_scan_free(TcScan *scan) {
  if (scan->free_reader)
    scan->free_reader(scan->reader);
  tc_patient_clear(&scan->patient);
  g_clear_pointer(&scan->ed_labels, tc_array_unref);
  g_clear_pointer(&scan->es_labels, tc_array_unref);
  g_ptr_array_unref(scan->long_axes);
  g_ptr_array_unref(scan->notes);
  g_ptr_array_unref(scan->files);
  g_ptr_array_unref(scan->series);
  g_free(scan->dicom_source);
  g_free(scan->path);
  g_free(scan);
}
