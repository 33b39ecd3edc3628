#include "report/tc-table.h"

#include "report/tc-report.h"

#include <string.h>

GString *tc_table_new(void) {
  GString *table = g_string_new("study,status,model,acceleration,synthetic,simulated,"
                                "corrected_masks,warnings,sex,ed_frame,es_frame");
  for (int i = 0; i < TC_N_QUANTITIES; i++)
    g_string_append_printf(table, ",%s", tc_quantity_key(i));
  for (int kind = 0; kind < TC_N_REGIONALS; kind++)
    for (int segment = 0; segment < TC_N_SEGMENTS; segment++)
      g_string_append_printf(table, ",aha%d_%s", segment + 1, tc_regional_key(kind));
  return g_string_append(table, "\r\n");
}

void tc_table_append_text(GString *table, const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  g_autoptr(GString) field = g_string_new(valid);
  char first = valid[strspn(valid, " ")];
  if (first && strchr("=+-@\t\r\n", first))
    g_string_prepend_c(field, '\'');
  g_string_replace(field, "\"", "\"\"", 0);
  g_string_append_printf(table, "\"%s\"", field->str);
}

static void add_number(GString *table, double value) {
  g_autofree char *text = tc_number_serialize(value);
  g_string_append_printf(table, ",%s", text ? text : "");
}

static void add_frame(GString *table, int frame) {
  g_string_append_c(table, ',');
  if (frame >= 0)
    g_string_append_printf(table, "%d", frame + 1);
}

static void add_warnings(GString *table, const TcAnalysis *analysis) {
  g_string_append_c(table, ',');
  gsize start = table->len;
  for (TcCheck check = 0; check < TC_N_CHECKS; check++)
    if (tc_analysis_warns(analysis, check))
      g_string_append_printf(table, "%s%s", table->len > start ? " " : "", tc_check_key(check));
}

gboolean tc_table_add(GString *table, const char *name, TcStudy *study, GError **error) {
  static const char *const sexes[] = {
      [TC_SEX_UNKNOWN] = "", [TC_SEX_FEMALE] = "female", [TC_SEX_MALE] = "male"};
  g_autoptr(TcSnapshot) snapshot = tc_snapshot_new(study, error);
  if (!snapshot)
    return FALSE;
  g_autoptr(TcAnalysis) analysis = tc_analysis_new(&snapshot->heart);
  const TcStudyInfo *info = tc_study_get_info(study);
  const TcReview *review = snapshot->review;

  tc_table_append_text(table, name);
  g_string_append_printf(table, ",%s,", tc_status_to_string(review->status));
  tc_table_append_text(table, info->model_name);
  add_number(table, tc_study_get_acceleration(study));
  g_string_append_printf(table, ",%d,%d,%d", info->synthetic, info->simulated,
                         tc_report_count_masks(review, TC_MASK_CORRECTED));
  add_warnings(table, analysis);
  g_string_append_printf(table, ",%s", sexes[snapshot->heart.patient.sex]);
  add_frame(table, analysis->measurements.phases.ed);
  add_frame(table, analysis->measurements.phases.es);
  for (int i = 0; i < TC_N_QUANTITIES; i++)
    add_number(table, analysis->measurements.values[i]);
  for (int kind = 0; kind < TC_N_REGIONALS; kind++)
    for (int segment = 0; segment < TC_N_SEGMENTS; segment++)
      add_number(table, analysis->regional.values[kind][segment]);
  g_string_append(table, "\r\n");
  return TRUE;
}
