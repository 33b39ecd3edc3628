#include "edit/tc-dataset.h"

#include "base/tc-error.h"
#include "io/tc-nifti.h"
#include "study/tc-provenance.h"
#include "study/tc-staging.h"

#include <glib/gi18n.h>

#define FORMAT_VERSION 1

typedef struct {
  TcLayout layout;
  TcStaging *staging;
  int cases, volumes;
} Dataset;

static GPtrArray *new_array_list(void) {
  return g_ptr_array_new_with_free_func((GDestroyNotify)tc_array_unref);
}

/* The fully sampled original where it is known, else the reconstruction. */
static GPtrArray *read_cines(TcStudy *study, GError **error) {
  const TcStudyInfo *info = tc_study_get_info(study);
  g_autoptr(GPtrArray) cines = new_array_list();
  for (int slice = 0; slice < info->geometry.slices; slice++) {
    g_autoptr(TcResult) result =
        info->has_reference ? NULL : tc_study_read_result(study, slice, error);
    TcArray *cine = result                ? tc_array_magnitude(result->images)
                    : info->has_reference ? tc_study_read_reference(study, slice, error)
                                          : NULL;
    if (!cine)
      return NULL;
    g_ptr_array_add(cines, cine);
  }
  return g_steal_pointer(&cines);
}

static gboolean write_frame(const char *path, const TcGeometry *geometry, TcArray *const *cines,
                            int frame, GError **error) {
  g_autoptr(GPtrArray) planes = new_array_list();
  for (int slice = 0; slice < geometry->slices; slice++) {
    TcArray *plane = tc_array_new(cines[slice]->type, geometry->ny, geometry->nx);
    memcpy(plane->data, tc_array_at(cines[slice], frame), tc_array_bytes(plane));
    g_ptr_array_add(planes, plane);
  }
  return tc_nifti_write(path, geometry, (TcArray **)planes->pdata, error);
}

/* Height and weight help to identify a person, and training does not need them. */
static gboolean write_acdc_cine(Dataset *dataset, const char *name, const TcGeometry *geometry,
                                TcArray *const *cines, int ed, int es, GError **error) {
  g_autofree char *path = tc_staging_path(dataset->staging, "%s/%s_4d.nii.gz", name, name);
  g_autofree char *info_name = g_strdup_printf("%s/Info.cfg", name);
  g_autofree char *info =
      g_strdup_printf("ED: %d\nES: %d\nNbFrame: %d\n", ed + 1, es + 1, geometry->frames);
  return tc_nifti_write(path, geometry, cines, error) &&
         tc_staging_write_text(dataset->staging, info_name, info, error);
}

static gboolean write_volume(Dataset *dataset, const char *name, const TcHeart *heart,
                             TcArray *const *cines, int frame, GError **error) {
  g_autofree char *stem = g_strdup_printf("%s_frame%02d", name, frame + 1);
  gboolean acdc = dataset->layout == TC_LAYOUT_ACDC;
  g_autofree char *images =
      acdc ? tc_staging_path(dataset->staging, "%s/%s.nii.gz", name, stem)
           : tc_staging_path(dataset->staging, "imagesTr/%s_0000.nii.gz", stem);
  g_autofree char *labels = acdc ? tc_staging_path(dataset->staging, "%s/%s_gt.nii.gz", name, stem)
                                 : tc_staging_path(dataset->staging, "labelsTr/%s.nii.gz", stem);
  dataset->volumes++;
  return write_frame(images, &heart->geometry, cines, frame, error) &&
         write_frame(labels, &heart->geometry, heart->labels, frame, error);
}

static gboolean write_provenance(Dataset *dataset, const char *name, const TcSnapshot *snapshot,
                                 const int *frames, int count, GError **error) {
  const TcStudyInfo *info = tc_study_get_info(snapshot->study);
  gboolean reconstructed = !info->has_reference && tc_study_get_acceleration(snapshot->study) > 1;
  g_autoptr(JsonBuilder) builder = json_builder_new();
  json_builder_begin_object(builder);
  json_builder_add_int_value(json_builder_set_member_name(builder, "format_version"),
                             FORMAT_VERSION);
  tc_provenance_add_labels(json_builder_set_member_name(builder, "labels"));
  json_builder_add_string_value(json_builder_set_member_name(builder, "images"),
                                reconstructed ? "reconstructed" : "fully sampled");
  json_builder_add_boolean_value(json_builder_set_member_name(builder, "synthetic"),
                                 info->synthetic);
  for (int i = 0; i < count; i++)
    tc_provenance_add_kinds(json_builder_set_member_name(builder, i ? "es_masks" : "ed_masks"),
                            snapshot->review, frames[i]);
  json_builder_end_object(builder);
  g_autofree char *text = tc_json_to_text(builder);
  g_autofree char *file = g_strdup_printf(
      dataset->layout == TC_LAYOUT_ACDC ? "%s/provenance.json" : "provenance/%s.json", name);
  return tc_staging_write_text(dataset->staging, file, text, error);
}

