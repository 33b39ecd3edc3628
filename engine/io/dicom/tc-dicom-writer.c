#include "io/dicom/tc-dicom-writer.h"

#include "config.h"
#include "io/dicom/tc-dicom-patient.h"

#include <math.h>

/* The standard wants these even where they are unknown. */
static const char *const ALWAYS_PRESENT[] = {
    "PatientName", "PatientID", "PatientBirthDate", "PatientSex",      "StudyInstanceUID",
    "StudyID",     "StudyDate", "StudyTime",        "AccessionNumber", "ReferringPhysicianName"};

static const char *attribute(const TcDicomWriter *writer, const char *keyword) {
  const char *value = g_hash_table_lookup(writer->source->attributes, keyword);
  if (!g_str_has_suffix(keyword, "Date"))
    return value;
  g_autofree char *valid = tc_dicom_date_to_iso(value);
  return valid != NULL ? value : NULL;
}

static void set_if_known(const TcDicomWriter *writer, TcItem *top, const char *keyword) {
  if (attribute(writer, keyword) != NULL)
    tc_item_set(top, keyword, attribute(writer, keyword));
}

static void set_patient_and_study(const TcDicomWriter *writer, TcItem *top) {
  for (gsize i = 0; i < G_N_ELEMENTS(ALWAYS_PRESENT); i++)
    tc_item_set(top, ALWAYS_PRESENT[i], attribute(writer, ALWAYS_PRESENT[i]));
  set_if_known(writer, top, "IssuerOfPatientID");
  set_if_known(writer, top, "StudyDescription");
  /* The claim may only be made together with the method. */
  if (attribute(writer, "DeidentificationMethod") != NULL) {
    set_if_known(writer, top, "DeidentificationMethod");
    set_if_known(writer, top, "PatientIdentityRemoved");
  }

  const TcPatient *patient = writer->result->patient;
  if (patient->sex != TC_SEX_UNKNOWN)
    tc_item_set(top, "PatientSex", patient->sex == TC_SEX_FEMALE ? "F" : "M");
  tc_item_set_decimals(top, "PatientSize", (double[]){patient->height_cm / 100}, 1);
  tc_item_set_decimals(top, "PatientWeight", &patient->weight_kg, 1);
}

TcCode tc_label_code(TcLabel label) {
  static const TcCode CODES[TC_N_LABELS] = {
      [TC_LABEL_RV] = {"53085002", "SCT", "Right ventricle"},
      [TC_LABEL_MYOCARDIUM] = {"49848007", "SCT", "Left ventricle myocardium"},
      [TC_LABEL_LV] = {"87878005", "SCT", "Left ventricle"},
  };
  return CODES[label];
}

const char *tc_writer_new_uid(TcDicomWriter *writer) {
  g_autofree char *uid = tc_uid_new();
  return g_string_chunk_insert(writer->source->strings, uid);
}

TcDataset *tc_writer_begin(TcDicomWriter *writer, const TcSeries *series, int instance_number,
                           TcImageReference *reference) {
  reference->class_uid = series->class_uid;
  reference->instance_uid = tc_writer_new_uid(writer);
  if (reference->series_uid == NULL)
    reference->series_uid = tc_writer_new_uid(writer);

  TcDataset *dataset = tc_dataset_new();
  TcItem *top = tc_dataset_top(dataset);
  g_autofree char *date = g_date_time_format(writer->now, "%Y%m%d");
  g_autofree char *time = g_date_time_format(writer->now, "%H%M%S");
  g_autofree char *description =
      g_strconcat(series->description, writer->result->simulated ? ", simulated" : "", NULL);
  set_patient_and_study(writer, top);
  tc_item_set(top, "SpecificCharacterSet", "ISO_IR 192");
  tc_item_set(top, "SOPClassUID", reference->class_uid);
  tc_item_set(top, "SOPInstanceUID", reference->instance_uid);
  tc_item_set_integer(top, "InstanceNumber", instance_number);
  tc_item_set(top, "ContentDate", date);
  tc_item_set(top, "ContentTime", time);
  tc_item_set(top, "Modality", series->modality);
  tc_item_set(top, "SeriesInstanceUID", reference->series_uid);
  tc_item_set_integer(top, "SeriesNumber", series->number);
  tc_item_set(top, "SeriesDescription", description);
  tc_item_set(top, "Manufacturer", TC_DICOM_SOFTWARE);
  tc_item_set(top, "ManufacturerModelName", TC_DICOM_SOFTWARE);
  tc_item_set(top, "DeviceSerialNumber", "none");
  tc_item_set(top, "SoftwareVersions", TC_VERSION);
  return dataset;
}

