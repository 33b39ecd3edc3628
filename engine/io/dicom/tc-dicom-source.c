#include "io/dicom/tc-dicom-source.h"

#include "base/tc-error.h"

#include <glib/gi18n.h>
#include <json-glib/json-glib.h>
#include <math.h>

#define VERSION 1

const char *const tc_dicom_source_keywords[] = {"PatientName",
                                                "PatientID",
                                                "IssuerOfPatientID",
                                                "PatientBirthDate",
                                                "PatientSex",
                                                "PatientIdentityRemoved",
                                                "DeidentificationMethod",
                                                "StudyInstanceUID",
                                                "StudyID",
                                                "StudyDate",
                                                "StudyTime",
                                                "StudyDescription",
                                                "AccessionNumber",
                                                "ReferringPhysicianName",
                                                "FrameOfReferenceUID",
                                                "LossyImageCompression",
                                                NULL};

static const char *const ORIGIN_MEMBERS[] = {"x_mm", "y_mm", "z_mm"};

static JsonArray *describe_images(const TcCine *cine) {
  JsonArray *images = json_array_new();
  for (int frame = 0; frame < cine->frames; frame++) {
    const TcDicomImage *image = cine->images->pdata[frame];
    JsonObject *object = json_object_new();
    json_object_set_string_member(object, "uid", image->instance_uid);
    if (image->frame > 0)
      json_object_set_int_member(object, "frame", image->frame);
    json_array_add_object_element(images, object);
  }
  return images;
}

static JsonObject *describe_slice(const TcStack *stack, int slice) {
  const TcCine *cine = tc_stack_cine(stack, slice);
  TcPlane plane = tc_stack_plane(stack, slice);
  JsonObject *object = json_object_new();
  for (int i = 0; i < 3; i++)
    json_object_set_double_member(object, ORIGIN_MEMBERS[i], plane.origin_mm[i]);
  json_object_set_boolean_member(object, "resampled",
                                 !tc_plane_same_grid(&cine->first->plane, &plane));
  json_object_set_string_member(object, "class_uid", cine->first->class_uid);
  json_object_set_string_member(object, "series_uid", cine->first->series_uid);
  json_object_set_array_member(object, "images", describe_images(cine));
  return object;
}

static JsonObject *describe_attributes(TcItem *header) {
  JsonObject *object = json_object_new();
  for (const char *const *keyword = tc_dicom_source_keywords; *keyword != NULL; keyword++) {
    g_autofree char *value = tc_item_text(header, *keyword);
    if (value != NULL)
      json_object_set_string_member(object, *keyword, value);
  }
  return object;
}

char *tc_dicom_source_describe(const TcStack *stack, TcItem *header) {
  const TcDicomImage *typical = stack->typical->first;
  JsonObject *object = json_object_new();
  json_object_set_int_member(object, "version", VERSION);
  json_object_set_object_member(object, "attributes", describe_attributes(header));
  if (typical->plane.scaled) {
    json_object_set_double_member(object, "dx_mm", typical->plane.spacing_mm[0]);
    json_object_set_double_member(object, "dy_mm", typical->plane.spacing_mm[1]);
  }
  if (isfinite(typical->thickness_mm))
    json_object_set_double_member(object, "thickness_mm", typical->thickness_mm);

  JsonArray *slices = json_array_new();
  for (guint slice = 0; slice < stack->cines->len; slice++)
    json_array_add_object_element(slices, describe_slice(stack, slice));
  json_object_set_array_member(object, "slices", slices);

  g_autoptr(JsonNode) root = json_node_new(JSON_NODE_OBJECT);
  json_node_take_object(root, object);
  return json_to_string(root, FALSE);
}

TcDicomSource *tc_dicom_source_new(const TcGeometry *geometry) {
  TcDicomSource *source = g_new(TcDicomSource, 1);
  *source = (TcDicomSource){
      .strings = g_string_chunk_new(1 << 12),
      .attributes = g_hash_table_new(g_str_hash, g_str_equal),
      .spacing_mm = {geometry->spacing_mm[0], geometry->spacing_mm[1]},
      .thickness_mm = NAN,
      .count = geometry->slices,
      .slices = g_new0(TcSourceSlice, geometry->slices),
  };
  for (int slice = 0; slice < source->count; slice++) {
    source->slices[slice].images = g_new0(TcImageReference, geometry->frames);
    for (int i = 0; i < 3; i++)
      source->slices[slice].origin_mm[i] =
          geometry->origin_mm[i] + slice * geometry->spacing_mm[2] * geometry->axes[2][i];
  }
  return source;
}

