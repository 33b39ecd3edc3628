#include "cli/tc-cli.h"
#include "report/tc-report.h"

#include <glib/gi18n.h>

static gboolean run(GOptionContext *context, GStrv *arguments, GError **error) {
  g_autofree char *output = NULL;
  gboolean identify = FALSE;
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_("The report to write"), N_("FILE.pdf")},
      {"identify", 0, 0, G_OPTION_ARG_NONE, &identify,
       N_("Print the patient’s name and ID, the study’s date and a flag’s comment"), NULL},
      G_OPTION_ENTRY_NULL,
  };
  if (!tc_cli_parse(context, entries, arguments, 1, 1, error))
    return FALSE;
  if (!output)
    return tc_cli_misuse(error, _("Name the report with -o"));
  g_autoptr(TcStudy) study = tc_study_open((*arguments)[0], TC_STUDY_READ, error);
  return study && tc_report_save(study, output, identify, error);
}

const TcCommand tc_command_report = {
    .name = "report",
    .arguments = N_("STUDY.h5 -o FILE.pdf"),
    .summary = N_("Write a study’s measurements, curves and contours as a PDF report"),
    .example = "tricine report study.h5 -o report.pdf",
    .run = run,
};
