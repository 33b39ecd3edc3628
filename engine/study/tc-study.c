#include "study/tc-study-private.h"

#include "base/tc-error.h"
#include "study/tc-files.h"

#include <glib/gi18n.h>
#include <math.h>

TcStudy *tc_study_new(const char *path, const TcStudyInfo *info) {
  TcStudy *study = g_atomic_rc_box_new0(TcStudy);
  study->path = g_strdup(path);
  study->info = *info;
  study->acceleration = NAN;
  study->computed = g_new0(gboolean, info->geometry.slices);
  study->predictions = g_new0(TcResult *, info->geometry.slices);
  study->labels = g_new0(TcArray *, info->geometry.slices);
  study->file = H5I_INVALID_HID;
  g_rec_mutex_init(&study->save_lock);
  g_rec_mutex_init(&study->lock);
  g_rec_mutex_init(&study->file_lock);
  return study;
}

static void clear(gpointer data) {
  TcStudy *study = data;
  for (int slice = 0; slice < study->info.geometry.slices; slice++) {
    g_clear_pointer(&study->predictions[slice], tc_result_unref);
    g_clear_pointer(&study->labels[slice], tc_array_unref);
  }
  g_free(study->computed);
  g_free(study->predictions);
  g_free(study->labels);
  g_clear_pointer(&study->work, tc_work_free);
  g_clear_pointer(&study->journal, tc_journal_free);
  tc_h5_close(study->file);
  tc_study_info_clear(&study->info);
  g_free(study->path);
  g_rec_mutex_clear(&study->save_lock);
  g_rec_mutex_clear(&study->lock);
  g_rec_mutex_clear(&study->file_lock);
}

TcStudy *tc_study_ref(TcStudy *study) {
  return g_atomic_rc_box_acquire(study);
}

void tc_study_unref(TcStudy *study) {
  g_atomic_rc_box_release_full(study, clear);
}

void tc_study_set_file(TcStudy *study, TcH5 file) {
  TC_HOLD(&study->file_lock);
  tc_h5_close(study->file);
  study->file = file;
}

gboolean tc_is_study(const char *path) {
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
    return FALSE;
  g_auto(TcH5) file = tc_h5_open(path, NULL);
  return file >= 0 && tc_store_is_study(file);
}

static gboolean read_headers(TcStudy *study, GPtrArray *records, GError **error) {
  study->complete = study->info.model_name != NULL;
  study->acceleration = tc_store_read_acceleration(study->file);
  study->work = study->complete ? tc_store_read_work(study->file, &study->info, error)
                                : tc_work_new(&study->info);
  if (!study->work)
    return FALSE;
  study->saved_revision = study->work->revision;
  for (guint i = 0; i < records->len; i++)
    tc_work_apply(study->work, records->pdata[i]);
  return TRUE;
}

TcStudy *tc_study_load(const char *path, GError **error) {
  /* The journal comes first: if a writer folds it in meanwhile, the file is the newer for it. */
  g_autofree char *resolved = tc_resolve_path(path);
  g_autoptr(GPtrArray) records = tc_journal_read(resolved, error);
  g_auto(TcH5) file = records ? tc_store_open(resolved, error) : H5I_INVALID_HID;
  if (file < 0)
    return NULL;
  TcStudyInfo info = {0};
  if (!tc_store_read_info(file, &info, error)) {
    tc_study_info_clear(&info);
    return NULL;
  }
  g_autoptr(TcStudy) study = tc_study_new(resolved, &info);
  tc_study_set_file(study, tc_h5_share(file));
  return read_headers(study, records, error) ? g_steal_pointer(&study) : NULL;
}

TcStudy *tc_study_open(const char *path, TcStudyAccess access, GError **error) {
  g_autoptr(TcJournal) journal = NULL;
  /* No journal is made beside a file that the loading will refuse. */
  g_autofree char *resolved = tc_resolve_path(path);
  if (access == TC_STUDY_WRITE && tc_is_study(resolved)) {
    journal = tc_journal_lock(resolved, error);
    if (!journal)
      return NULL;
  }
  g_autoptr(TcStudy) study = tc_study_load(path, error);
  if (!study)
    return NULL;
  if (!study->complete) {
    g_autofree char *name = g_filename_display_name(path);
    g_set_error(error, TC_ERROR, TC_ERROR_UNSUPPORTED,
                _("“%s” holds only input: give it to “tricine run” first"), name);
    return NULL;
  }
  study->journal = g_steal_pointer(&journal);
  return g_steal_pointer(&study);
}

