#include "study/tc-study-private.h"

#include "base/tc-error.h"

#include <glib/gi18n.h>
#include <math.h>

TcReview *tc_study_get_review(TcStudy *study) {
  TC_HOLD(&study->lock);
  const TcWork *work = study->work;
  TcReview *review = g_new(TcReview, 1);
  *review = (TcReview){
      .revision = work->revision,
      .status = tc_work_get_status(work),
      .choices = work->choices,
      .kinds = tc_array_ref(work->corrections.kinds),
      .flag_comment = g_strdup(work->flag_comment),
      .approved_by = g_strdup(work->approved_by),
      .approved_at = g_strdup(work->approved_at),
      .view = g_strdup(work->view),
      .undo_steps = work->position,
      .redo_steps = work->steps->len - work->position,
  };
  return review;
}

void tc_review_free(TcReview *review) {
  tc_array_unref(review->kinds);
  g_free(review->flag_comment);
  g_free(review->approved_by);
  g_free(review->approved_at);
  g_free(review->view);
  g_free(review);
}

TcMaskKind tc_review_get_kind(const TcReview *review, int slice, int frame) {
  return review->kinds->u8[slice * review->kinds->dims[1] + frame];
}

TcChoices tc_study_get_choices(TcStudy *study) {
  TC_HOLD(&study->lock);
  return study->work->choices;
}

static TcArray *overlay(const TcArray *predicted, const TcCorrections *corrections, int slice) {
  if (!corrections->masks[slice])
    return tc_array_ref(predicted);
  TcArray *labels = tc_array_copy(predicted);
  const guint8 *kinds = tc_array_at(corrections->kinds, slice);
  for (int frame = 0; frame < labels->dims[0]; frame++)
    if (kinds[frame] != TC_MASK_PREDICTED)
      memcpy(tc_array_at(labels, frame), tc_array_at(corrections->masks[slice], frame),
             labels->count / labels->dims[0]);
  return labels;
}

TcArray *tc_study_get_labels(TcStudy *study, int slice, GError **error) {
  const TcResult *prediction = tc_study_get_prediction(study, slice, error);
  if (!prediction)
    return NULL;
  TC_HOLD(&study->lock);
  if (!study->labels[slice])
    study->labels[slice] = overlay(prediction->labels, &study->work->corrections, slice);
  return tc_array_ref(study->labels[slice]);
}

/* Every change passes through here: first to the disk, and only then into memory. */
static gboolean record(TcStudy *study, TcRecordKind kind, GVariant *content, GError **error) {
  TC_HOLD(&study->lock);
  g_autoptr(GBytes) bytes = tc_work_new_record(study->work, kind, content);
  if (!tc_study_is_editable(study))
    return tc_fail(error, TC_ERROR_FAILED, _("The study is not open for changes"));
  if (!tc_journal_append(study->journal, bytes, error))
    return FALSE;
  g_autoptr(TcWork) before = tc_work_copy(study->work);
  tc_work_apply(study->work, bytes);
  for (int slice = 0; slice < study->info.geometry.slices; slice++)
    if (before->corrections.masks[slice] != study->work->corrections.masks[slice])
      g_clear_pointer(&study->labels[slice], tc_array_unref);
  return TRUE;
}

static gboolean is_on_grid(const TcMaskChange *change, const TcGeometry *geometry) {
  return change->slice >= 0 && change->slice < geometry->slices && change->frame >= 0 &&
         change->frame < geometry->frames;
}

gboolean tc_study_change_masks(TcStudy *study, TcAction action, const TcMaskChange *changes,
                               int count, GError **error) {
  for (int i = 0; i < count; i++)
    g_return_val_if_fail(is_on_grid(&changes[i], &study->info.geometry), FALSE);
  TC_HOLD(&study->lock);
  const TcWork *work = study->work;
  GVariant *step = tc_step_new(action, &work->choices, &work->choices, &work->geometry,
                               &work->corrections, changes, count);
  return !step || record(study, TC_RECORD_STEP, step, error);
}

/* What the input stated may stay, however odd. */
static gboolean check_range(double value, double present, double least, double most,
                            const char *message, GError **error) {
  return isnan(value) || value == present || (value >= least && value <= most) ||
         tc_fail(error, TC_ERROR_INVALID, message, least, most);
}

gboolean tc_study_check_choices(TcStudy *study, const TcChoices *choices, GError **error) {
  TcChoices present = tc_study_get_choices(study);
  return check_range(choices->height_cm, present.height_cm, 20, 280,
                     _("The height must be from %g to %g cm"), error) &&
         check_range(choices->weight_kg, present.weight_kg, 0.3, 700,
                     _("The weight must be from %g to %g kg"), error) &&
         check_range(choices->heart_rate_bpm, present.heart_rate_bpm, 10, 700,
                     _("The heart rate must be from %g to %g a minute"), error) &&
         tc_choices_check(choices, &study->info.geometry, error);
}

