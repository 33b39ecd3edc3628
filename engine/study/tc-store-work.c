/* The group "review" of a study file: what people have done, and the figures for a list. */
#include "study/tc-store.h"

#include "base/tc-error.h"
#include "measure/tc-checks.h"

#include <glib/gi18n.h>

#define MOST_HISTORY_BYTES G_MAXINT

static gboolean write_choices(TcH5 group, const TcChoices *choices, GError **error) {
  return tc_h5_set_integer(group, "ed_index", choices->phases.ed, error) &&
         tc_h5_set_integer(group, "es_index", choices->phases.es, error) &&
         tc_h5_set_number(group, "anterior_deg", choices->landmarks.anterior_deg, error) &&
         tc_h5_set_number(group, "inferior_deg", choices->landmarks.inferior_deg, error) &&
         tc_h5_set_integer(group, "base_end", choices->landmarks.base, error) &&
         tc_store_set_sex(group, choices->sex, error) &&
         tc_h5_set_number(group, "height_cm", choices->height_cm, error) &&
         tc_h5_set_number(group, "weight_kg", choices->weight_kg, error) &&
         tc_h5_set_number(group, "heart_rate_bpm", choices->heart_rate_bpm, error);
}

static TcChoices read_choices(TcH5 group) {
  return (TcChoices){
      .phases = {tc_h5_get_integer(group, "ed_index", 0, G_MAXINT, -1),
                 tc_h5_get_integer(group, "es_index", 0, G_MAXINT, -1)},
      .landmarks = {tc_h5_get_number(group, "anterior_deg"),
                    tc_h5_get_number(group, "inferior_deg"),
                    tc_h5_get_integer(group, "base_end", 0, TC_BASE_LAST, TC_BASE_UNKNOWN)},
      .sex = tc_store_get_sex(group),
      .height_cm = tc_h5_get_number(group, "height_cm"),
      .weight_kg = tc_h5_get_number(group, "weight_kg"),
      .heart_rate_bpm = tc_h5_get_number(group, "heart_rate_bpm"),
  };
}

static gboolean write_state(TcH5 group, const TcWork *work, GError **error) {
  return tc_h5_set_text(group, "id", work->id, error) &&
         tc_h5_set_integer(group, "revision", work->revision, error) &&
         tc_h5_set_integer(group, "history_position", work->position, error) &&
         tc_h5_set_text(group, "flag_comment", work->flag_comment, error) &&
         tc_h5_set_text(group, "approved_by", work->approved_by, error) &&
         tc_h5_set_text(group, "approved_at", work->approved_at, error) &&
         tc_h5_set_text(group, "view", work->view, error) &&
         write_choices(group, &work->choices, error);
}

