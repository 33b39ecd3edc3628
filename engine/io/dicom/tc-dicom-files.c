#include "io/dicom/tc-dicom-files.h"

#include <glib/gstdio.h>
#include <string.h>

#define PREAMBLE_SIZE 128

typedef struct {
  GPtrArray *paths;
  GHashTable *visited; /* "device:inode" */
  guint most;
} Search;

/* Old archives leave out the preamble. Such a file starts with the tag of the group length, the
 * character set or the image type. */
static gboolean starts_with_data_set(const guint8 *start) {
  return start[0] == 8 && start[1] == 0 && (start[2] == 0 || start[2] == 5 || start[2] == 8) &&
         start[3] == 0 && (start[4] != 0) && (start[5] == 0 || g_ascii_isupper(start[5])) &&
         start[7] == 0;
}

gboolean tc_dicom_is_file(const char *path) {
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
    return FALSE;
  FILE *file = g_fopen(path, "rb");
  if (file == NULL)
    return FALSE;
  guint8 start[PREAMBLE_SIZE + 4];
  gboolean whole = fread(start, sizeof start, 1, file) == 1;
  fclose(file);
  return whole && (memcmp(start + PREAMBLE_SIZE, "DICM", 4) == 0 || starts_with_data_set(start));
}

static gboolean is_first_visit(Search *search, const GStatBuf *status) {
  return g_hash_table_add(search->visited,
                          g_strdup_printf("%" G_GUINT64_FORMAT ":%" G_GUINT64_FORMAT,
                                          (guint64)status->st_dev, (guint64)status->st_ino));
}

static void visit(Search *search, const char *path, int depth) {
  GStatBuf status;
  if (g_stat(path, &status) != 0 || !is_first_visit(search, &status))
    return;
  if (!S_ISDIR(status.st_mode)) {
    if (tc_dicom_is_file(path))
      g_ptr_array_add(search->paths, g_strdup(path));
    return;
  }

  g_autoptr(GDir) folder = depth >= 0 ? g_dir_open(path, 0, NULL) : NULL;
  const char *name;
  while (folder != NULL && search->paths->len < search->most && (name = g_dir_read_name(folder))) {
    g_autofree char *child = g_build_filename(path, name, NULL);
    visit(search, child, depth - 1);
  }
}

/* A link up the tree is a loop too, and would lead to the studies next door. */
static void exclude_ancestors(Search *search, const char *folder) {
  g_autoptr(GString) path = g_string_new(folder);
  GStatBuf start, status;
  if (g_stat(folder, &start) != 0)
    return;
  while (g_stat(g_string_append(path, "/..")->str, &status) == 0 &&
         (status.st_ino != start.st_ino || status.st_dev != start.st_dev) &&
         is_first_visit(search, &status))
    continue;
}

static int compare_paths(gconstpointer a, gconstpointer b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

GPtrArray *tc_dicom_find_files(const char *folder, int depth, guint most) {
  g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  Search search = {g_ptr_array_new_with_free_func(g_free), visited, most};
  exclude_ancestors(&search, folder);
  visit(&search, folder, depth);
  g_ptr_array_sort(search.paths, compare_paths);
  return search.paths;
}
