#include "measure/tc-analysis.h"

#include <json-glib/json-glib.h>
#include <math.h>

#define FORMAT_VERSION 1

static void add_number(JsonBuilder *builder, double value) {
  if (isfinite(value))
    json_builder_add_double_value(builder, value);
  else
    json_builder_add_null_value(builder);
}

static void set_index(JsonBuilder *builder, const char *key, int index) {
  json_builder_set_member_name(builder, key);
  if (index >= 0)
    json_builder_add_int_value(builder, index + 1);
  else
    json_builder_add_null_value(builder);
}

static void set_numbers(JsonBuilder *builder, const char *key, const double *values, int count) {
  json_builder_begin_array(json_builder_set_member_name(builder, key));
  for (int i = 0; i < count; i++)
    add_number(builder, values[i]);
  json_builder_end_array(builder);
}

static void set_curves(JsonBuilder *builder, const TcAnalysis *analysis) {
  int frames = analysis->volumes->frames;
  json_builder_begin_object(json_builder_set_member_name(builder, "curves"));
  set_numbers(builder, "lv_ml", analysis->curves_ml[TC_LABEL_LV], frames);
  set_numbers(builder, "rv_ml", analysis->curves_ml[TC_LABEL_RV], frames);
  set_numbers(builder, "myocardium_ml", analysis->curves_ml[TC_LABEL_MYOCARDIUM], frames);
  for (int kind = 0; kind < TC_N_STRAINS; kind++)
    set_numbers(builder, tc_regional_key(TC_REGIONAL_CIRCUMFERENTIAL + kind),
                analysis->strain->global[kind], frames);
  json_builder_end_object(builder);
}

static void set_segments(JsonBuilder *builder, const TcAnalysis *analysis) {
  json_builder_begin_object(json_builder_set_member_name(builder, "segments"));
  for (int kind = 0; kind < TC_N_REGIONALS; kind++)
    set_numbers(builder, tc_regional_key(kind), analysis->regional.values[kind], TC_N_SEGMENTS);
  json_builder_end_object(builder);
}

static void set_warnings(JsonBuilder *builder, const GArray *warnings) {
  json_builder_begin_array(json_builder_set_member_name(builder, "warnings"));
  for (guint i = 0; i < warnings->len; i++) {
    TcWarning warning = g_array_index(warnings, TcWarning, i);
    json_builder_set_member_name(json_builder_begin_object(builder), "check");
    json_builder_add_string_value(builder, tc_check_key(warning.check));
    set_index(builder, "slice", warning.slice);
    set_index(builder, "frame", warning.frame);
    json_builder_end_object(builder);
  }
  json_builder_end_array(builder);
}

char *tc_analysis_to_json(const TcAnalysis *analysis) {
  const TcMeasurements *measurements = &analysis->measurements;
  g_autoptr(JsonBuilder) builder = json_builder_new();
  json_builder_begin_object(builder);
  json_builder_add_int_value(json_builder_set_member_name(builder, "format_version"),
                             FORMAT_VERSION);
  set_index(builder, "ed_frame", measurements->phases.ed);
  set_index(builder, "es_frame", measurements->phases.es);
  for (int i = 0; i < TC_N_QUANTITIES; i++)
    add_number(json_builder_set_member_name(builder, tc_quantity_key(i)), measurements->values[i]);
  set_curves(builder, analysis);
  set_segments(builder, analysis);
  set_warnings(builder, analysis->warnings);
  json_builder_end_object(builder);
  g_autoptr(JsonNode) root = json_builder_get_root(builder);
  g_autofree char *text = json_to_string(root, TRUE);
  return g_strconcat(text, "\n", NULL);
}
