#include "learn/tc-adoption.h"

#include "base/tc-error.h"
#include "io/tc-text.h"
#include "study/tc-files.h"

#include <glib/gi18n.h>

#define HISTORY "adopted.ini"
#define GROUP "adopted"
#define FORMAT_VERSION 1

static char *path_of(const char *name) {
  return g_build_filename(g_get_user_data_dir(), "tricine", "models", name, NULL);
}

static GStrv parse_history(const char *path, GError **error) {
  g_autoptr(GKeyFile) file = g_key_file_new();
  if (!g_key_file_load_from_file(file, path, G_KEY_FILE_NONE, error))
    return NULL;
  if (g_key_file_get_integer(file, GROUP, "format_version", NULL) <= FORMAT_VERSION)
    return g_key_file_get_string_list(file, GROUP, "models", NULL, error);
  g_set_error(error, TC_ERROR, TC_ERROR_UNSUPPORTED, _("It needs a newer version of Tricine"));
  return NULL;
}

/* The file names of the adopted models, the latest first. */
static GStrv read_history(GError **error) {
  g_autofree char *path = path_of(HISTORY);
  if (!g_file_test(path, G_FILE_TEST_EXISTS))
    return g_new0(char *, 1);
  GStrv names = parse_history(path, error);
  if (!names)
    tc_prefix_path(error, path);
  return names;
}

static gboolean write_history(GStrv names, GError **error) {
  g_autoptr(GKeyFile) file = g_key_file_new();
  g_key_file_set_integer(file, GROUP, "format_version", FORMAT_VERSION);
  g_key_file_set_string_list(file, GROUP, "models", (const char *const *)names,
                             g_strv_length(names));
  g_autofree char *path = path_of(HISTORY);
  return g_key_file_save_to_file(file, path, error);
}

TcModel *tc_adoption_open_model(const char *path, GError **error) {
  if (path)
    return tc_model_open(path, error);
  g_auto(GStrv) names = read_history(error);
  if (!names)
    return NULL;
  g_autofree char *adopted = names[0] ? path_of(names[0]) : NULL;
  TcModel *model = tc_model_open(adopted, error);
  if (!model && adopted)
    g_prefix_error(error, _("The adopted model cannot be read (“tricine adopt --back” helps): "));
  return model;
}

static gboolean store(const char *name, GBytes *bytes, GError **error) {
  g_autofree char *folder = path_of(NULL), *path = path_of(name);
  if (g_mkdir_with_parents(folder, 0700) != 0)
    return tc_fail_to_write(folder, error);
  return g_file_set_contents_full(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes),
                                  G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                  0666, error);
}

gboolean tc_adoption_adopt(const TcModel *model, GError **error) {
  GBytes *bytes = tc_model_get_bytes(model);
  g_autofree char *checksum = g_compute_checksum_for_bytes(G_CHECKSUM_MD5, bytes);
  g_autofree char *name = g_strconcat(checksum, ".h5", NULL);
  g_auto(GStrv) earlier = read_history(error);
  if (!earlier || !store(name, bytes, error))
    return FALSE;
  if (g_strcmp0(earlier[0], name) == 0)
    return TRUE;
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_add(builder, name);
  g_strv_builder_addv(builder, (const char **)earlier);
  g_auto(GStrv) names = g_strv_builder_end(builder);
  return write_history(names, error);
}

gboolean tc_adoption_can_go_back(void) {
  g_auto(GStrv) names = read_history(NULL);
  return names && names[0];
}

gboolean tc_adoption_go_back(GError **error) {
  g_auto(GStrv) names = read_history(error);
  if (names && !names[0])
    return tc_fail(error, TC_ERROR_FAILED,
                   _("The built-in model is in use, and there is no earlier one"));
  return names && write_history(names + 1, error);
}
