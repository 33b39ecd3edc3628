#include "config.h"

#include "window/tc-settings.h"

#include "base/tc-error.h"
#include "base/tc-folders.h"

#define G_SETTINGS_ENABLE_BACKEND
#include <gio/gsettingsbackend.h>
#include <glib/gi18n.h>

GSettings *tc_settings_open(GError **error) {
  g_autofree char *folder = tc_find_data_folder("resources", TC_SCHEMA_DIR);
  g_autoptr(GSettingsSchemaSource) source =
      g_settings_schema_source_new_from_directory(folder, NULL, TRUE, NULL);
  g_autoptr(GSettingsSchema) schema =
      source ? g_settings_schema_source_lookup(source, TC_APPLICATION_ID, FALSE) : NULL;
  if (!schema) {
    g_set_error(error, TC_ERROR, TC_ERROR_FAILED,
                _("The settings schema is not in “%s”; run glib-compile-schemas there"), folder);
    return NULL;
  }
  g_autofree char *path = g_build_filename(g_get_user_config_dir(), "tricine", "window.ini", NULL);
  g_autoptr(GSettingsBackend) file =
      g_keyfile_settings_backend_new(path, g_settings_schema_get_path(schema), "window");
  return g_settings_new_full(schema, file, NULL);
}
