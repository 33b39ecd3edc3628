/* The headers of a study file: what came with the input besides its slices. */
#include "study/tc-store.h"

#include "config.h"

#include "base/tc-error.h"

#include <glib/gi18n.h>
#include <math.h>

#define FORMAT_NAME "Tricine study"
#define FORMAT_VERSION 1

gboolean tc_store_is_study(TcH5 file) {
  g_autofree char *format = tc_h5_get_text(file, "format");
  return g_strcmp0(format, FORMAT_NAME) == 0;
}

TcH5 tc_store_open(const char *path, GError **error) {
  g_auto(TcH5) file = tc_h5_open(path, error);
  if (file < 0)
    return H5I_INVALID_HID;
  g_autofree char *name = g_filename_display_name(path);
  gint64 version = tc_h5_get_integer(file, "format_version", 1, G_MAXINT, 0);
  if (!tc_store_is_study(file) || version == 0)
    g_set_error(error, TC_ERROR, TC_ERROR_INVALID, _("“%s” is not a Tricine study"), name);
  else if (version > FORMAT_VERSION)
    g_set_error(error, TC_ERROR, TC_ERROR_UNSUPPORTED,
                _("“%s” is a study of format %d, which needs a newer Tricine"), name, (int)version);
  else
    return tc_h5_share(file);
  return H5I_INVALID_HID;
}

char *tc_format_now(void) {
  g_autoptr(GDateTime) now = g_date_time_new_now_utc();
  return g_date_time_format(now, "%Y-%m-%dT%H:%M:%SZ");
}

TcPatient tc_patient_copy(const TcPatient *patient) {
  TcPatient copy = *patient;
  copy.name = g_strdup(patient->name);
  copy.id = g_strdup(patient->id);
  copy.study_date = g_strdup(patient->study_date);
  return copy;
}

void tc_study_info_init(TcStudyInfo *info, const TcScan *scan, const char *model_name) {
  g_autoptr(GStrvBuilder) notes = g_strv_builder_new();
  for (guint i = 0; i < scan->notes->len; i++)
    g_strv_builder_add(notes, scan->notes->pdata[i]);
  *info = (TcStudyInfo){
      .format = g_strdup(scan->format),
      .geometry = scan->geometry,
      .patient = tc_patient_copy(&scan->patient),
      .coils = scan->coils,
      .synthetic = scan->synthetic,
      .simulated = scan->simulated,
      .has_reference = scan->read_reference != NULL,
      .ed_frame = scan->ed_frame,
      .es_frame = scan->es_frame,
      .ed_labels = scan->ed_labels ? tc_array_ref(scan->ed_labels) : NULL,
      .es_labels = scan->es_labels ? tc_array_ref(scan->es_labels) : NULL,
      .notes = g_strv_builder_end(notes),
      .dicom_source = g_strdup(scan->dicom_source),
      .created = tc_format_now(),
      .model_name = g_strdup(model_name),
  };
}

void tc_study_info_clear(TcStudyInfo *info) {
  g_free(info->format);
  g_free(info->patient.name);
  g_free(info->patient.id);
  g_free(info->patient.study_date);
  g_clear_pointer(&info->ed_labels, tc_array_unref);
  g_clear_pointer(&info->es_labels, tc_array_unref);
  g_strfreev(info->notes);
  g_free(info->dicom_source);
  g_free(info->created);
  g_free(info->model_name);
}

static gboolean write_geometry(TcH5 group, const TcGeometry *geometry, GError **error) {
  return tc_h5_set_integer(group, "nx", geometry->nx, error) &&
         tc_h5_set_integer(group, "ny", geometry->ny, error) &&
         tc_h5_set_integer(group, "slices", geometry->slices, error) &&
         tc_h5_set_integer(group, "frames", geometry->frames, error) &&
         tc_h5_set_numbers(group, "spacing_mm", geometry->spacing_mm, 3, error) &&
         tc_h5_set_numbers(group, "origin_mm", geometry->origin_mm, 3, error) &&
         tc_h5_set_numbers(group, "axes", (const double *)geometry->axes, 9, error) &&
         tc_h5_set_integer(group, "oriented", geometry->oriented, error) &&
         tc_h5_set_number(group, "frame_ms", geometry->frame_ms, error);
}

static gboolean get_flag(TcH5 object, const char *name) {
  return tc_h5_get_integer(object, name, 0, 1, FALSE);
}

