#include "cli/tc-model-output.h"

#include "base/tc-error.h"
#include "io/tc-output.h"
#include "network/tc-model.h"
#include "study/tc-files.h"

#include <glib/gi18n.h>

gboolean tc_model_output_check(const char *path, const char *parent_path, GError **error) {
  g_autofree char *name = g_filename_display_name(path), *resolved = tc_resolve_path(path);
  g_autofree char *parent = parent_path ? tc_resolve_path(parent_path) : NULL;
  if (g_strcmp0(resolved, parent) == 0)
    return tc_fail(error, TC_ERROR_INVALID, _("The output would overwrite the input"));
  g_autoptr(TcModel) replaced =
      g_file_test(path, G_FILE_TEST_IS_REGULAR) ? tc_model_open(path, NULL) : NULL;
  if (!replaced && g_file_test(path, G_FILE_TEST_EXISTS))
    return tc_fail(error, TC_ERROR_INVALID, _("“%s” exists and is no model, so it is not replaced"),
                   name);
  g_autoptr(TcOutput) trial = tc_output_new(path, error);
  return trial != NULL;
}
