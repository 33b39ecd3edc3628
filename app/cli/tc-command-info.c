/* Says what an input holds. Names, ids and dates are left out, since this ends up in logs. */
#include "base/tc-note.h"
#include "cli/tc-cli.h"
#include "cli/tc-input-options.h"
#include "io/dicom/tc-dicom.h"
#include "study/tc-input.h"

#include <glib/gi18n.h>
#include <json-glib/json-glib.h>
#include <math.h>
#include <stdio.h>

#define FORMAT_VERSION 1

typedef struct {
  const char *name;
  const TcDicomStack *stack; /* or NULL */
  gboolean chosen;
} Series;

typedef struct {
  TcScan *scan;        /* NULL where a folder holds several studies and none was named */
  double acceleration; /* of the middle slice; NAN for images */
  GPtrArray *stacks;   /* of a DICOM input, or NULL */
  GArray *series;      /* of Series, which point into the above */
} Findings;

static void findings_clear(Findings *findings) {
  g_clear_pointer(&findings->scan, tc_scan_free);
  g_clear_pointer(&findings->stacks, g_ptr_array_unref);
  g_array_unref(findings->series);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Findings, findings_clear)

static gboolean has_several_studies(const GPtrArray *stacks) {
  return stacks && ((TcDicomStack *)stacks->pdata[stacks->len - 1])->study > 0;
}

static gboolean is_named(gconstpointer stack, gconstpointer name) {
  return g_strcmp0(((const TcDicomStack *)stack)->series, name) == 0;
}

static gboolean lies_at(gconstpointer stack, gconstpointer place) {
  const TcGeometry *a = &((const TcDicomStack *)stack)->geometry, *b = place;
  gboolean same = a->slices == b->slices && a->frames == b->frames;
  for (int i = 0; i < 3; i++)
    same &= a->origin_mm[i] == b->origin_mm[i] && a->axes[2][i] == b->axes[2][i];
  return same;
}

/* A stack can also be asked for by a description or a UID, and is then known by its place. */
static guint find_chosen(GPtrArray *stacks, const TcScan *scan, const char *wanted) {
  guint index = stacks->len;
  if (scan && !g_ptr_array_find_with_equal_func(stacks, wanted, is_named, &index))
    g_ptr_array_find_with_equal_func(stacks, &scan->geometry, lies_at, &index);
  return index;
}

static void list_series(Findings *findings, const char *wanted) {
  const TcScan *scan = findings->scan;
  guint chosen =
      findings->stacks ? find_chosen(findings->stacks, scan, wanted) : scan->chosen_series;
  for (guint i = 0; findings->stacks && i < findings->stacks->len; i++) {
    const TcDicomStack *stack = findings->stacks->pdata[i];
    Series series = {stack->series, stack, i == chosen};
    g_array_append_val(findings->series, series);
  }
  for (guint i = 0; !findings->stacks && i < scan->series->len; i++) {
    Series series = {scan->series->pdata[i], NULL, i == chosen};
    g_array_append_val(findings->series, series);
  }
}

static gboolean examine(Findings *findings, const char *path, const TcScanOptions *options,
                        GError **error) {
  g_autoptr(GError) failure = NULL;
  TcScan *scan = findings->scan = tc_input_open(path, options, &failure);
  if (scan ? g_str_equal(scan->format, "DICOM") : tc_dicom_recognise(path))
    findings->stacks = tc_dicom_list(path, NULL);
  if (!scan && (options->series || !has_several_studies(findings->stacks))) {
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
  }
  list_series(findings, options->series);
  if (!scan || scan->coils == 0)
    return TRUE;
  g_autoptr(TcLines) lines = tc_scan_read_lines(scan, scan->geometry.slices / 2, error);
  if (lines)
    findings->acceleration = (double)lines->mask->count / lines->samples->dims[1];
  return lines != NULL;
}

/* A scanner's text could hold codes that steer the terminal. */
static char *make_printable(const char *text) {
  g_autoptr(GRegex) controls = g_regex_new("\\p{Cc}", 0, 0, NULL);
  return g_regex_replace_literal(controls, text ? text : "", -1, 0, " ", 0, NULL);
}

static char *format_number(double value) {
  return isnan(value) ? g_strdup(_("unknown")) : g_strdup_printf("%.4g", value);
}

