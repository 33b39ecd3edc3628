#include "base/tc-note.h"
#include "cli/tc-cli.h"
#include "cli/tc-compute-options.h"
#include "cli/tc-input-options.h"
#include "io/tc-text.h"
#include "study/tc-input.h"
#include "study/tc-snapshot.h"

#include <glib/gi18n.h>
#include <math.h>

#define NAME_COLUMNS 34

static void print_row(const char *name, const char *value, const char *unit) {
  int padding = tc_text_padding(name, NAME_COLUMNS);
  g_print("%s%*s%s%s%s\n", name, padding, "", value, unit ? " " : "", unit ? unit : "");
}

static void print_quantity(const char *name, TcQuantity quantity, double value) {
  g_autofree char *text = tc_quantity_format(quantity, value);
  print_row(name, isnan(value) ? _("unknown") : text,
            isnan(value) ? NULL : tc_quantity_unit(quantity));
}

static void print_frame(const char *name, int frame) {
  g_autofree char *text = g_strdup_printf("%d", frame + 1);
  print_row(name, frame < 0 ? _("unknown") : text, NULL);
}

static void print_results(const TcStudyInfo *info, const TcMeasurements *measurements) {
  static const TcQuantity quantities[] = {TC_LV_EDV, TC_LV_ESV, TC_LV_EF, TC_LV_MASS,
                                          TC_RV_EDV, TC_RV_ESV, TC_RV_EF};
  print_frame(_("ED frame"), measurements->phases.ed);
  print_frame(_("ES frame"), measurements->phases.es);
  for (gsize i = 0; i < G_N_ELEMENTS(quantities); i++)
    print_quantity(tc_quantity_name(quantities[i]), quantities[i],
                   measurements->values[quantities[i]]);
  if (info->synthetic) {
    const TcGeometry *size = &info->geometry;
    TcMeasurements truth =
        tc_phantom_truth(&(TcPhantom){size->nx, size->ny, size->slices, size->frames});
    print_quantity(_("True LV EF of the phantom"), TC_LV_EF, truth.values[TC_LV_EF]);
  }
}

static void print_messages(const TcSnapshot *snapshot, const GArray *warnings) {
  const TcStudyInfo *info = tc_study_get_info(snapshot->study);
  for (char **note = info->notes; *note; note++) {
    g_autofree char *translated = tc_note_translate(*note);
    g_printerr("%s\n", translated);
  }
  const double *spacing_mm = info->geometry.spacing_mm;
  if (isnan(spacing_mm[0] + spacing_mm[1] + spacing_mm[2]))
    g_printerr("%s\n", _("The spacing is unknown, and so are the volumes; --spacing gives it."));
  if (snapshot->review->status != TC_STATUS_PREDICTED)
    g_printerr("%s\n", _("The study’s corrections and its review were kept."));
  for (guint i = 0; i < warnings->len; i++) {
    g_autofree char *text = tc_warning_describe(&g_array_index(warnings, TcWarning, i));
    g_printerr(_("Warning: %s\n"), text);
  }
}

static gboolean run(GOptionContext *context, GStrv *arguments, GError **error) {
  g_autofree char *output = NULL;
  g_auto(TcInputOptions) input = {0};
  g_auto(TcComputeOptions) compute = {0};
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_("The study file to write"),
       N_("STUDY.h5")},
      G_OPTION_ENTRY_NULL,
  };
  tc_input_options_add(&input, context);
  tc_compute_options_add(&compute, context);
  tc_compute_options_add_model(&compute, context);
  TcScanOptions options;
  if (!tc_cli_parse(context, entries, arguments, 1, 1, error) ||
      !tc_input_options_get(&input, &options, error))
    return FALSE;
  if (!output)
    return tc_cli_misuse(error, _("-o is missing"));
  if (!tc_compute_options_prepare(&compute, error))
    return FALSE;

  g_autoptr(TcScan) scan = tc_input_open((*arguments)[0], &options, error);
  g_autoptr(TcMeter) meter = tc_meter_new();
  TcRunPlace place = {.meter = meter, .total = 1};
  g_autoptr(TcStudy) study =
      scan ? tc_compute_options_run(&compute, scan, output, &place, error) : NULL;
  g_autoptr(TcSnapshot) snapshot = study ? tc_snapshot_new(study, error) : NULL;
  if (!snapshot)
    return FALSE;
  g_autoptr(TcAnalysis) analysis = tc_analysis_new(&snapshot->heart);
  print_messages(snapshot, analysis->warnings);
  print_results(tc_study_get_info(study), &analysis->measurements);
  return TRUE;
}

const TcCommand tc_command_run = {
    .name = "run",
    .arguments = N_("INPUT -o STUDY.h5"),
    .summary = N_("Reconstruct, track and segment a scan"),
    .example = "tricine run kspace.cfl -o study.h5 --spacing 1.4,1.4,10",
    .run = run,
};
