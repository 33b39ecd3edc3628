#include "base/tc-error.h"
#include "cli/tc-cli.h"
#include "cli/tc-input-options.h"
#include "study/tc-input.h"
#include "study/tc-pipeline.h"

#include <glib/gi18n.h>

static gboolean parse_pattern(const char *name, TcPattern *pattern, GError **error) {
  if (!name || g_ascii_strcasecmp(name, "random") == 0)
    *pattern = TC_PATTERN_RANDOM;
  else if (g_ascii_strcasecmp(name, "lattice") == 0)
    *pattern = TC_PATTERN_LATTICE;
  else
    return tc_cli_misuse(error, _("--pattern takes random or lattice, and not “%s”"), name);
  return TRUE;
}

static gboolean simulate(const char *input, const TcScanOptions *options,
                         const TcUndersampling *undersampling, const char *output, GError **error) {
  g_autoptr(TcScan) full = tc_input_open(input, options, error);
  if (!full)
    return FALSE;
  if (tc_scan_reads_file(full, output))
    return tc_fail(error, TC_ERROR_INVALID, _("The output would overwrite the input"));
  g_autoptr(TcScan) scan = tc_input_undersample(g_steal_pointer(&full), undersampling, error);
  g_autoptr(TcStudy) study = scan ? tc_pipeline_run(scan, output, &(TcPipeline){0}, error) : NULL;
  if (!study)
    return FALSE;
  g_print(_("Acceleration: %.1f\n"), tc_study_get_acceleration(study));
  return TRUE;
}

static gboolean run(GOptionContext *context, GStrv *arguments, GError **error) {
  g_autofree char *output = NULL, *pattern = NULL;
  TcUndersampling undersampling = TC_UNDERSAMPLING_DEFAULT;
  gint64 seed = undersampling.seed;
  g_auto(TcInputOptions) input = {0};
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_("The file to write"), N_("SCAN.h5")},
      {"acceleration", 0, 0, G_OPTION_ARG_INT, &undersampling.acceleration,
       N_("Keep one line in N; 8 by default"), "N"},
      {"pattern", 0, 0, G_OPTION_ARG_STRING, &pattern, N_("Which lines to keep; random by default"),
       "random|lattice"},
      {"seed", 0, 0, G_OPTION_ARG_INT64, &seed,
       N_("The seed of the pattern and the simulated phase; 1 by default"), "N"},
      G_OPTION_ENTRY_NULL,
  };
  tc_input_options_add(&input, context);
  TcScanOptions options;
  if (!tc_cli_parse(context, entries, arguments, 1, 1, error) ||
      !tc_input_options_get(&input, &options, error) ||
      !parse_pattern(pattern, &undersampling.pattern, error))
    return FALSE;
  if (!output)
    return tc_cli_misuse(error, _("-o is missing"));
  if (undersampling.acceleration < 1 || undersampling.acceleration > TC_MAX_ACCELERATION)
    return tc_cli_misuse(error, _("--acceleration takes a number from 1 to %d"),
                         TC_MAX_ACCELERATION);
  if (seed < 0 || seed > G_MAXUINT32)
    return tc_cli_misuse(error, _("--seed takes a number from 0 to %u"), G_MAXUINT32);
  undersampling.seed = seed;
  return simulate((*arguments)[0], &options, &undersampling, output, error);
}

const TcCommand tc_command_simulate = {
    .name = "simulate",
    .arguments = N_("INPUT -o SCAN.h5"),
    .summary = N_("Undersample a full cine, keeping the original as the reference"),
    .example = "tricine simulate cine.nii.gz -o scan.h5 --acceleration 8 --pattern random --seed 1",
    .run = run,
};
