#include "study/tc-input.h"

#include "study/tc-study-private.h"

TcScan *tc_scan_from_info(const TcStudyInfo *info, GError **error) {
  const TcGeometry *geometry = &info->geometry;
  TcScan *scan = tc_scan_new(g_intern_string(info->format), geometry->nx, geometry->ny,
                             geometry->slices, geometry->frames, info->coils, error);
  if (!scan)
    return NULL;
  scan->geometry = *geometry;
  scan->patient = tc_patient_copy(&info->patient);
  scan->synthetic = info->synthetic;
  scan->simulated = info->simulated;
  scan->ed_frame = info->ed_frame;
  scan->es_frame = info->es_frame;
  scan->ed_labels = info->ed_labels ? tc_array_ref(info->ed_labels) : NULL;
  scan->es_labels = info->es_labels ? tc_array_ref(info->es_labels) : NULL;
  scan->dicom_source = g_strdup(info->dicom_source);
  for (char **note = info->notes; *note; note++)
    g_ptr_array_add(scan->notes, g_strdup(*note));
  return scan;
}

static TcLines *read_lines(TcScan *scan, int slice, GError **error) {
  return tc_study_read_lines(scan->reader, slice, error);
}

static TcArray *read_images(TcScan *scan, int slice, GError **error) {
  return tc_study_read_images(scan->reader, slice, error);
}

static TcArray *read_reference(TcScan *scan, int slice, GError **error) {
  return tc_study_read_reference(scan->reader, slice, error);
}

TcScan *tc_input_from_study(TcStudy *study, GError **error) {
  const TcStudyInfo *info = &study->info;
  g_autoptr(GPtrArray) long_axes = tc_study_read_long_axes(study, error);
  TcScan *scan = long_axes ? tc_scan_from_info(info, error) : NULL;
  if (!scan)
    return NULL;
  g_ptr_array_extend_and_steal(scan->long_axes, g_steal_pointer(&long_axes));
  g_ptr_array_add(scan->files, g_strdup(study->path));
  scan->read_lines = info->coils > 0 ? read_lines : NULL;
  scan->read_images = info->coils > 0 ? NULL : read_images;
  scan->read_reference = info->has_reference ? read_reference : NULL;
  scan->reader = tc_study_ref(study);
  scan->free_reader = (GDestroyNotify)tc_study_unref;
  return scan;
}

TcStudy *tc_input_get_study(const TcScan *scan) {
  return scan->read_lines == read_lines || scan->read_images == read_images ? scan->reader : NULL;
}

TcScan *tc_input_open(const char *path, const TcScanOptions *options, GError **error) {
  if (!tc_is_study(path))
    return tc_scan_open(path, options, error);
  g_autoptr(TcStudy) study = tc_study_load(path, error);
  TcScan *scan = study ? tc_input_from_study(study, error) : NULL;
  if (scan && options && options->spacing_mm)
    memcpy(scan->geometry.spacing_mm, options->spacing_mm, sizeof scan->geometry.spacing_mm);
  return scan;
}

TcScan *tc_input_from_phantom(const TcPhantom *phantom, GError **error) {
  TcScan *scan = tc_phantom_scan(phantom, error);
  TcPhases phases = scan ? tc_phantom_truth(phantom).phases : (TcPhases){-1, -1};
  if (phases.ed < 0 || phases.es < 0)
    return scan;
  scan->ed_frame = phases.ed;
  scan->es_frame = phases.es;
  scan->ed_labels = tc_array_new(TC_U8, phantom->slices, phantom->ny, phantom->nx);
  scan->es_labels = tc_array_copy(scan->ed_labels);
  gsize pixels = (gsize)phantom->ny * phantom->nx;
  for (int slice = 0; slice < phantom->slices; slice++) {
    g_autoptr(TcResult) truth = tc_phantom_result(phantom, slice);
    memcpy(tc_array_at(scan->ed_labels, slice), tc_array_at(truth->labels, phases.ed), pixels);
    memcpy(tc_array_at(scan->es_labels, slice), tc_array_at(truth->labels, phases.es), pixels);
  }
  return scan;
}
