#include "report/tc-report-file.h"

#include "base/tc-error.h"
#include "io/tc-output.h"
#include "study/tc-study.h"

#include <glib/gi18n.h>

gboolean tc_report_write_file(const char *path, const char *suffix, GBytes *content,
                              GError **error) {
  g_autofree char *lower = g_ascii_strdown(path, -1);
  g_autofree char *name = g_filename_display_name(path);
  if (g_file_test(path, G_FILE_TEST_EXISTS) &&
      (!g_str_has_suffix(lower, suffix) || tc_is_study(path)))
    return tc_fail(error, TC_ERROR_INVALID,
                   _("“%s” exists and is no %s file, so it is not replaced"), name, suffix);
  g_autoptr(TcOutput) output = tc_output_new(path, error);
  return output &&
         tc_output_write(output, g_bytes_get_data(content, NULL), g_bytes_get_size(content),
                         error) &&
         tc_output_finish(output, error);
}
