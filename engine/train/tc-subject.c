#include "train/tc-subject.h"

#include "base/tc-error.h"
#include "base/tc-fft.h"
#include "coils/tc-coils.h"
#include "io/tc-text.h"
#include "mri/tc-acquisition.h"

#include <glib/gi18n.h>

TcSubject *tc_subject_new(const TcGeometry *geometry) {
  TcSubject *subject = g_new0(TcSubject, 1);
  subject->geometry = *geometry;
  subject->images = g_ptr_array_new_with_free_func((GDestroyNotify)tc_array_unref);
  subject->coils = g_ptr_array_new_with_free_func((GDestroyNotify)tc_array_unref);
  subject->heart = (TcPoint){(geometry->nx - 1) / 2.F, (geometry->ny - 1) / 2.F};
  return subject;
}

static void add_magnitude(TcSubject *subject, const TcArray *images) {
  TcArray *magnitude = tc_array_magnitude(images);
  float scale = tc_brightness(magnitude);
  for (gsize i = 0; i < magnitude->count; i++)
    magnitude->f32[i] /= scale;
  g_ptr_array_add(subject->images, magnitude);
}

void tc_subject_add_slice(TcSubject *subject, const TcArray *images) {
  add_magnitude(subject, images);
  if (images->type == TC_C32) {
    TcArray *coil = tc_array_new(TC_C32, 1, images->dims[0], images->dims[1], images->dims[2]);
    memcpy(coil->data, images->data, tc_array_bytes(coil));
    g_ptr_array_add(subject->coils, coil);
  }
}

static void add_lines(TcSubject *subject, const TcLines *lines) {
  const TcGeometry *geometry = &subject->geometry;
  g_autoptr(TcArray) images = tc_reconstruct_full(lines, geometry->ny);
  add_magnitude(subject, images);
  int coils = lines->samples->dims[0], first = lines->mask->dims[1] / 2 - geometry->ny / 2;
  gsize pixels = (gsize)geometry->ny * geometry->nx;
  TcArray *all = tc_array_new(TC_C32, coils, geometry->frames, geometry->ny, geometry->nx);
  for (int coil = 0; coil < coils; coil++) {
    g_autoptr(TcArray) seen = tc_lines_fill(lines, coil);
    tc_fft(seen, 1, TC_TO_IMAGE);
    for (int t = 0; t < geometry->frames; t++)
      memcpy((float complex *)tc_array_at(all, coil) + t * pixels,
             (float complex *)tc_array_at(seen, t) + first * geometry->nx,
             sizeof *all->c32 * pixels);
  }
  g_ptr_array_add(subject->coils, all);
}

void tc_subject_set_labels(TcSubject *subject, int ed_frame, const TcArray *ed_labels, int es_frame,
                           const TcArray *es_labels) {
  subject->phases[0] = ed_frame;
  subject->phases[1] = es_frame;
  subject->labels[0] = tc_array_ref(ed_labels);
  subject->labels[1] = tc_array_ref(es_labels);
  int nx = subject->geometry.nx, ny = subject->geometry.ny;
  double area = 0, sum_x = 0, sum_y = 0;
  for (int y = 0; y < ny; y++)
    for (int x = 0; x < nx; x++) {
      gboolean covered = FALSE;
      for (gsize at = (gsize)y * nx + x; at < ed_labels->count; at += (gsize)nx * ny)
        covered |= ed_labels->u8[at] != TC_LABEL_NONE;
      area += covered;
      sum_x += covered * x;
      sum_y += covered * y;
    }
  if (area > 0)
    subject->heart = (TcPoint){sum_x / area, sum_y / area};
}

void tc_subject_free(TcSubject *subject) {
  g_ptr_array_unref(subject->images);
  g_ptr_array_unref(subject->coils);
  g_clear_pointer(&subject->labels[0], tc_array_unref);
  g_clear_pointer(&subject->labels[1], tc_array_unref);
  g_free(subject);
}

static gboolean read_slice(TcSubject *subject, TcScan *scan, int slice, GError **error) {
  if (scan->coils == 0) {
    g_autoptr(TcArray) images = tc_scan_read_images(scan, slice, error);
    if (images)
      tc_subject_add_slice(subject, images);
    return images != NULL;
  }
  g_autoptr(TcLines) lines = tc_scan_read_lines(scan, slice, error);
  if (!lines)
    return FALSE;
  if (!tc_lines_are_full(lines))
    return tc_fail(error, TC_ERROR_UNSUPPORTED, _("Training needs fully sampled scans"));
  g_autoptr(TcLines) compressed = tc_coils_compress(lines);
  add_lines(subject, compressed);
  return TRUE;
}

static TcSubject *read_subject(TcScan *scan, GError **error) {
  g_autoptr(TcSubject) subject = tc_subject_new(&scan->geometry);
  if (scan->synthetic) {
    g_set_error(error, TC_ERROR, TC_ERROR_UNSUPPORTED,
                _("The phantom is for tests, and is never trained on"));
    return NULL;
  }
  for (int slice = 0; slice < scan->geometry.slices; slice++)
    if (!read_slice(subject, scan, slice, error))
      return NULL;
  if (scan->ed_labels && scan->es_labels)
    tc_subject_set_labels(subject, scan->ed_frame, scan->ed_labels, scan->es_frame,
                          scan->es_labels);
  return g_steal_pointer(&subject);
}

static gboolean add_subject(GPtrArray *subjects, const char *path, GError **error) {
  g_autoptr(TcScan) scan = tc_scan_open(path, NULL, error);
  if (!scan)
    return FALSE;
  TcSubject *subject = read_subject(scan, error);
  if (subject)
    g_ptr_array_add(subjects, subject);
  else
    tc_prefix_path(error, path);
  return subject != NULL;
}

static int compare_paths(gconstpointer a, gconstpointer b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *tc_subjects_list(const char *folder, GError **error) {
  g_autoptr(GDir) directory = g_dir_open(folder, 0, error);
  if (!directory)
    return NULL;
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
  for (const char *name; (name = g_dir_read_name(directory));)
    if (!g_regex_match_simple("^\\.|\\.(txt|md|csv|json|hdr)$", name, G_REGEX_CASELESS, 0))
      g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
  g_ptr_array_sort(paths, compare_paths);
  if (paths->len > 0)
    return g_steal_pointer(&paths);
  g_set_error(error, TC_ERROR, TC_ERROR_INVALID, _("%s holds no scans"), folder);
  return NULL;
}

GPtrArray *tc_subjects_open(const char *folder, GError **error) {
  g_autoptr(GPtrArray) paths = tc_subjects_list(folder, error);
  if (!paths)
    return NULL;
  g_autoptr(GPtrArray) subjects = g_ptr_array_new_with_free_func((GDestroyNotify)tc_subject_free);
  for (guint i = 0; i < paths->len; i++)
    if (!add_subject(subjects, paths->pdata[i], error))
      return NULL;
  return g_steal_pointer(&subjects);
}
