/* Carrying a person's work into a study that is run again. */
#include "study/tc-study-private.h"

#include "base/tc-error.h"

#include <glib/gi18n.h>
#include <math.h>

static gboolean fail_as_other_input(TcStudy *old, GError **error) {
  g_autofree char *name = g_filename_display_name(old->path);
  g_autoptr(TcReview) review = tc_study_get_review(old);
  return tc_fail(error, TC_ERROR_INVALID,
                 review->status == TC_STATUS_PREDICTED
                     ? _("“%s” is the study of a different input, so it is left alone")
                     : _("“%s” holds a person’s review of a different input, so it is left alone"),
                 name);
}

static gboolean is_same_length(double a, double b) {
  return a == b || (isnan(a) && isnan(b));
}

gboolean tc_study_check_same_grid(TcStudy *study, TcStudy *old, GError **error) {
  const TcGeometry *a = &study->info.geometry, *b = &old->info.geometry;
  if (a->nx != b->nx || a->ny != b->ny || a->slices != b->slices || a->frames != b->frames ||
      !study->info.model_name)
    return fail_as_other_input(old, error);
  g_autoptr(TcReview) review = tc_study_get_review(old);
  g_autofree char *name = g_filename_display_name(old->path);
  for (int axis = 0; axis < 3; axis++)
    if (review->approved_by && !is_same_length(a->spacing_mm[axis], b->spacing_mm[axis]))
      return tc_fail(error, TC_ERROR_INVALID,
                     _("“%s” was approved with another spacing: withdraw the approval first"),
                     name);
  return TRUE;
}

gboolean tc_arrays_are_equal(const TcArray *a, const TcArray *b) {
  return a->type == b->type && tc_array_same_shape(a, b) &&
         memcmp(a->data, b->data, tc_array_bytes(a)) == 0;
}

static double sum_over_coils(const TcArray *samples, gsize index) {
  double power = 0;
  for (gsize i = index; i < samples->count; i += samples->count / samples->dims[0])
    power += pow(samples->f32[2 * i], 2) + pow(samples->f32[2 * i + 1], 2);
  return sqrt(power);
}

/* Another machine may compress the coils to other combinations, but not to another power. */
static gboolean are_same_lines(const TcLines *a, const TcLines *b) {
  if (!tc_arrays_are_equal(a->mask, b->mask) || a->samples->dims[2] != b->samples->dims[2])
    return FALSE;
  double difference = 0, total = 0;
  for (gsize i = 0; i < a->samples->count / a->samples->dims[0]; i++) {
    double power = sum_over_coils(a->samples, i);
    difference += pow(power - sum_over_coils(b->samples, i), 2);
    total += power * power;
  }
  return difference <= 1e-6 * total;
}

gboolean tc_study_check_same_input(TcStudy *old, int slice, const TcSliceInput *input,
                                   GError **error) {
  if (!input->images != (old->info.coils > 0))
    return fail_as_other_input(old, error);
  if (input->images) {
    g_autoptr(TcArray) images = tc_study_read_images(old, slice, error);
    return images &&
           (tc_arrays_are_equal(images, input->images) || fail_as_other_input(old, error));
  }
  g_autoptr(TcLines) lines = tc_study_read_lines(old, slice, error);
  return lines && (are_same_lines(lines, input->lines) || fail_as_other_input(old, error));
}

static gboolean keep_approved_masks(TcWork *work, TcStudy *old, GError **error) {
  int frames[2], count = tc_get_reviewed_frames(&work->geometry, work->choices.phases, frames);
  g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(TcMaskChange));
  for (int slice = 0; slice < work->geometry.slices; slice++) {
    const TcResult *prediction = tc_study_get_prediction(old, slice, error);
    if (!prediction)
      return FALSE;
    const guint8 *kinds = tc_array_at(work->corrections.kinds, slice);
    for (int i = 0; i < count; i++) {
      TcMaskChange change = {slice, frames[i], TC_MASK_KEPT,
                             tc_array_at(prediction->labels, frames[i])};
      if (kinds[frames[i]] == TC_MASK_PREDICTED)
        g_array_append_val(changes, change);
    }
  }
  GVariant *step = tc_step_new(TC_ACTION_KEEP, &work->choices, &work->choices, &work->geometry,
                               &work->corrections, (TcMaskChange *)changes->data, changes->len);
  if (step) {
    g_autoptr(GBytes) record = tc_work_new_record(work, TC_RECORD_STEP, step);
    tc_work_apply(work, record);
  }
  return TRUE;
}

static TcWork *copy_work(TcStudy *study) {
  TC_HOLD(&study->lock);
  return tc_work_copy(study->work);
}

gboolean tc_study_inherit_work(TcStudy *study, TcStudy *old, GError **error) {
  g_autoptr(TcWork) work = copy_work(old);
  if (work->approved_by && !keep_approved_masks(work, old, error))
    return FALSE;
  TC_HOLD(&study->lock);
  tc_work_free(study->work);
  study->work = g_steal_pointer(&work);
  return TRUE;
}