static void print_number(const char *format, double value) {
  g_autofree char *text = format_number(value);
  g_print(format, text);
}

static void print_scan(const TcScan *scan, double acceleration) {
  const TcGeometry *geometry = &scan->geometry;
  g_print(_("Format: %s\nMatrix: %d x %d\nSlices: %d\nFrames: %d\n"), scan->format, geometry->nx,
          geometry->ny, geometry->slices, geometry->frames);
  if (scan->coils > 0)
    g_print(_("Content: k-space\nCoils: %d\nAcceleration (middle slice): %.1f\n"), scan->coils,
            acceleration);
  else
    g_print("%s", _("Content: images\n"));
  g_autofree char *x = format_number(geometry->spacing_mm[0]);
  g_autofree char *y = format_number(geometry->spacing_mm[1]);
  g_print(_("Pixel size (mm): %s x %s\n"), x, y);
  print_number(_("Slice spacing (mm): %s\n"), geometry->spacing_mm[2]);
  print_number(_("Frame time (ms): %s\n"), geometry->frame_ms);
  print_number(_("Heart rate (bpm): %s\n"), scan->patient.heart_rate_bpm);
  print_number(_("Height (cm): %s\n"), scan->patient.height_cm);
  print_number(_("Weight (kg): %s\n"), scan->patient.weight_kg);
  g_print("%s", geometry->oriented ? _("Orientation: known\n") : _("Orientation: unknown\n"));
  if (scan->ed_frame >= 0 && scan->es_frame >= 0)
    g_print(_("ED frame: %d\nES frame: %d\n"), scan->ed_frame + 1, scan->es_frame + 1);
  if (scan->ed_labels || scan->es_labels)
    g_print("%s", !scan->es_labels   ? _("Labels: ED\n")
                  : !scan->ed_labels ? _("Labels: ES\n")
                                     : _("Labels: ED and ES\n"));
  for (guint i = 0; i < scan->notes->len; i++) {
    g_autofree char *translated = tc_note_translate(scan->notes->pdata[i]);
    g_autofree char *note = make_printable(translated);
    g_print(_("Note: %s\n"), note);
  }
}

static void print_series(const Series *series, gboolean with_study) {
  g_autofree char *name = make_printable(series->name);
  g_print("%c %-*s", series->chosen ? '*' : ' ', series->stack ? 12 : 0, name);
  if (series->stack) {
    const TcGeometry *geometry = &series->stack->geometry;
    g_autofree char *description = make_printable(series->stack->description);
    if (with_study)
      g_print(_(" study %d,"), series->stack->study + 1);
    g_print(ngettext(" %d x %d, %d slice,", " %d x %d, %d slices,", geometry->slices), geometry->nx,
            geometry->ny, geometry->slices);
    g_print(ngettext(" %d frame", " %d frames", geometry->frames), geometry->frames);
    g_print("  %s", description);
  }
  g_print("\n");
}

static void print_text(const Findings *findings) {
  if (findings->scan)
    print_scan(findings->scan, findings->acceleration);
  else
    g_print("%s", _("The folder holds more than one study; choose a series with --series.\n"));
  if (findings->series->len > 0)
    g_print("%s", _("Series (* marks the one used; --series picks another):\n"));
  for (guint i = 0; i < findings->series->len; i++)
    print_series(&g_array_index(findings->series, Series, i),
                 has_several_studies(findings->stacks));
}

static JsonNode *new_number(double value) {
  return isnan(value) ? json_node_new(JSON_NODE_NULL)
                      : json_node_init_double(json_node_alloc(), value);
}

static JsonNode *new_frame_number(int frame) {
  return frame < 0 ? json_node_new(JSON_NODE_NULL)
                   : json_node_init_int(json_node_alloc(), frame + 1);
}

static JsonArray *new_vector(const double values[3]) {
  JsonArray *array = json_array_new();
  for (int i = 0; i < 3; i++)
    json_array_add_element(array, new_number(values[i]));
  return array;
}

