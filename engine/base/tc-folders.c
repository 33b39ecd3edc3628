#include "base/tc-folders.h"

#include <glib.h>

char *tc_find_data_folder(const char *built, const char *installed) {
  g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname(program ? program : "/");
  g_autofree char *marker = g_build_filename(folder, "..", "build.ninja", NULL);
  return g_file_test(marker, G_FILE_TEST_EXISTS) ? g_build_filename(folder, "..", built, NULL)
                                                 : g_strdup(installed);
}
