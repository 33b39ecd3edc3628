#include "cli/tc-cli.h"
#include "edit/tc-dataset.h"

#include <glib/gi18n.h>

static gboolean run(GOptionContext *context, GStrv *arguments, GError **error) {
  g_autofree char *output = NULL, *layout = NULL;
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_("A new or empty folder to write to"),
       N_("DIR")},
      {"layout", 0, 0, G_OPTION_ARG_STRING, &layout, N_("How to arrange it; acdc by default"),
       "acdc|nnunet"},
      G_OPTION_ENTRY_NULL,
  };
  if (!tc_cli_parse(context, entries, arguments, 1, G_MAXUINT, error))
    return FALSE;
  if (!output)
    return tc_cli_misuse(error, _("-o is missing"));
  gboolean nnunet = layout && g_ascii_strcasecmp(layout, "nnunet") == 0;
  if (layout && !nnunet && g_ascii_strcasecmp(layout, "acdc") != 0)
    return tc_cli_misuse(error, _("--layout takes acdc or nnunet, and not “%s”"), layout);
  g_autoptr(GPtrArray) left_out = g_ptr_array_new();
  if (!tc_dataset_write((const char *const *)*arguments, output,
                        nnunet ? TC_LAYOUT_NNUNET : TC_LAYOUT_ACDC, left_out, error))
    return FALSE;
  for (guint i = 0; i < left_out->len; i++) {
    g_autofree char *name = g_filename_display_name(left_out->pdata[i]);
    g_printerr(_("“%s” is not approved, and was left out.\n"), name);
  }
  return TRUE;
}

const TcCommand tc_command_dataset = {
    .name = "dataset",
    .arguments = N_("STUDY.h5… -o DIR"),
    .summary = N_("Write approved images and masks as a data set that names nobody"),
    .example = "tricine dataset studies/*.h5 -o approved --layout acdc",
    .run = run,
};