static gboolean write_case(Dataset *dataset, const TcSnapshot *snapshot, GError **error) {
  const TcHeart *heart = &snapshot->heart;
  g_autoptr(GPtrArray) list = read_cines(snapshot->study, error);
  if (!list)
    return FALSE;
  TcArray *const *cines = (TcArray **)list->pdata;
  int frames[2] = {0}, count = tc_get_reviewed_frames(&heart->geometry, heart->phases, frames);
  g_autofree char *name = g_strdup_printf("patient%03d", ++dataset->cases);
  if (!write_provenance(dataset, name, snapshot, frames, count, error))
    return FALSE;
  for (int i = 0; i < count; i++)
    if (!write_volume(dataset, name, heart, cines, frames[i], error))
      return FALSE;
  return dataset->layout != TC_LAYOUT_ACDC ||
         write_acdc_cine(dataset, name, &heart->geometry, cines, frames[0], frames[count > 1],
                         error);
}

static gboolean write_cases(Dataset *dataset, const char *const *paths, GPtrArray *left_out,
                            GError **error) {
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (; *paths; paths++) {
    g_autoptr(TcStudy) study = tc_study_open(*paths, TC_STUDY_READ, error);
    g_autoptr(TcSnapshot) snapshot = study ? tc_snapshot_new(study, error) : NULL;
    if (!snapshot)
      return FALSE;
    if (!g_hash_table_add(seen, g_strdup(tc_study_get_path(study))))
      continue;
    if (snapshot->review->status == TC_STATUS_APPROVED) {
      if (!write_case(dataset, snapshot, error))
        return FALSE;
    } else if (left_out) {
      g_ptr_array_add(left_out, (gpointer)*paths);
    }
  }
  return dataset->cases > 0 ||
         tc_fail(error, TC_ERROR_INVALID, _("None of the studies is approved"));
}

static gboolean write_nnunet_description(Dataset *dataset, GError **error) {
  g_autoptr(JsonBuilder) builder = json_builder_new();
  json_builder_begin_object(builder);
  json_builder_begin_object(json_builder_set_member_name(builder, "channel_names"));
  json_builder_add_string_value(json_builder_set_member_name(builder, "0"), "cineMRI");
  json_builder_end_object(builder);
  tc_provenance_add_labels(json_builder_set_member_name(builder, "labels"));
  json_builder_add_int_value(json_builder_set_member_name(builder, "numTraining"),
                             dataset->volumes);
  json_builder_add_string_value(json_builder_set_member_name(builder, "file_ending"), ".nii.gz");
  json_builder_end_object(builder);
  g_autofree char *text = tc_json_to_text(builder);
  return tc_staging_write_text(dataset->staging, "dataset.json", text, error);
}

/* Cases are numbered from 1, so two data sets in one folder would be mixed up. */
static gboolean check_empty(const char *folder, GError **error) {
  g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
  g_autofree char *name = g_filename_display_name(folder);
  return !listing || !g_dir_read_name(listing) ||
         tc_fail(error, TC_ERROR_INVALID, _("“%s” is not empty; a data set needs a new folder"),
                 name);
}

gboolean tc_dataset_write(const char *const *paths, const char *folder, TcLayout layout,
                          GPtrArray *left_out, GError **error) {
  g_autoptr(TcStaging) staging = check_empty(folder, error) ? tc_staging_new(folder, error) : NULL;
  Dataset dataset = {.layout = layout, .staging = staging};
  return staging && write_cases(&dataset, paths, left_out, error) &&
         (layout != TC_LAYOUT_NNUNET || write_nnunet_description(&dataset, error)) &&
         tc_staging_commit(staging, FALSE, error);
}
