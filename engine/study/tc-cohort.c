#include "study/tc-cohort.h"

#include "io/tc-bart.h"

typedef enum {
  DETAIL_STEM,
  DETAIL_FOLDER,
  DETAIL_NUMBER,
} Detail;

typedef struct {
  TcCohortMember member;
  char *path; /* absolute, and the same for both files of a BART pair */
  Detail detail;
} Entry;

static void entry_free(gpointer data) {
  Entry *entry = data;
  g_free(entry->member.input);
  g_free(entry->member.study_name);
  g_free(entry->path);
  g_free(entry);
}

static char *stem_of(const char *path) {
  static const char *const suffixes[] = {".gz", ".nii", ".cfl", ".mat", ".mrd", ".h5", ".dcm"};
  char *stem = g_path_get_basename(path);
  for (gsize i = 0; i < G_N_ELEMENTS(suffixes); i++) {
    gssize rest = (gssize)strlen(stem) - (gssize)strlen(suffixes[i]);
    if (rest > 0 && g_ascii_strcasecmp(stem + rest, suffixes[i]) == 0)
      stem[rest] = '\0';
  }
  return stem;
}

static char *name_study(const Entry *entry, guint index) {
  g_autofree char *stem = stem_of(entry->path);
  g_autofree char *parent = g_path_get_dirname(entry->path);
  const char *folder = strrchr(parent, G_DIR_SEPARATOR) + 1;
  if (entry->detail == DETAIL_STEM)
    return g_strdup_printf("%s.h5", stem);
  if (entry->detail == DETAIL_FOLDER)
    return g_strdup_printf("%s_%s.h5", folder, stem);
  return g_strdup_printf("%s_%s_%u.h5", folder, stem, index + 1);
}

/* Names every study, and gives more detail next time to those that clash. */
static gboolean try_names(GPtrArray *entries) {
  g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < entries->len; i++) {
    Entry *entry = entries->pdata[i];
    g_free(entry->member.study_name);
    char *name = entry->member.study_name = name_study(entry, i);
    g_hash_table_insert(counts, name, GUINT_TO_POINTER(1 + g_hash_table_contains(counts, name)));
  }
  for (guint i = 0; i < entries->len; i++) {
    Entry *entry = entries->pdata[i];
    if (GPOINTER_TO_UINT(g_hash_table_lookup(counts, entry->member.study_name)) > 1)
      entry->detail = MIN(entry->detail + 1, DETAIL_NUMBER);
  }
  return g_hash_table_size(counts) == entries->len;
}

static int compare_paths(gconstpointer a, gconstpointer b) {
  return strcmp((*(Entry *const *)a)->path, (*(Entry *const *)b)->path);
}

GPtrArray *tc_cohort_new(const char *const *inputs) {
  GPtrArray *entries = g_ptr_array_new_with_free_func(entry_free);
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  for (; *inputs; inputs++) {
    g_autofree char *file =
        g_str_has_suffix(*inputs, ".hdr") ? tc_bart_path(*inputs, ".cfl") : g_strdup(*inputs);
    g_autofree char *path = g_canonicalize_filename(file, NULL);
    if (g_hash_table_contains(seen, path))
      continue;
    g_hash_table_add(seen, path);
    Entry entry = {{g_strdup(*inputs), NULL}, g_steal_pointer(&path), DETAIL_STEM};
    g_ptr_array_add(entries, g_memdup2(&entry, sizeof entry));
  }
  g_ptr_array_sort(entries, compare_paths);
  /* It ends, since numbered names never clash with each other. */
  while (!try_names(entries))
    continue;
  return entries;
}
