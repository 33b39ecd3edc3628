#include "cli/tc-input-options.h"

#include "cli/tc-cli.h"
#include "io/tc-text.h"

#include <glib/gi18n.h>

/* Wide enough for a mouse and a horse, and narrow enough to catch metres and micrometres. */
#define MIN_SPACING_MM 0.02
#define MAX_SPACING_MM 100.0

void tc_input_options_add(TcInputOptions *input, GOptionContext *context) {
  const GOptionEntry entries[] = {
      {"spacing", 0, 0, G_OPTION_ARG_STRING, &input->spacing,
       N_("Pixel size and distance between slice centres in mm, overruling the input’s"),
       N_("X,Y,Z")},
      {"series", 0, 0, G_OPTION_ARG_STRING, &input->series,
       N_("Which of the cines that “tricine info” lists to use"), N_("SERIES")},
      G_OPTION_ENTRY_NULL,
  };
  g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
}

static gboolean parse_spacing(const char *text, double spacing_mm[3]) {
  g_auto(GStrv) parts = g_strsplit(text, ",", -1);
  if (g_strv_length(parts) != 3)
    return FALSE;
  for (int axis = 0; axis < 3; axis++) {
    spacing_mm[axis] = tc_text_to_number(g_strstrip(parts[axis]));
    if (!(spacing_mm[axis] >= MIN_SPACING_MM && spacing_mm[axis] <= MAX_SPACING_MM))
      return FALSE;
  }
  return TRUE;
}

gboolean tc_input_options_get(TcInputOptions *input, TcScanOptions *options, GError **error) {
  *options = (TcScanOptions){input->series, input->spacing ? input->spacing_mm : NULL};
  if (!input->spacing || parse_spacing(input->spacing, input->spacing_mm))
    return TRUE;
  return tc_cli_misuse(
      error, _("--spacing takes three lengths from %g to %g mm, such as 1.5,1.5,10, and not “%s”"),
      MIN_SPACING_MM, MAX_SPACING_MM, input->spacing);
}

void tc_input_options_clear(TcInputOptions *input) {
  g_free(input->spacing);
  g_free(input->series);
}
