#include "study/tc-study-private.h"

#include "study/tc-files.h"

void tc_summary_measure(TcSummary *summary, const TcSnapshot *snapshot) {
  g_autoptr(TcAnalysis) analysis = tc_analysis_new(&snapshot->heart);
  summary->status = snapshot->review->status;
  summary->lv_ef_percent = analysis->measurements.values[TC_LV_EF];
  summary->warnings = analysis->warnings->len;
  summary->checks = 0;
  for (TcCheck check = 0; check < TC_N_CHECKS; check++)
    summary->checks |= tc_analysis_warns(analysis, check) ? 1U << check : 0;
}

/* For the rare study whose file lacks the latest edits. */
static gboolean bring_up_to_date(TcSummary *summary, const char *path, GError **error) {
  g_autoptr(TcStudy) study = tc_study_open(path, TC_STUDY_READ, error);
  g_autoptr(TcSnapshot) snapshot = study ? tc_snapshot_new(study, error) : NULL;
  if (!snapshot)
    return FALSE;
  tc_summary_measure(summary, snapshot);
  g_free(summary->flag_comment);
  summary->flag_comment = g_strdup(snapshot->review->flag_comment);
  return TRUE;
}

TcSummary *tc_summary_read(const char *path, GError **error) {
  g_autofree char *resolved = tc_resolve_path(path);
  g_autoptr(GPtrArray) records = tc_journal_read(resolved, error);
  g_auto(TcH5) file = records ? tc_store_open(resolved, error) : H5I_INVALID_HID;
  if (file < 0)
    return NULL;
  g_autoptr(TcSummary) summary = tc_store_read_summary(file);
  if (summary->computed && records->len > 0 && !bring_up_to_date(summary, path, error))
    return NULL;
  return g_steal_pointer(&summary);
}

void tc_summary_free(TcSummary *summary) {
  g_free(summary->flag_comment);
  g_free(summary->patient_name);
  g_free(summary->patient_id);
  g_free(summary->study_date);
  g_free(summary->created);
  g_free(summary);
}