void tc_writer_set_frame_of_reference(const TcDicomWriter *writer, TcItem *top) {
  set_if_known(writer, top, "FrameOfReferenceUID");
  tc_item_set(top, "PositionReferenceIndicator", NULL);
}

void tc_writer_set_pixel_spacing(const TcDicomWriter *writer, TcItem *item) {
  const double *spacing_mm = writer->source->spacing_mm;
  tc_item_set_decimals(item, "PixelSpacing", (double[]){spacing_mm[1], spacing_mm[0]}, 2);
}

void tc_writer_set_orientation(const TcDicomWriter *writer, TcItem *item) {
  const double *row = writer->result->geometry->axes[0];
  const double *column = writer->result->geometry->axes[1];
  tc_item_set_decimals(item, "ImageOrientationPatient",
                       (double[]){row[0], row[1], row[2], column[0], column[1], column[2]}, 6);
}

GArray *tc_writer_source_images(const TcDicomWriter *writer, int frame) {
  GArray *images = g_array_new(FALSE, FALSE, sizeof(TcImageReference));
  for (int slice = 0; slice < writer->source->count; slice++)
    g_array_append_val(images, writer->source->slices[slice].images[frame]);
  return images;
}

gboolean tc_writer_save(TcDicomWriter *writer, TcDataset *dataset, const char *name,
                        GError **error) {
  g_autoptr(GBytes) bytes = tc_dataset_encode(dataset, error);
  g_autofree char *path = g_build_filename(writer->folder, name, NULL);
  if (bytes == NULL ||
      !g_file_set_contents(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error))
    return FALSE;
  g_ptr_array_add(writer->written, g_steal_pointer(&path));
  return TRUE;
}

void tc_item_set_integer(TcItem *item, const char *keyword, int value) {
  g_autofree char *text = g_strdup_printf("%d", value);
  tc_item_set(item, keyword, text);
}

void tc_item_set_decimals(TcItem *item, const char *keyword, const double *values, int count) {
  if (!isfinite(values[0]))
    return;
  g_autoptr(GString) text = g_string_new(NULL);
  for (int i = 0; i < count; i++) {
    /* Nine digits always fit the sixteen characters that a decimal string may have. */
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append(text, i > 0 ? "\\" : "");
    g_string_append(text, g_ascii_formatd(digits, sizeof digits, "%.9g", values[i]));
  }
  tc_item_set(item, keyword, text->str);
}

void tc_item_set_grey_pixels(TcItem *top, const TcGeometry *geometry, int bits, const void *pixels,
                             gsize size) {
  tc_item_set(top, "SamplesPerPixel", "1");
  tc_item_set(top, "PhotometricInterpretation", "MONOCHROME2");
  tc_item_set_integer(top, "Rows", geometry->ny);
  tc_item_set_integer(top, "Columns", geometry->nx);
  tc_item_set_integer(top, "BitsAllocated", bits);
  tc_item_set_integer(top, "BitsStored", bits);
  tc_item_set_integer(top, "HighBit", bits - 1);
  tc_item_set(top, "PixelRepresentation", "0");
  tc_item_set_pixels(top, pixels, size, bits);
}

void tc_item_append_code(TcItem *item, const char *keyword, TcCode code) {
  TcItem *child = tc_item_append(item, keyword);
  tc_item_set(child, "CodeValue", code.value);
  tc_item_set(child, "CodingSchemeDesignator", code.scheme);
  tc_item_set(child, "CodeMeaning", code.meaning);
}

TcItem *tc_item_append_reference(TcItem *item, const char *keyword, const TcImageReference *image) {
  TcItem *child = tc_item_append(item, keyword);
  tc_item_set(child, "ReferencedSOPClassUID", image->class_uid);
  tc_item_set(child, "ReferencedSOPInstanceUID", image->instance_uid);
  if (image->frame > 0)
    tc_item_set_integer(child, "ReferencedFrameNumber", image->frame);
  return child;
}

void tc_item_list_series(TcItem *item, const char *instances_keyword, const GArray *images) {
  g_autoptr(GHashTable) series_items = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < images->len; i++) {
    TcImageReference whole = g_array_index(images, TcImageReference, i);
    whole.frame = 0;
    if (!g_hash_table_add(listed, (char *)whole.instance_uid))
      continue;
    TcItem *series = g_hash_table_lookup(series_items, whole.series_uid);
    if (series == NULL) {
      series = tc_item_append(item, "ReferencedSeriesSequence");
      tc_item_set(series, "SeriesInstanceUID", whole.series_uid);
      g_hash_table_insert(series_items, (char *)whole.series_uid, series);
    }
    tc_item_append_reference(series, instances_keyword, &whole);
  }
}