static gboolean write_corrections(TcDraft *draft, const TcWork *work, GError **error) {
  for (int slice = 0; slice < work->geometry.slices; slice++) {
    const TcArray *masks = work->corrections.masks[slice];
    if (!masks)
      continue;
    g_autofree char *name = g_strdup_printf("review/labels/%d", slice);
    TcH5 file = tc_draft_reserve(draft, masks->count, error);
    if (file < 0 || !tc_h5_write_array(file, name, masks, TRUE, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean write_figures(TcH5 group, const TcSummary *summary, GError **error) {
  g_autoptr(GString) checks = g_string_new(NULL);
  for (TcCheck check = 0; check < TC_N_CHECKS; check++)
    if (summary->checks & 1U << check)
      g_string_append_printf(checks, "%s%s", checks->len ? " " : "", tc_check_key(check));
  return tc_h5_set_text(group, "status", tc_status_to_string(summary->status), error) &&
         tc_h5_set_number(group, "lv_ef_percent", summary->lv_ef_percent, error) &&
         tc_h5_set_integer(group, "warnings", summary->warnings, error) &&
         tc_h5_set_text(group, "checks", checks->str, error);
}

static gsize text_bytes(const char *text) {
  return text ? strlen(text) : 0;
}

gboolean tc_store_write_work(TcDraft *draft, const TcWork *work, const TcSummary *summary,
                             GError **error) {
  g_autoptr(GVariant) steps = g_variant_ref_sink(g_variant_new_array(
      G_VARIANT_TYPE(TC_STEP_TYPE), (GVariant **)work->steps->pdata, work->steps->len));
  g_autoptr(GBytes) history = g_variant_get_data_as_bytes(steps);
  gsize bytes = g_bytes_get_size(history) + work->corrections.kinds->count +
                text_bytes(work->flag_comment) + text_bytes(work->approved_by) +
                text_bytes(work->view);
  TcH5 file = tc_draft_reserve(draft, bytes, error);
  if (file < 0)
    return FALSE;
  if (tc_h5_exists(file, "review"))
    H5Ldelete(file, "review", H5P_DEFAULT);
  g_auto(TcH5) group = tc_h5_create_group(file, "review", error);
  return group >= 0 && write_state(group, work, error) && write_figures(group, summary, error) &&
         tc_h5_write_array(group, "kinds", work->corrections.kinds, FALSE, error) &&
         tc_h5_write_bytes(group, "history", history, error) &&
         write_corrections(draft, work, error);
}

static gboolean fail_as_damaged(GError **error) {
  return tc_fail(error, TC_ERROR_INVALID, _("The study’s corrections are damaged"));
}

static gboolean read_corrections(TcH5 group, TcWork *work, GError **error) {
  const TcGeometry *geometry = &work->geometry;
  TcCorrections *corrections = &work->corrections;
  tc_array_unref(corrections->kinds);
  corrections->kinds = tc_h5_read_array(
      group, "kinds", TC_U8, 2, (int[]){geometry->slices, geometry->frames}, G_MAXINT, error);
  if (!corrections->kinds)
    return FALSE;
  for (gsize i = 0; i < corrections->kinds->count; i++) {
    int slice = i / geometry->frames;
    if (corrections->kinds->u8[i] >= TC_N_MASK_KINDS)
      return fail_as_damaged(error);
    if (corrections->kinds->u8[i] == TC_MASK_PREDICTED || corrections->masks[slice])
      continue;
    g_autofree char *name = g_strdup_printf("labels/%d", slice);
    corrections->masks[slice] =
        tc_store_read_labels(group, name, geometry->frames, geometry, error);
    if (!corrections->masks[slice])
      return FALSE;
  }
  return TRUE;
}

static gboolean read_history(TcH5 group, TcWork *work, GError **error) {
  g_autoptr(GBytes) history = tc_h5_read_bytes(group, "history", MOST_HISTORY_BYTES, error);
  if (!history)
    return FALSE;
  g_autoptr(GVariant) steps = g_variant_ref_sink(
      g_variant_new_from_bytes(G_VARIANT_TYPE("a" TC_STEP_TYPE), history, FALSE));
  for (gsize i = 0; i < g_variant_n_children(steps); i++) {
    g_ptr_array_add(work->steps, g_variant_get_child_value(steps, i));
    if (!tc_step_is_sound(work->steps->pdata[i], &work->geometry))
      return fail_as_damaged(error);
  }
  gint64 position = tc_h5_get_integer(group, "history_position", 0, work->steps->len, -1);
  work->position = MAX(position, 0);
  return position >= 0 || fail_as_damaged(error);
}

static gboolean read_state(TcH5 group, TcWork *work, GError **error) {
  g_free(work->id);
  work->id = tc_h5_get_text(group, "id");
  work->revision = tc_h5_get_integer(group, "revision", 0, G_MAXINT64, -1);
  work->flag_comment = tc_h5_get_text(group, "flag_comment");
  work->approved_by = tc_h5_get_text(group, "approved_by");
  work->approved_at = tc_h5_get_text(group, "approved_at");
  work->view = tc_h5_get_text(group, "view");
  work->choices = read_choices(group);
  if (!work->id || work->revision < 0 || !work->approved_by != !work->approved_at)
    return fail_as_damaged(error);
  return tc_choices_check(&work->choices, &work->geometry, error);
}

TcWork *tc_store_read_work(TcH5 file, const TcStudyInfo *info, GError **error) {
  g_auto(TcH5) group = tc_h5_open_group(file, "review", error);
  g_autoptr(TcWork) work = tc_work_new(info);
  if (group < 0 || !read_state(group, work, error) || !read_corrections(group, work, error) ||
      !read_history(group, work, error))
    return NULL;
  return g_steal_pointer(&work);
}

static guint read_checks(TcH5 group) {
  g_autofree char *text = tc_h5_get_text(group, "checks");
  g_auto(GStrv) keys = g_strsplit(text ? text : "", " ", -1);
  guint checks = 0;
  for (TcCheck check = 0; check < TC_N_CHECKS; check++)
    checks |= g_strv_contains((const char *const *)keys, tc_check_key(check)) ? 1U << check : 0;
  return checks;
}

TcSummary *tc_store_read_summary(TcH5 file) {
  g_auto(TcH5) review = tc_h5_open_group(file, "review", NULL);
  g_auto(TcH5) patient = tc_h5_open_group(file, "patient", NULL);
  g_autofree char *status = tc_h5_get_text(review, "status");
  TcSummary *summary = g_new(TcSummary, 1);
  *summary = (TcSummary){
      .computed = review >= 0,
      .lv_ef_percent = tc_h5_get_number(review, "lv_ef_percent"),
      .warnings = tc_h5_get_integer(review, "warnings", 0, G_MAXINT, 0),
      .checks = read_checks(review),
      .flag_comment = tc_h5_get_text(review, "flag_comment"),
      .patient_name = tc_h5_get_text(patient, "name"),
      .patient_id = tc_h5_get_text(patient, "id"),
      .study_date = tc_h5_get_text(patient, "study_date"),
      .created = tc_h5_get_text(file, "created"),
  };
  for (TcStatus known = TC_STATUS_PREDICTED; known <= TC_STATUS_APPROVED; known++)
    if (g_strcmp0(status, tc_status_to_string(known)) == 0)
      summary->status = known;
  return summary;
}