static void describe_geometry(JsonObject *object, const TcGeometry *geometry) {
  json_object_set_int_member(object, "nx", geometry->nx);
  json_object_set_int_member(object, "ny", geometry->ny);
  json_object_set_int_member(object, "slices", geometry->slices);
  json_object_set_int_member(object, "frames", geometry->frames);
  json_object_set_array_member(object, "spacing_mm", new_vector(geometry->spacing_mm));
  json_object_set_member(object, "frame_ms", new_number(geometry->frame_ms));
  json_object_set_boolean_member(object, "oriented", geometry->oriented);
  json_object_set_array_member(object, "origin_mm", new_vector(geometry->origin_mm));
  JsonArray *axes = json_array_new();
  for (int axis = 0; axis < 3; axis++)
    json_array_add_array_element(axes, new_vector(geometry->axes[axis]));
  json_object_set_array_member(object, "axes", axes);
}

static void describe_scan(JsonObject *object, const TcScan *scan, double acceleration) {
  describe_geometry(object, &scan->geometry);
  json_object_set_int_member(object, "coils", scan->coils);
  json_object_set_member(object, "acceleration", new_number(acceleration));
  json_object_set_member(object, "heart_rate_bpm", new_number(scan->patient.heart_rate_bpm));
  json_object_set_member(object, "height_cm", new_number(scan->patient.height_cm));
  json_object_set_member(object, "weight_kg", new_number(scan->patient.weight_kg));
  json_object_set_member(object, "ed_frame", new_frame_number(scan->ed_frame));
  json_object_set_member(object, "es_frame", new_frame_number(scan->es_frame));
  json_object_set_boolean_member(object, "ed_labels", scan->ed_labels != NULL);
  json_object_set_boolean_member(object, "es_labels", scan->es_labels != NULL);
  JsonArray *notes = json_array_new();
  for (guint i = 0; i < scan->notes->len; i++)
    json_array_add_string_element(notes, scan->notes->pdata[i]);
  json_object_set_array_member(object, "notes", notes);
}

static JsonObject *describe_series(const Series *series) {
  JsonObject *object = json_object_new();
  json_object_set_string_member(object, "name", series->name);
  json_object_set_boolean_member(object, "chosen", series->chosen);
  if (series->stack) {
    json_object_set_int_member(object, "study", series->stack->study + 1);
    json_object_set_string_member(object, "description", series->stack->description);
    describe_geometry(object, &series->stack->geometry);
  }
  return object;
}

static void print_json(const Findings *findings) {
  g_autoptr(JsonObject) object = json_object_new();
  json_object_set_int_member(object, "format_version", FORMAT_VERSION);
  json_object_set_string_member(object, "format",
                                findings->scan ? findings->scan->format : "DICOM");
  if (findings->scan)
    describe_scan(object, findings->scan, findings->acceleration);
  JsonArray *series = json_array_new();
  for (guint i = 0; i < findings->series->len; i++)
    json_array_add_object_element(series,
                                  describe_series(&g_array_index(findings->series, Series, i)));
  json_object_set_array_member(object, "series", series);
  g_autoptr(JsonNode) root = json_node_init_object(json_node_alloc(), object);
  g_autofree char *text = json_to_string(root, TRUE);
  /* g_print() would convert the text to the locale's character set. */
  puts(text);
}

static gboolean run(GOptionContext *context, GStrv *arguments, GError **error) {
  gboolean json = FALSE;
  const GOptionEntry entries[] = {
      {"json", 0, 0, G_OPTION_ARG_NONE, &json, N_("Print JSON instead of text"), NULL},
      G_OPTION_ENTRY_NULL,
  };
  g_auto(TcInputOptions) input = {0};
  tc_input_options_add(&input, context);
  TcScanOptions options;
  g_auto(Findings) findings = {.acceleration = NAN,
                               .series = g_array_new(FALSE, FALSE, sizeof(Series))};
  if (!tc_cli_parse(context, entries, arguments, 1, 1, error) ||
      !tc_input_options_get(&input, &options, error) ||
      !examine(&findings, (*arguments)[0], &options, error))
    return FALSE;
  if (json)
    print_json(&findings);
  else
    print_text(&findings);
  return TRUE;
}

const TcCommand tc_command_info = {
    .name = "info",
    .arguments = N_("INPUT"),
    .summary = N_("Show what a scan holds, and which of its series would be used"),
    .example = "tricine info dicom-folder",
    .run = run,
};
