#include "study/tc-staging.h"

#include "base/tc-error.h"
#include "study/tc-files.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

struct TcStaging {
  char *folder, *hidden;
  gboolean made_folder;
};

TcStaging *tc_staging_new(const char *folder, GError **error) {
  g_autoptr(TcStaging) staging = g_new0(TcStaging, 1);
  staging->folder = g_strdup(folder);
  staging->made_folder = !g_file_test(folder, G_FILE_TEST_EXISTS);
  g_autofree char *hidden = g_build_filename(folder, ".tricine-XXXXXX", NULL);
  if (g_mkdir_with_parents(folder, 0777) != 0 || !g_mkdtemp(hidden)) {
    tc_fail_to_write(folder, error);
    return NULL;
  }
  staging->hidden = g_steal_pointer(&hidden);
  return g_steal_pointer(&staging);
}

char *tc_staging_path(TcStaging *staging, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *name = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  char *path = g_build_filename(staging->hidden, name, NULL);
  /* If this fails, so does the writing, which says why. */
  g_autofree char *parent = g_path_get_dirname(path);
  g_mkdir_with_parents(parent, 0777);
  return path;
}

gboolean tc_staging_write_text(TcStaging *staging, const char *name, const char *text,
                               GError **error) {
  g_autofree char *path = tc_staging_path(staging, "%s", name);
  return g_file_set_contents(path, text, -1, error);
}

static gboolean check_name(const char *path, gboolean replace, GError **error) {
  if (!g_file_test(path, replace ? G_FILE_TEST_IS_DIR : G_FILE_TEST_EXISTS))
    return TRUE;
  g_autofree char *name = g_filename_display_name(path);
  return tc_fail(error, TC_ERROR_INVALID,
                 _("“%s” exists and is not from an earlier export, so it is left alone"), name);
}

gboolean tc_staging_commit(TcStaging *staging, gboolean replace, GError **error) {
  g_autoptr(GDir) listing = g_dir_open(staging->hidden, 0, error);
  if (!listing)
    return FALSE;
  g_autoptr(GPtrArray) targets = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(g_free);
  for (const char *name; (name = g_dir_read_name(listing));) {
    g_ptr_array_add(sources, g_build_filename(staging->hidden, name, NULL));
    g_ptr_array_add(targets, g_build_filename(staging->folder, name, NULL));
    if (!check_name(targets->pdata[targets->len - 1], replace, error))
      return FALSE;
  }
  for (guint i = 0; i < sources->len; i++)
    if (g_rename(sources->pdata[i], targets->pdata[i]) != 0)
      return tc_fail_to_write(targets->pdata[i], error);
  return TRUE;
}

void tc_staging_free(TcStaging *staging) {
  if (staging->hidden)
    tc_remove_folder(staging->hidden);
  if (staging->made_folder)
    g_rmdir(staging->folder); /* which leaves it if it holds anything */
  g_free(staging->hidden);
  g_free(staging->folder);
  g_free(staging);
}
