#include "cli/tc-sampling-options.h"

#include "cli/tc-cli.h"

#include <glib/gi18n.h>

void tc_sampling_options_add(TcSamplingOptions *options, GOptionContext *context) {
  options->acceleration = TC_UNDERSAMPLING_DEFAULT.acceleration;
  options->seed = TC_UNDERSAMPLING_DEFAULT.seed;
  const GOptionEntry entries[] = {
      {"acceleration", 0, 0, G_OPTION_ARG_INT, &options->acceleration,
       N_("Keep one line in N; 8 by default"), "N"},
      {"pattern", 0, 0, G_OPTION_ARG_STRING, &options->pattern,
       N_("Which lines to keep; random by default"), "random|lattice"},
      {"seed", 0, 0, G_OPTION_ARG_INT64, &options->seed,
       N_("The seed of the pattern and the simulated phase; 1 by default"), "N"},
      G_OPTION_ENTRY_NULL,
  };
  g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
}

gboolean tc_sampling_options_get(const TcSamplingOptions *options, TcUndersampling *undersampling,
                                 GError **error) {
  const char *pattern = options->pattern ? options->pattern : "random";
  gboolean lattice = g_ascii_strcasecmp(pattern, "lattice") == 0;
  if (!lattice && g_ascii_strcasecmp(pattern, "random") != 0)
    return tc_cli_misuse(error, _("--pattern takes random or lattice, and not “%s”"), pattern);
  if (options->acceleration < 1 || options->acceleration > TC_MAX_ACCELERATION)
    return tc_cli_misuse(error, _("--acceleration takes a number from 1 to %d"),
                         TC_MAX_ACCELERATION);
  if (options->seed < 0 || options->seed > G_MAXUINT32)
    return tc_cli_misuse(error, _("--seed takes a number from 0 to %u"), G_MAXUINT32);
  *undersampling = (TcUndersampling){
      options->acceleration, lattice ? TC_PATTERN_LATTICE : TC_PATTERN_RANDOM, options->seed};
  return TRUE;
}

void tc_sampling_options_clear(TcSamplingOptions *options) {
  g_free(options->pattern);
}
