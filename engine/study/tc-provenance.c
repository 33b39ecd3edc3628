#include "study/tc-provenance.h"

#include "config.h"

#include <math.h>

#define FORMAT_VERSION 1

void tc_provenance_add_kinds(JsonBuilder *builder, const TcReview *review, int frame) {
  json_builder_begin_array(builder);
  for (int slice = 0; slice < review->kinds->dims[0]; slice++)
    json_builder_add_string_value(builder,
                                  tc_mask_kind_to_string(tc_review_get_kind(review, slice, frame)));
  json_builder_end_array(builder);
}

void tc_provenance_add_labels(JsonBuilder *builder) {
  static const char *const names[TC_N_LABELS] = {"background", "RV", "myocardium", "LV"};
  json_builder_begin_object(builder);
  for (int label = 0; label < TC_N_LABELS; label++)
    json_builder_add_int_value(json_builder_set_member_name(builder, names[label]), label);
  json_builder_end_object(builder);
}

char *tc_json_to_text(JsonBuilder *builder) {
  g_autoptr(JsonNode) root = json_builder_get_root(builder);
  g_autofree char *text = json_to_string(root, TRUE);
  return g_strconcat(text, "\n", NULL);
}

char *tc_provenance_to_json(const TcSnapshot *snapshot) {
  const TcStudyInfo *info = tc_study_get_info(snapshot->study);
  double acceleration = tc_study_get_acceleration(snapshot->study);
  g_autoptr(JsonBuilder) builder = json_builder_new();
  json_builder_begin_object(builder);
  json_builder_add_int_value(json_builder_set_member_name(builder, "format_version"),
                             FORMAT_VERSION);
  json_builder_add_string_value(json_builder_set_member_name(builder, "tricine_version"),
                                TC_VERSION);
  json_builder_add_string_value(json_builder_set_member_name(builder, "model"), info->model_name);
  if (isfinite(acceleration))
    json_builder_add_double_value(json_builder_set_member_name(builder, "acceleration"),
                                  acceleration);
  json_builder_add_boolean_value(json_builder_set_member_name(builder, "simulated"),
                                 info->simulated);
  json_builder_add_boolean_value(json_builder_set_member_name(builder, "synthetic"),
                                 info->synthetic);
  json_builder_add_string_value(json_builder_set_member_name(builder, "status"),
                                tc_status_to_string(snapshot->review->status));
  tc_provenance_add_labels(json_builder_set_member_name(builder, "labels"));
  json_builder_begin_array(json_builder_set_member_name(builder, "masks"));
  for (int frame = 0; frame < info->geometry.frames; frame++)
    tc_provenance_add_kinds(builder, snapshot->review, frame);
  json_builder_end_array(builder);
  json_builder_end_object(builder);
  return tc_json_to_text(builder);
}