/* These take a value of any type, since a study file may be damaged. */

static JsonNode *member(JsonNode *node, const char *name) {
  return node != NULL && JSON_NODE_HOLDS_OBJECT(node)
             ? json_object_get_member(json_node_get_object(node), name)
             : NULL;
}

static double number(JsonNode *node, const char *name, double fallback) {
  JsonNode *value = member(node, name);
  return value != NULL && JSON_NODE_HOLDS_VALUE(value) ? json_node_get_double(value) : fallback;
}

static const char *text(TcDicomSource *source, JsonNode *node, const char *name) {
  JsonNode *value = member(node, name);
  return value != NULL && json_node_get_value_type(value) == G_TYPE_STRING
             ? g_string_chunk_insert_const(source->strings, json_node_get_string(value))
             : NULL;
}

static JsonArray *array_of_length(JsonNode *node, const char *name, guint length) {
  JsonNode *value = member(node, name);
  JsonArray *array =
      value != NULL && JSON_NODE_HOLDS_ARRAY(value) ? json_node_get_array(value) : NULL;
  return array != NULL && json_array_get_length(array) == length ? array : NULL;
}

static gboolean is_blank(const char *uid) {
  return uid == NULL || *uid == '\0';
}

static gboolean parse_slice(TcDicomSource *source, JsonNode *node, int frames,
                            TcSourceSlice *slice) {
  for (int i = 0; i < 3; i++)
    slice->origin_mm[i] = number(node, ORIGIN_MEMBERS[i], slice->origin_mm[i]);
  slice->resampled = number(node, "resampled", 0) != 0;

  JsonArray *images = array_of_length(node, "images", frames);
  for (int frame = 0; images != NULL && frame < frames; frame++) {
    JsonNode *entry = json_array_get_element(images, frame);
    TcImageReference *image = &slice->images[frame];
    *image = (TcImageReference){text(source, node, "class_uid"), text(source, node, "series_uid"),
                                text(source, entry, "uid"),
                                fmax(fmin(number(entry, "frame", 0), G_MAXINT), 0)};
    if (is_blank(image->class_uid) || is_blank(image->series_uid) || is_blank(image->instance_uid))
      return FALSE;
  }
  return images != NULL;
}

static gboolean parse_root(TcDicomSource *source, JsonNode *root, const TcGeometry *geometry) {
  for (const char *const *keyword = tc_dicom_source_keywords; *keyword != NULL; keyword++)
    tc_dicom_source_set(source, *keyword, text(source, member(root, "attributes"), *keyword));
  source->spacing_mm[0] = number(root, "dx_mm", source->spacing_mm[0]);
  source->spacing_mm[1] = number(root, "dy_mm", source->spacing_mm[1]);
  source->thickness_mm = number(root, "thickness_mm", NAN);

  JsonArray *slices = array_of_length(root, "slices", source->count);
  for (int slice = 0; slices != NULL && slice < source->count; slice++)
    if (!parse_slice(source, json_array_get_element(slices, slice), geometry->frames,
                     &source->slices[slice]))
      return FALSE;
  return slices != NULL;
}

TcDicomSource *tc_dicom_source_parse(const char *json, const TcGeometry *geometry, GError **error) {
  g_autoptr(JsonNode) root = json_from_string(json, NULL);
  g_autoptr(TcDicomSource) source = tc_dicom_source_new(geometry);
  if (number(root, "version", 0) > VERSION)
    g_set_error(error, TC_ERROR, TC_ERROR_UNSUPPORTED,
                _("The study’s record of its DICOM images comes from a newer Tricine"));
  else if (!parse_root(source, root, geometry))
    g_set_error(error, TC_ERROR, TC_ERROR_INVALID,
                _("The study’s record of its DICOM images is damaged or lacks their UIDs"));
  else
    return g_steal_pointer(&source);
  return NULL;
}

void tc_dicom_source_set(TcDicomSource *source, const char *keyword, const char *value) {
  if (value != NULL)
    g_hash_table_insert(source->attributes, (char *)keyword,
                        g_string_chunk_insert_const(source->strings, value));
}

void tc_dicom_source_free(TcDicomSource *source) {
  for (int slice = 0; slice < source->count; slice++)
    g_free(source->slices[slice].images);
  g_free(source->slices);
  g_hash_table_unref(source->attributes);
  g_string_chunk_free(source->strings);
  g_free(source);
}