static gboolean read_geometry(TcH5 group, int coils, TcGeometry *geometry, GError **error) {
  *geometry = tc_geometry_of_size(tc_h5_get_integer(group, "nx", 0, G_MAXINT, 0),
                                  tc_h5_get_integer(group, "ny", 0, G_MAXINT, 0),
                                  tc_h5_get_integer(group, "slices", 0, G_MAXINT, 0),
                                  tc_h5_get_integer(group, "frames", 0, G_MAXINT, 0));
  if (!tc_scan_check_size(geometry->nx, geometry->ny, geometry->slices, geometry->frames, coils,
                          error))
    return FALSE;
  geometry->oriented = get_flag(group, "oriented");
  geometry->frame_ms = tc_h5_get_number(group, "frame_ms");
  gboolean sound = tc_h5_get_numbers(group, "spacing_mm", geometry->spacing_mm, 3) &&
                   tc_h5_get_numbers(group, "origin_mm", geometry->origin_mm, 3) &&
                   tc_h5_get_numbers(group, "axes", (double *)geometry->axes, 9);
  for (int axis = 0; axis < 3; axis++)
    sound &= !(geometry->spacing_mm[axis] <= 0) && !isinf(geometry->spacing_mm[axis]);
  return sound || tc_fail(error, TC_ERROR_INVALID, _("The study’s geometry is damaged"));
}

TcSex tc_store_get_sex(TcH5 group) {
  g_autofree char *sex = tc_h5_get_text(group, "sex");
  return !g_strcmp0(sex, "F") ? TC_SEX_FEMALE : !g_strcmp0(sex, "M") ? TC_SEX_MALE : TC_SEX_UNKNOWN;
}

gboolean tc_store_set_sex(TcH5 group, TcSex sex, GError **error) {
  static const char *const letters[] = {[TC_SEX_FEMALE] = "F", [TC_SEX_MALE] = "M"};
  return tc_h5_set_text(group, "sex", letters[sex], error);
}

static gboolean write_patient(TcH5 file, const TcPatient *patient, GError **error) {
  g_auto(TcH5) group = tc_h5_create_group(file, "patient", error);
  return group >= 0 && tc_h5_set_text(group, "name", patient->name, error) &&
         tc_h5_set_text(group, "id", patient->id, error) &&
         tc_h5_set_text(group, "study_date", patient->study_date, error) &&
         tc_store_set_sex(group, patient->sex, error) &&
         tc_h5_set_number(group, "height_cm", patient->height_cm, error) &&
         tc_h5_set_number(group, "weight_kg", patient->weight_kg, error) &&
         tc_h5_set_number(group, "heart_rate_bpm", patient->heart_rate_bpm, error);
}

/* A study whose patient group was deleted, to hand it on, still opens. */
static TcPatient read_patient(TcH5 file) {
  g_auto(TcH5) group = tc_h5_open_group(file, "patient", NULL);
  return (TcPatient){
      .name = tc_h5_get_text(group, "name"),
      .id = tc_h5_get_text(group, "id"),
      .study_date = tc_h5_get_text(group, "study_date"),
      .sex = tc_store_get_sex(group),
      .height_cm = tc_h5_get_number(group, "height_cm"),
      .weight_kg = tc_h5_get_number(group, "weight_kg"),
      .heart_rate_bpm = tc_h5_get_number(group, "heart_rate_bpm"),
  };
}

static gboolean write_input_info(TcH5 file, const TcStudyInfo *info, GError **error) {
  g_auto(TcH5) group = tc_h5_create_group(file, "input", error);
  g_autofree char *notes = g_strjoinv("\n", info->notes);
  return group >= 0 && tc_h5_set_text(group, "format", info->format, error) &&
         write_geometry(group, &info->geometry, error) &&
         tc_h5_set_integer(group, "coils", info->coils, error) &&
         tc_h5_set_integer(group, "synthetic", info->synthetic, error) &&
         tc_h5_set_integer(group, "simulated", info->simulated, error) &&
         tc_h5_set_integer(group, "ed_index", info->ed_frame, error) &&
         tc_h5_set_integer(group, "es_index", info->es_frame, error) &&
         tc_h5_set_text(group, "notes", notes, error) &&
         (!info->ed_labels ||
          tc_h5_write_array(group, "ed_labels", info->ed_labels, TRUE, error)) &&
         (!info->es_labels ||
          tc_h5_write_array(group, "es_labels", info->es_labels, TRUE, error)) &&
         (!info->dicom_source ||
          tc_h5_write_text(group, "dicom_source", info->dicom_source, error));
}