const char *tc_study_get_path(const TcStudy *study) {
  return study->path;
}

const TcStudyInfo *tc_study_get_info(const TcStudy *study) {
  return &study->info;
}

gboolean tc_study_is_editable(TcStudy *study) {
  TC_HOLD(&study->lock);
  return study->journal && study->complete;
}

double tc_study_get_acceleration(TcStudy *study) {
  TC_HOLD(&study->lock);
  return study->acceleration;
}

gboolean tc_study_has_result(TcStudy *study, int slice) {
  g_return_val_if_fail(slice >= 0 && slice < study->info.geometry.slices, FALSE);
  TC_HOLD(&study->lock);
  return study->complete || study->computed[slice];
}

static const TcResult *find_prediction(TcStudy *study, int slice) {
  TC_HOLD(&study->lock);
  return study->predictions[slice];
}

static TcResult *read_prediction(TcStudy *study, int slice, GError **error) {
  TC_HOLD(&study->file_lock);
  return tc_store_read_prediction(study->file, &study->info.geometry, slice, error);
}

const TcResult *tc_study_get_prediction(TcStudy *study, int slice, GError **error) {
  if (!tc_study_has_result(study, slice)) {
    g_set_error(error, TC_ERROR, TC_ERROR_FAILED, _("Slice %d is not computed yet"), slice + 1);
    return NULL;
  }
  const TcResult *known = find_prediction(study, slice);
  if (known)
    return known;
  /* Reading without the study's lock leaves it free for the window's thread. */
  g_autoptr(TcResult) prediction = read_prediction(study, slice, error);
  TC_HOLD(&study->lock);
  if (!prediction)
    return NULL;
  if (!study->predictions[slice])
    study->predictions[slice] = g_steal_pointer(&prediction);
  return study->predictions[slice];
}

static TcArray *read_cine(TcStudy *study, const char *part, int slice, const char *name,
                          GError **error) {
  TC_HOLD(&study->file_lock);
  return tc_store_read_cine(study->file, &study->info.geometry, part, slice, name, error);
}

/* Shares all else with `result`, and takes over `images`. */
static TcResult *with_images(const TcResult *result, TcArray *images) {
  TcResult *copy = tc_result_new();
  copy->images = images;
  copy->labels = tc_array_ref(result->labels);
  copy->confidence = tc_array_ref(result->confidence);
  copy->motion = result->motion;
  tc_array_ref(copy->motion.velocity);
  tc_array_ref(copy->motion.to_frame);
  tc_array_ref(copy->motion.to_template);
  return copy;
}

TcResult *tc_study_read_result(TcStudy *study, int slice, GError **error) {
  const TcResult *prediction = tc_study_get_prediction(study, slice, error);
  TcArray *images = prediction ? read_cine(study, "prediction", slice, "images", error) : NULL;
  return images ? with_images(prediction, images) : NULL;
}

TcLines *tc_study_read_lines(TcStudy *study, int slice, GError **error) {
  TC_HOLD(&study->file_lock);
  return tc_store_read_lines(study->file, &study->info, slice, error);
}

TcArray *tc_study_read_images(TcStudy *study, int slice, GError **error) {
  return read_cine(study, "input", slice, "images", error);
}

TcArray *tc_study_read_reference(TcStudy *study, int slice, GError **error) {
  g_autoptr(TcArray) cine = read_cine(study, "input", slice, "reference", error);
  return cine && cine->type != TC_F32 ? tc_array_magnitude(cine) : g_steal_pointer(&cine);
}

GPtrArray *tc_study_read_long_axes(TcStudy *study, GError **error) {
  TC_HOLD(&study->file_lock);
  return tc_store_read_long_axes(study->file, error);
}

TcModel *tc_study_read_model(TcStudy *study, GError **error) {
  TC_HOLD(&study->file_lock);
  g_autoptr(GBytes) bytes = tc_store_read_model(study->file, error);
  return bytes ? tc_model_from_bytes(bytes, error) : NULL;
}
