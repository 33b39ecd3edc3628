/* Shows the Python tests what the DICOM reader gives, and drives the writer, without the cost of
 * running the network.
 *
 *   dicom-probe read INPUT PIXELS [SERIES]   prints JSON; writes float32 [slice][frame][y][x]
 *   dicom-probe export INPUT FOLDER ORIGIN   ORIGIN is dicom, kspace or foreign; a pixel's label is
 *                                            its value modulo 4 */
#include "io/dicom/tc-dicom-export.h"
#include "io/dicom/tc-dicom.h"

#include <json-glib/json-glib.h>
#include <math.h>
#include <stdio.h>

static JsonArray *numbers(const double *values, int count) {
  JsonArray *array = json_array_new();
  for (int i = 0; i < count; i++)
    if (isnan(values[i]))
      json_array_add_null_element(array);
    else
      json_array_add_double_element(array, values[i]);
  return array;
}

static JsonObject *describe_geometry(const TcGeometry *geometry) {
  JsonObject *object = json_object_new();
  const double shape[] = {geometry->slices, geometry->frames, geometry->ny, geometry->nx};
  JsonArray *axes = json_array_new();
  for (int axis = 0; axis < 3; axis++)
    json_array_add_array_element(axes, numbers(geometry->axes[axis], 3));
  json_object_set_array_member(object, "shape", numbers(shape, 4));
  json_object_set_array_member(object, "spacing", numbers(geometry->spacing_mm, 3));
  json_object_set_array_member(object, "origin", numbers(geometry->origin_mm, 3));
  json_object_set_array_member(object, "axes", axes);
  json_object_set_boolean_member(object, "oriented", geometry->oriented);
  return object;
}

static void print_scan(const TcScan *scan) {
  const TcPatient *patient = &scan->patient;
  JsonObject *object = describe_geometry(&scan->geometry);
  JsonArray *notes = json_array_new(), *long_axes = json_array_new();
  for (guint i = 0; i < scan->notes->len; i++)
    json_array_add_string_element(notes, scan->notes->pdata[i]);
  for (guint i = 0; i < scan->long_axes->len; i++) {
    const TcLongAxis *view = scan->long_axes->pdata[i];
    JsonObject *entry = describe_geometry(&view->geometry);
    json_object_set_string_member(entry, "description", view->description);
    json_object_set_double_member(entry, "first_pixel", view->images->f32[0]);
    json_array_add_object_element(long_axes, entry);
  }
  json_object_set_array_member(object, "notes", notes);
  json_object_set_array_member(object, "long_axes", long_axes);
  json_object_set_string_member(object, "name", patient->name);
  json_object_set_string_member(object, "date", patient->study_date);
  json_object_set_array_member(
      object, "timing", numbers((double[]){scan->geometry.frame_ms, patient->heart_rate_bpm}, 2));
  json_object_set_array_member(
      object, "body", numbers((double[]){patient->sex, patient->height_cm, patient->weight_kg}, 3));

  g_autoptr(JsonNode) root = json_node_new(JSON_NODE_OBJECT);
  json_node_take_object(root, object);
  g_autofree char *text = json_to_string(root, FALSE);
  puts(text);
}

static GPtrArray *read_slices(TcScan *scan, GError **error) {
  g_autoptr(GPtrArray) slices = g_ptr_array_new_with_free_func((GDestroyNotify)tc_array_unref);
  for (int slice = 0; slice < scan->geometry.slices; slice++) {
    TcArray *images = tc_scan_read_images(scan, slice, error);
    if (images == NULL)
      return NULL;
    g_ptr_array_add(slices, images);
  }
  return g_steal_pointer(&slices);
}

static gboolean save_pixels(const GPtrArray *slices, const char *path, GError **error) {
  g_autoptr(GString) bytes = g_string_new(NULL);
  for (guint i = 0; i < slices->len; i++) {
    const TcArray *images = slices->pdata[i];
    g_string_append_len(bytes, images->data, tc_array_bytes(images));
  }
  return g_file_set_contents(path, bytes->str, bytes->len, error);
}

static TcArray *labels_of(const TcGeometry *geometry, const GPtrArray *slices, int frame) {
  TcArray *labels = tc_array_new(TC_U8, geometry->slices, geometry->ny, geometry->nx);
  for (int slice = 0; slice < geometry->slices; slice++) {
    const float *values = tc_array_at(slices->pdata[slice], frame);
    guint8 *mask = tc_array_at(labels, slice);
    for (int i = 0; i < geometry->nx * geometry->ny; i++)
      mask[i] = lroundf(values[i]) & 3;
  }
  return labels;
}

static gboolean export(const TcScan *scan, const GPtrArray *slices, const char *folder,
                       const char *origin, GError **error) {
  int last = scan->geometry.frames - 1;
  g_autoptr(TcArray) ed = labels_of(&scan->geometry, slices, 0);
  g_autoptr(TcArray) es = labels_of(&scan->geometry, slices, last);
  const TcDicomExport result = {
      .geometry = &scan->geometry,
      .patient = &scan->patient,
      .dicom_source = g_str_equal(origin, "foreign") ? NULL : scan->dicom_source,
      .images = (TcArray *const *)slices->pdata,
      .reconstructed = g_str_equal(origin, "kspace"),
      .ed = {0, ed, FALSE},
      .es = {last, es, TRUE},
      .lv = {150.25, 60, 90.25, 60.0666},
      .rv = {140, NAN, NAN, NAN},
      .lv_mass_g = 110,
  };
  return tc_dicom_export(&result, folder, error);
}

static gboolean probe(char **arguments, GError **error) {
  gboolean reading = g_str_equal(arguments[0], "read");
  const TcScanOptions options = {.series = reading ? arguments[3] : NULL};
  g_autoptr(TcScan) scan = tc_dicom_open(arguments[1], &options, error);
  g_autoptr(GPtrArray) slices = scan != NULL ? read_slices(scan, error) : NULL;
  if (slices == NULL)
    return FALSE;
  if (!reading)
    return export(scan, slices, arguments[2], arguments[3], error);
  print_scan(scan);
  return save_pixels(slices, arguments[2], error);
}

int main(int argc, char **argv) {
  g_autoptr(GError) error = NULL;
  g_assert_cmpint(argc, >=, 4);
  if (probe(argv + 1, &error))
    return 0;
  fprintf(stderr, "%s\n", error->message);
  return 1;
}