gboolean tc_store_write_info(TcDraft *draft, const TcStudyInfo *info, GError **error) {
  const TcGeometry *geometry = &info->geometry;
  gsize bytes = (gsize)2 * geometry->slices * geometry->ny * geometry->nx +
                (info->dicom_source ? strlen(info->dicom_source) : 0);
  TcH5 file = tc_draft_reserve(draft, bytes, error);
  return file >= 0 && tc_h5_set_text(file, "format", FORMAT_NAME, error) &&
         tc_h5_set_integer(file, "format_version", FORMAT_VERSION, error) &&
         tc_h5_set_text(file, "tricine_version", TC_VERSION, error) &&
         tc_h5_set_text(file, "created", info->created, error) &&
         tc_h5_set_text(file, "model_name", info->model_name, error) &&
         write_patient(file, &info->patient, error) && write_input_info(file, info, error);
}

static gboolean read_stated_labels(TcH5 group, const char *name, int frame,
                                   const TcGeometry *geometry, TcArray **labels, GError **error) {
  if (frame < 0 || !tc_h5_exists(group, name))
    return TRUE;
  *labels = tc_store_read_labels(group, name, geometry->slices, geometry, error);
  return *labels != NULL;
}

gboolean tc_store_read_info(TcH5 file, TcStudyInfo *info, GError **error) {
  g_auto(TcH5) group = tc_h5_open_group(file, "input", error);
  if (group < 0)
    return FALSE;
  info->coils = tc_h5_get_integer(group, "coils", 0, G_MAXINT, 0);
  if (!read_geometry(group, info->coils, &info->geometry, error))
    return FALSE;
  g_autofree char *notes = tc_h5_get_text(group, "notes");
  info->notes = g_strsplit(notes ? notes : "", "\n", -1);
  info->format = tc_h5_get_text(group, "format");
  info->synthetic = get_flag(group, "synthetic");
  info->simulated = get_flag(group, "simulated");
  info->has_reference = tc_h5_exists(group, "0/reference");
  info->ed_frame = tc_h5_get_integer(group, "ed_index", 0, info->geometry.frames - 1, -1);
  info->es_frame = tc_h5_get_integer(group, "es_index", 0, info->geometry.frames - 1, -1);
  info->dicom_source = tc_h5_read_text(group, "dicom_source", NULL);
  info->patient = read_patient(file);
  info->created = tc_h5_get_text(file, "created");
  info->model_name = tc_h5_get_text(file, "model_name");
  if (!info->format || !info->created)
    return tc_fail(error, TC_ERROR_INVALID, _("The study’s header is damaged"));
  return read_stated_labels(group, "ed_labels", info->ed_frame, &info->geometry, &info->ed_labels,
                            error) &&
         read_stated_labels(group, "es_labels", info->es_frame, &info->geometry, &info->es_labels,
                            error);
}

double tc_store_read_acceleration(TcH5 file) {
  return tc_h5_get_number(file, "acceleration");
}

gboolean tc_store_write_acceleration(TcDraft *draft, double acceleration, GError **error) {
  TcH5 file = tc_draft_reserve(draft, 0, error);
  return file >= 0 && tc_h5_set_number(file, "acceleration", acceleration, error);
}

gboolean tc_store_write_long_axes(TcDraft *draft, const GPtrArray *long_axes, GError **error) {
  for (guint i = 0; i < long_axes->len; i++) {
    const TcLongAxis *axis = long_axes->pdata[i];
    g_autofree char *name = g_strdup_printf("long_axis/%u", i);
    TcH5 file = tc_draft_reserve(draft, tc_array_bytes(axis->images), error);
    g_auto(TcH5) group = file < 0 ? H5I_INVALID_HID : tc_h5_create_group(file, name, error);
    if (group < 0 || !write_geometry(group, &axis->geometry, error) ||
        !tc_h5_set_text(group, "description", axis->description, error) ||
        !tc_h5_write_array(group, "images", axis->images, FALSE, error))
      return FALSE;
  }
  return TRUE;
}

GPtrArray *tc_store_read_long_axes(TcH5 file, GError **error) {
  g_autoptr(GPtrArray) long_axes =
      g_ptr_array_new_with_free_func((GDestroyNotify)tc_long_axis_free);
  for (int i = 0;; i++) {
    g_autofree char *name = g_strdup_printf("long_axis/%d", i);
    g_auto(TcH5) group = tc_h5_open_group(file, name, NULL);
    TcLongAxis axis = {0};
    if (group < 0)
      return g_steal_pointer(&long_axes);
    if (!read_geometry(group, 0, &axis.geometry, error))
      return NULL;
    g_autoptr(TcArray) images =
        tc_store_read_cine(file, &axis.geometry, "long_axis", i, "images", error);
    if (!images)
      return NULL;
    axis.images = images->type == TC_F32 ? tc_array_ref(images) : tc_array_magnitude(images);
    axis.description = tc_h5_get_text(group, "description");
    g_ptr_array_add(long_axes, g_memdup2(&axis, sizeof axis));
  }
}
