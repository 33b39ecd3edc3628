#include "base/tc-error.h"
#include "cli/tc-cli.h"
#include "cli/tc-input-options.h"
#include "cli/tc-sampling-options.h"
#include "study/tc-pipeline.h"

#include <glib/gi18n.h>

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
  g_autofree char *output = NULL;
  g_auto(TcSamplingOptions) sampling = {0};
  g_auto(TcInputOptions) input = {0};
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_("The file to write"), N_("SCAN.h5")},
      G_OPTION_ENTRY_NULL,
  };
  tc_input_options_add(&input, context);
  tc_sampling_options_add(&sampling, context);
  TcScanOptions options;
  TcUndersampling undersampling;
  if (!tc_cli_parse(context, entries, arguments, 1, 1, error) ||
      !tc_input_options_get(&input, &options, error) ||
      !tc_sampling_options_get(&sampling, &undersampling, error))
    return FALSE;
  if (!output)
    return tc_cli_misuse(error, _("-o is missing"));
  return simulate((*arguments)[0], &options, &undersampling, output, error);
}

const TcCommand tc_command_simulate = {
    .name = "simulate",
    .arguments = N_("INPUT -o SCAN.h5"),
    .summary = N_("Undersample a full cine, keeping the original as the reference"),
    .example = "tricine simulate cine.nii.gz -o scan.h5 --acceleration 8 --pattern random --seed 1",
    .run = run,
};
