#include "cli/tc-cli.h"
#include "learn/tc-adoption.h"

#include <glib/gi18n.h>

static gboolean adopt(const char *path, GError **error) {
  g_autoptr(TcModel) model = tc_model_open(path, error);
  return model && tc_adoption_adopt(model, error);
}

static gboolean run(GOptionContext *context, GStrv *arguments, GError **error) {
  gboolean back = FALSE;
  const GOptionEntry entries[] = {
      {"back", 0, 0, G_OPTION_ARG_NONE, &back, N_("Go back to the model that was in use before"),
       NULL},
      G_OPTION_ENTRY_NULL,
  };
  if (!tc_cli_parse(context, entries, arguments, 0, 1, error))
    return FALSE;
  const char *path = (*arguments)[0];
  if (path && back)
    return tc_cli_misuse(error, _("--back takes no model"));
  if ((path && !adopt(path, error)) || (back && !tc_adoption_go_back(error)))
    return FALSE;
  g_autoptr(TcModel) model = tc_adoption_open_model(NULL, error);
  if (!model)
    return FALSE;
  g_print(tc_adoption_can_go_back() ? _("The adopted model “%s” is in use.\n")
                                    : _("The built-in model “%s” is in use.\n"),
          tc_model_get_name(model));
  return TRUE;
}

const TcCommand tc_command_adopt = {
    .name = "adopt",
    .arguments = N_("[MODEL.h5]"),
    .summary = N_("Make a model the default, go back, or say which is in use"),
    .example = "tricine adopt site.h5",
    .run = run,
};
