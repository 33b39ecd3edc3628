#include "cli/tc-cli.h"

#include <glib/gi18n.h>

extern const TcCommand tc_command_run, tc_command_batch, tc_command_export, tc_command_info,
    tc_command_simulate, tc_command_phantom, tc_command_render, tc_command_report, tc_command_table,
    tc_command_labels, tc_command_approve, tc_command_dataset, tc_command_learn, tc_command_adopt,
    tc_command_train, tc_command_evaluate, tc_command_devices;

static const TcCommand *const commands[] = {
    &tc_command_run,      &tc_command_batch,    &tc_command_export,
    &tc_command_info,     &tc_command_simulate, &tc_command_phantom,
    &tc_command_render,   &tc_command_report,   &tc_command_table,
    &tc_command_labels,   &tc_command_approve,  &tc_command_dataset,
    &tc_command_learn,    &tc_command_adopt,    &tc_command_train,
    &tc_command_evaluate, &tc_command_devices,  NULL,
};

gboolean tc_cli_parse(GOptionContext *context, const GOptionEntry *entries, GStrv *arguments,
                      guint least, guint most, GError **error) {
  g_auto(GStrv) operands = NULL;
  const GOptionEntry remaining[] = {
      {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &operands, NULL, NULL},
      G_OPTION_ENTRY_NULL,
  };
  if (entries)
    g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
  g_option_context_add_main_entries(context, remaining, GETTEXT_PACKAGE);
  if (!g_option_context_parse_strv(context, arguments, error))
    return FALSE;
  g_strfreev(*arguments);
  *arguments = operands ? g_steal_pointer(&operands) : g_new0(char *, 1);
  guint count = g_strv_length(*arguments);
  if (count < least)
    return tc_cli_misuse(error, _("An argument is missing"));
  if (count > most)
    return tc_cli_misuse(error, _("Unexpected argument “%s”"), (*arguments)[most]);
  return TRUE;
}

const TcCommand *tc_cli_find(const char *name) {
  for (const TcCommand *const *command = commands; *command; command++)
    if (g_str_equal((*command)->name, name))
      return *command;
  return NULL;
}

int tc_cli_run(const TcCommand *command, char **argv) {
  g_autofree char *program = g_strconcat("tricine ", command->name, NULL);
  g_autofree char *example = g_strdup_printf(_("Example:\n  %s\n"), command->example);
  g_set_prgname(program);
  g_autoptr(GOptionContext) context =
      g_option_context_new(command->arguments ? _(command->arguments) : NULL);
  g_option_context_set_summary(context, _(command->summary));
  g_option_context_set_description(context, example);

  g_auto(GStrv) arguments = g_strdupv(argv);
  g_autoptr(GError) error = NULL;
  if (command->run(context, &arguments, &error))
    return 0;
  if (error->domain != G_OPTION_ERROR) {
    g_printerr("%s: %s\n", program, error->message);
    return 1;
  }
  g_printerr(_("%s: %s (see “%s --help”)\n"), program, error->message, program);
  return 2;
}

char *tc_cli_describe(void) {
  GString *text = g_string_new(_("Subcommands, each with its own --help:"));
  for (const TcCommand *const *command = commands; *command; command++)
    g_string_append_printf(text, "\n  %-10s%s", (*command)->name, _((*command)->summary));
  return g_string_free(text, FALSE);
}
