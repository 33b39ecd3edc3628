#include "io/dicom/tc-dicom-export.h"

#include "base/tc-error.h"
#include "io/dicom/tc-dicom-mr.h"
#include "io/dicom/tc-dicom-report.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define LONGEST_TEXT_BYTES 64

/* Text from another format, made fit to be one DICOM value. */
static void set_foreign_text(TcDicomSource *source, const char *keyword, const char *text) {
  if (text == NULL)
    return;
  g_autofree char *value = g_strndup(text, LONGEST_TEXT_BYTES);
  const char *end;
  g_utf8_validate(value, -1, &end);
  value[end - value] = '\0';
  tc_dicom_source_set(source, keyword, g_strdelimit(value, "\\\t\r\n", ' '));
}

/* A scan that was not DICOM starts a new study of the patient that it names, if any. */
static TcDicomSource *new_source(const TcDicomExport *result) {
  TcDicomSource *source = tc_dicom_source_new(result->geometry);
  set_foreign_text(source, "PatientName", result->patient->name);
  set_foreign_text(source, "PatientID", result->patient->id);
  if (result->patient->study_date != NULL) {
    g_autoptr(GString) date = g_string_new(result->patient->study_date);
    g_string_replace(date, "-", "", 0);
    tc_dicom_source_set(source, "StudyDate", date->str);
  }
  return source;
}

static void ensure_uid(TcDicomWriter *writer, const char *keyword) {
  if (!g_hash_table_contains(writer->source->attributes, keyword))
    tc_dicom_source_set(writer->source, keyword, tc_writer_new_uid(writer));
}

static gboolean check_spacing(const TcGeometry *geometry, const TcDicomSource *source,
                              GError **error) {
  if (source->spacing_mm[0] > 0 && source->spacing_mm[1] > 0 &&
      (geometry->spacing_mm[2] > 0 || source->thickness_mm > 0))
    return TRUE;
  return tc_fail(error, TC_ERROR_INVALID,
                 _("DICOM needs the voxel spacing, which this study lacks; run it again with "
                   "--spacing"));
}

static gboolean write_objects(TcDicomWriter *writer, GError **error) {
  const TcDicomExport *result = writer->result;
  TcImageReference segmentations[TC_DICOM_N_PHASES] = {0};
  gboolean has_images = result->dicom_source != NULL && !result->reconstructed;

  ensure_uid(writer, "StudyInstanceUID");
  ensure_uid(writer, "FrameOfReferenceUID");
  return (has_images || tc_dicom_write_images(writer, error)) &&
         tc_dicom_write_segmentation(writer, TC_DICOM_ED, &segmentations[TC_DICOM_ED], error) &&
         tc_dicom_write_segmentation(writer, TC_DICOM_ES, &segmentations[TC_DICOM_ES], error) &&
         tc_dicom_write_report(writer, segmentations, error);
}

gboolean tc_dicom_export(const TcDicomExport *result, const char *folder, GError **error) {
  g_autoptr(TcDicomSource) source =
      result->dicom_source != NULL
          ? tc_dicom_source_parse(result->dicom_source, result->geometry, error)
          : new_source(result);
  if (source == NULL || !check_spacing(result->geometry, source, error))
    return FALSE;

  g_autoptr(GDateTime) now = g_date_time_new_now_local();
  g_autoptr(GPtrArray) written = g_ptr_array_new_with_free_func(g_free);
  if (write_objects(&(TcDicomWriter){result, source, now, folder, written}, error))
    return TRUE;
  for (guint i = 0; i < written->len; i++)
    g_unlink(written->pdata[i]);
  return FALSE;
}
