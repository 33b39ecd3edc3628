#include "cli/tc-cli.h"
#include "report/tc-report-file.h"
#include "report/tc-table.h"

#include <glib/gi18n.h>

static gboolean run(GOptionContext *context, GStrv *arguments, GError **error) {
  g_autofree char *output = NULL;
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_("The table to write"), N_("FILE.csv")},
      G_OPTION_ENTRY_NULL,
  };
  if (!tc_cli_parse(context, entries, arguments, 1, G_MAXUINT, error))
    return FALSE;
  if (!output)
    return tc_cli_misuse(error, _("Name the table with -o"));

  g_autoptr(GString) table = tc_table_new();
  for (char **path = *arguments; *path; path++) {
    g_autoptr(TcStudy) study = tc_study_open(*path, TC_STUDY_READ, error);
    if (!study || !tc_table_add(table, *path, study, error))
      return FALSE;
  }
  g_autoptr(GBytes) content = g_string_free_to_bytes(g_steal_pointer(&table));
  return tc_report_write_file(output, ".csv", content, error);
}

const TcCommand tc_command_table = {
    .name = "table",
    .arguments = N_("STUDY.h5... -o FILE.csv"),
    .summary = N_("Write the measurements of many studies as a CSV table, one row a study"),
    .example = "tricine table studies/*.h5 -o cohort.csv",
    .run = run,
};