gboolean tc_study_choose(TcStudy *study, const TcChoices *choices, GError **error) {
  if (!tc_study_check_choices(study, choices, error))
    return FALSE;
  TC_HOLD(&study->lock);
  const TcWork *work = study->work;
  GVariant *step = tc_step_new(TC_ACTION_CHOOSE, &work->choices, choices, &work->geometry,
                               &work->corrections, NULL, 0);
  return !step || record(study, TC_RECORD_STEP, step, error);
}

gboolean tc_study_undo(TcStudy *study, TcStep *step, GError **error) {
  TC_HOLD(&study->lock);
  const TcWork *work = study->work;
  if (work->position == 0)
    return tc_fail(error, TC_ERROR_FAILED, _("There is nothing to undo"));
  if (step)
    *step = tc_step_describe(work->steps->pdata[work->position - 1]);
  return record(study, TC_RECORD_UNDO, NULL, error);
}

gboolean tc_study_redo(TcStudy *study, TcStep *step, GError **error) {
  TC_HOLD(&study->lock);
  const TcWork *work = study->work;
  if (work->position == work->steps->len)
    return tc_fail(error, TC_ERROR_FAILED, _("There is nothing to redo"));
  if (step)
    *step = tc_step_describe(work->steps->pdata[work->position]);
  return record(study, TC_RECORD_REDO, NULL, error);
}

static gboolean record_verdict(TcStudy *study, const char *comment, const char *reviewer,
                               GError **error) {
  g_autofree char *valid_comment = comment ? g_utf8_make_valid(comment, -1) : NULL;
  g_autofree char *valid_reviewer = reviewer ? g_utf8_make_valid(reviewer, -1) : NULL;
  g_autofree char *now = reviewer ? tc_format_now() : NULL;
  return record(study, TC_RECORD_VERDICT,
                g_variant_new("(msmsms)", valid_comment, valid_reviewer, now), error);
}

TcPhases tc_study_find_phases(TcStudy *study) {
  g_autoptr(TcSnapshot) snapshot = tc_snapshot_new(study, NULL);
  if (!snapshot)
    return tc_study_get_choices(study).phases;
  const TcHeart *heart = &snapshot->heart;
  g_autoptr(TcVolumes) volumes = tc_volumes_new(&heart->geometry, heart->labels);
  return tc_volumes_find_phases(volumes, heart->phases);
}

/* An approval is of certain frames, so where the network found none, they are settled now. */
static gboolean settle_phases(TcStudy *study, GError **error) {
  TcChoices choices = study->work->choices;
  if (study->info.geometry.frames == 1 || MIN(choices.phases.ed, choices.phases.es) >= 0)
    return TRUE;
  choices.phases = tc_study_find_phases(study);
  if (MIN(choices.phases.ed, choices.phases.es) < 0)
    return tc_fail(error, TC_ERROR_INVALID, _("ED and ES must be chosen before approving"));
  return tc_study_choose(study, &choices, error);
}

gboolean tc_study_approve(TcStudy *study, const char *reviewer, GError **error) {
  TC_HOLD(&study->lock);
  return settle_phases(study, error) &&
         record_verdict(study, NULL, reviewer ? reviewer : g_get_user_name(), error);
}

gboolean tc_study_flag(TcStudy *study, const char *comment, GError **error) {
  return record_verdict(study, comment ? comment : "", NULL, error);
}

gboolean tc_study_reopen(TcStudy *study, GError **error) {
  return record_verdict(study, NULL, NULL, error);
}

gboolean tc_study_set_view(TcStudy *study, const char *view, GError **error) {
  TC_HOLD(&study->lock);
  return g_strcmp0(view, study->work->view) == 0 ||
         record(study, TC_RECORD_VIEW, g_variant_new("ms", view), error);
}

int tc_get_reviewed_frames(const TcGeometry *geometry, TcPhases phases, int frames[2]) {
  int count = 0;
  if (phases.ed >= 0 || geometry->frames == 1)
    frames[count++] = MAX(phases.ed, 0);
  if (phases.es >= 0 && phases.es != phases.ed && geometry->frames > 1)
    frames[count++] = phases.es;
  return count;
}

const char *tc_mask_kind_to_string(TcMaskKind kind) {
  static const char *const names[] = {"predicted", "carried", "corrected", "kept"};
  return names[kind];
}

const char *tc_status_to_string(TcStatus status) {
  static const char *const names[] = {"predicted", "edited", "flagged", "approved"};
  return names[status];
}
