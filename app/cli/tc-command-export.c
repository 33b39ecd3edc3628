#include "cli/tc-cli.h"
#include "cli/tc-compute-options.h"
#include "study/tc-export.h"

#include <glib/gi18n.h>

static gboolean parse_format(const char *name, TcExportFormat *format, GError **error) {
  static const char *const names[] = {
      [TC_EXPORT_NIFTI] = "nifti", [TC_EXPORT_BART] = "bart", [TC_EXPORT_DICOM] = "dicom"};
  for (*format = 0; *format < G_N_ELEMENTS(names); ++*format)
    if (!name || g_ascii_strcasecmp(name, names[*format]) == 0)
      return TRUE;
  return tc_cli_misuse(error, _("--format takes nifti, bart or dicom, and not “%s”"), name);
}

static gboolean parse_motion(const char *text, TcExport *export, GError **error) {
  if (!text)
    return TRUE;
  g_auto(GStrv) parts = g_strsplit(text, ":", -1);
  gint64 from, to;
  if (g_strv_length(parts) != 2 ||
      !g_ascii_string_to_signed(parts[0], 10, 0, G_MAXINT, &from, NULL) ||
      !g_ascii_string_to_signed(parts[1], 10, 0, G_MAXINT, &to, NULL))
    return tc_cli_misuse(error, _("--motion takes two frames, such as 1:12, and not “%s”"), text);
  export->motion = TRUE;
  export->motion_from = from - 1;
  export->motion_to = to - 1;
  return TRUE;
}

static gboolean run(GOptionContext *context, GStrv *arguments, GError **error) {
  g_autofree char *output = NULL, *format = NULL, *motion = NULL;
  gboolean all_iterations = FALSE;
  g_auto(TcComputeOptions) compute = {0};
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_("The folder to write to"), N_("DIR")},
      {"format", 0, 0, G_OPTION_ARG_STRING, &format, N_("What to write; nifti by default"),
       "nifti|bart|dicom"},
      {"motion", 0, 0, G_OPTION_ARG_STRING, &motion,
       N_("Also write the field that resamples frame A onto frame B"), "A:B"},
      {"all-iterations", 0, 0, G_OPTION_ARG_NONE, &all_iterations,
       N_("Also recompute and write the images, masks and motion of every iteration"), NULL},
      G_OPTION_ENTRY_NULL,
  };
  tc_compute_options_add(&compute, context);
  TcExport export = {0};
  if (!tc_cli_parse(context, entries, arguments, 1, 1, error) ||
      !parse_format(format, &export.format, error) || !parse_motion(motion, &export, error))
    return FALSE;
  if (!output)
    return tc_cli_misuse(error, _("-o is missing"));
  if (all_iterations && !tc_compute_options_open_device(&compute, error))
    return FALSE;
  export.all_iterations = compute.device;
  g_autoptr(TcStudy) study = tc_study_open((*arguments)[0], TC_STUDY_READ, error);
  return study && tc_study_export(study, output, &export, error);
}

const TcCommand tc_command_export = {
    .name = "export",
    .arguments = N_("STUDY.h5 -o DIR"),
    .summary = N_("Write a study’s images, masks, motion and numbers for other tools"),
    .example = "tricine export study.h5 -o results --motion 1:12",
    .run = run,
};
