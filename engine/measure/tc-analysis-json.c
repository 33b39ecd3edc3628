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

static void set_volume_curve(JsonBuilder *builder, const char *key, const TcVolumes *volumes,
                             TcLabel label) {
  json_builder_begin_array(json_builder_set_member_name(builder, key));
  for (int frame = 0; frame < volumes->frames; frame++)
    add_number(builder, tc_volumes_ml(volumes, frame, label));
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

  json_builder_begin_object(json_builder_set_member_name(builder, "curves"));
  set_volume_curve(builder, "lv_ml", analysis->volumes, TC_LABEL_LV);
  set_volume_curve(builder, "rv_ml", analysis->volumes, TC_LABEL_RV);
  set_volume_curve(builder, "myocardium_ml", analysis->volumes, TC_LABEL_MYOCARDIUM);
  json_builder_end_object(builder);

  json_builder_end_object(builder);
  g_autoptr(JsonNode) root = json_builder_get_root(builder);
  g_autofree char *text = json_to_string(root, TRUE);
  return g_strconcat(text, "\n", NULL);
}
