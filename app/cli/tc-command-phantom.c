#include "cli/tc-cli.h"
#include "study/tc-input.h"
#include "study/tc-pipeline.h"

#include <glib/gi18n.h>

static gboolean parse_size(const char *text, TcPhantom *phantom, GError **error) {
  if (!text)
    return TRUE;
  int *const fields[] = {&phantom->nx, &phantom->ny, &phantom->slices, &phantom->frames};
  g_auto(GStrv) parts = g_strsplit(text, ",", -1);
  gboolean sound = g_strv_length(parts) == G_N_ELEMENTS(fields);
  for (gsize i = 0; sound && i < G_N_ELEMENTS(fields); i++) {
    gint64 value = 0;
    sound = g_ascii_string_to_signed(g_strstrip(parts[i]), 10, 1, G_MAXINT, &value, NULL);
    *fields[i] = value;
  }
  return sound ||
         tc_cli_misuse(error, _("--size takes four numbers, such as 192,208,9,24, and not “%s”"),
                       text);
}

static void print_truth(const TcPhantom *phantom) {
  static const TcQuantity quantities[] = {TC_LV_EDV, TC_LV_ESV, TC_LV_EF, TC_LV_MASS};
  TcMeasurements truth = tc_phantom_truth(phantom);
  g_print("%s\n", _("A synthetic heart, with these true values:"));
  for (gsize i = 0; i < G_N_ELEMENTS(quantities); i++) {
    g_autofree char *value = tc_quantity_format(quantities[i], truth.values[quantities[i]]);
    g_print("%s: %s %s\n", tc_quantity_name(quantities[i]), value, tc_quantity_unit(quantities[i]));
  }
}

static gboolean run(GOptionContext *context, GStrv *arguments, GError **error) {
  g_autofree char *output = NULL, *size = NULL;
  gboolean undersampled = FALSE;
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_("The file to write"), N_("SCAN.h5")},
      {"size", 0, 0, G_OPTION_ARG_STRING, &size,
       N_("Its columns, rows, slices and frames; 192,208,9,24 by default"),
       N_("X,Y,SLICES,FRAMES")},
      {"undersampled", 0, 0, G_OPTION_ARG_NONE, &undersampled,
       N_("Write eightfold-undersampled k-space, as “tricine simulate” would"), NULL},
      G_OPTION_ENTRY_NULL,
  };
  TcPhantom phantom = TC_PHANTOM_DEFAULT;
  if (!tc_cli_parse(context, entries, arguments, 0, 0, error) || !parse_size(size, &phantom, error))
    return FALSE;
  if (!output)
    return tc_cli_misuse(error, _("-o is missing"));
  g_autoptr(TcScan) scan = tc_input_from_phantom(&phantom, error);
  if (scan && undersampled)
    scan = tc_input_undersample(scan, &TC_UNDERSAMPLING_DEFAULT, error);
  g_autoptr(TcStudy) study = scan ? tc_pipeline_run(scan, output, &(TcPipeline){0}, error) : NULL;
  if (study)
    print_truth(&phantom);
  return study != NULL;
}

const TcCommand tc_command_phantom = {
    .name = "phantom",
    .arguments = N_("-o SCAN.h5"),
    .summary = N_("Make a synthetic beating heart of known volumes and motion"),
    .example = "tricine phantom -o phantom.h5 --undersampled",
    .run = run,
};
