#include "study/tc-work.h"

#include <math.h>

#define RECORD_TYPE "(sxyv)"

static double positive_or_unknown(double value) {
  return isfinite(value) && value > 0 ? value : NAN;
}

TcWork *tc_work_new(const TcStudyInfo *info) {
  const TcGeometry *geometry = &info->geometry;
  const TcPatient *patient = &info->patient;
  TcWork *work = g_new0(TcWork, 1);
  work->id = g_uuid_string_random();
  work->geometry = *geometry;
  work->corrections.kinds = tc_array_new(TC_U8, geometry->slices, geometry->frames);
  work->corrections.masks = g_new0(TcArray *, geometry->slices);
  work->choices = (TcChoices){
      .phases = {info->ed_frame, info->es_frame},
      .landmarks = {NAN, NAN, TC_BASE_UNKNOWN},
      .sex = patient->sex,
      .height_cm = positive_or_unknown(patient->height_cm),
      .weight_kg = positive_or_unknown(patient->weight_kg),
      .heart_rate_bpm = positive_or_unknown(patient->heart_rate_bpm),
  };
  work->steps = g_ptr_array_new_with_free_func((GDestroyNotify)g_variant_unref);
  return work;
}

TcWork *tc_work_copy(const TcWork *work) {
  TcWork *copy = g_memdup2(work, sizeof *work);
  copy->id = g_strdup(work->id);
  copy->corrections.kinds = tc_array_ref(work->corrections.kinds);
  copy->corrections.masks = g_new0(TcArray *, work->geometry.slices);
  for (int slice = 0; slice < work->geometry.slices; slice++)
    if (work->corrections.masks[slice])
      copy->corrections.masks[slice] = tc_array_ref(work->corrections.masks[slice]);
  copy->steps = g_ptr_array_new_full(work->steps->len, (GDestroyNotify)g_variant_unref);
  for (guint i = 0; i < work->steps->len; i++)
    g_ptr_array_add(copy->steps, g_variant_ref(work->steps->pdata[i]));
  copy->flag_comment = g_strdup(work->flag_comment);
  copy->approved_by = g_strdup(work->approved_by);
  copy->approved_at = g_strdup(work->approved_at);
  copy->view = g_strdup(work->view);
  return copy;
}

GBytes *tc_work_new_record(const TcWork *work, TcRecordKind kind, GVariant *content) {
  g_autoptr(GVariant) record = g_variant_ref_sink(g_variant_new(
      RECORD_TYPE, work->id, work->revision + 1, kind, content ? content : g_variant_new("()")));
  return g_variant_get_data_as_bytes(record);
}

static void withdraw_approval(TcWork *work) {
  g_clear_pointer(&work->approved_by, g_free);
  g_clear_pointer(&work->approved_at, g_free);
}

static gboolean move(TcWork *work, gboolean forward) {
  if (work->position == (forward ? work->steps->len : 0))
    return FALSE;
  GVariant *step = work->steps->pdata[forward ? work->position++ : --work->position];
  tc_step_apply(step, forward, &work->geometry, &work->corrections, &work->choices);
  /* Keeping the approved masks is what lets an approval outlive a new model. */
  if (!forward || tc_step_describe(step).action != TC_ACTION_KEEP)
    withdraw_approval(work);
  return TRUE;
}

static gboolean add_step(TcWork *work, GVariant *step) {
  if (!tc_step_is_sound(step, &work->geometry))
    return FALSE;
  g_ptr_array_set_size(work->steps, work->position);
  g_ptr_array_add(work->steps, g_variant_ref(step));
  return move(work, TRUE);
}

static gboolean set_verdict(TcWork *work, GVariant *verdict) {
  if (!g_variant_is_of_type(verdict, G_VARIANT_TYPE("(msmsms)")))
    return FALSE;
  withdraw_approval(work);
  g_free(work->flag_comment);
  g_variant_get(verdict, "(msmsms)", &work->flag_comment, &work->approved_by, &work->approved_at);
  return TRUE;
}

static gboolean set_view(TcWork *work, GVariant *view) {
  if (!g_variant_is_of_type(view, G_VARIANT_TYPE("ms")))
    return FALSE;
  g_free(work->view);
  g_variant_get(view, "ms", &work->view);
  return TRUE;
}

static gboolean apply_content(TcWork *work, TcRecordKind kind, GVariant *content) {
  switch (kind) {
  case TC_RECORD_STEP:
    return add_step(work, content);
  case TC_RECORD_UNDO:
  case TC_RECORD_REDO:
    return move(work, kind == TC_RECORD_REDO);
  case TC_RECORD_VERDICT:
    return set_verdict(work, content);
  case TC_RECORD_VIEW:
    return set_view(work, content);
  }
  return FALSE;
}

void tc_work_apply(TcWork *work, GBytes *record) {
  g_autoptr(GVariant) fields =
      g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(RECORD_TYPE), record, FALSE));
  const char *id;
  gint64 revision;
  guint8 kind;
  g_autoptr(GVariant) content = NULL;
  g_variant_get(fields, "(&sxyv)", &id, &revision, &kind, &content);
  if (g_str_equal(id, work->id) && revision == work->revision + 1 &&
      apply_content(work, kind, content))
    work->revision = revision;
}

gboolean tc_work_is_worth_keeping(const TcWork *work) {
  return work->steps->len > 0 || work->flag_comment || work->approved_by;
}

TcStatus tc_work_get_status(const TcWork *work) {
  if (work->approved_by)
    return TC_STATUS_APPROVED;
  if (work->flag_comment)
    return TC_STATUS_FLAGGED;
  return work->position > 0 ? TC_STATUS_EDITED : TC_STATUS_PREDICTED;
}

void tc_work_free(TcWork *work) {
  for (int slice = 0; slice < work->geometry.slices; slice++)
    g_clear_pointer(&work->corrections.masks[slice], tc_array_unref);
  g_free(work->corrections.masks);
  g_clear_pointer(&work->corrections.kinds, tc_array_unref);
  g_ptr_array_unref(work->steps);
  withdraw_approval(work);
  g_free(work->flag_comment);
  g_free(work->view);
  g_free(work->id);
  g_free(work);
}
