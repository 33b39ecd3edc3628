#include "io/dicom/tc-dicom-catalogue.h"

#include "base/tc-error.h"
#include "base/tc-note.h"
#include "io/dicom/tc-dicom-files.h"

#include <glib/gi18n.h>

static char *find_english_fault(const TcCatalogue *catalogue, const char *path) {
  G_GNUC_UNUSED g_auto(TcEnglish) english = tc_english_begin();
  g_autoptr(GPtrArray) images = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GError) fault = NULL;
  return g_strdup(tc_dicom_images_read(path, images, catalogue->strings, &fault) ? ""
                                                                                 : fault->message);
}

static void read_headers(TcCatalogue *catalogue) {
  const GPtrArray *paths = catalogue->paths;
  for (guint i = 0; i < paths->len; i++) {
    g_autoptr(GError) fault = NULL;
    if (tc_dicom_images_read(paths->pdata[i], catalogue->images, catalogue->strings, &fault) ||
        catalogue->unreadable++ > 0)
      continue;
    catalogue->first_unreadable = g_filename_display_name(paths->pdata[i]);
    catalogue->first_fault =
        g_strdup_printf("“%s”: %s", catalogue->first_unreadable, fault->message);
    catalogue->english_fault = find_english_fault(catalogue, paths->pdata[i]);
  }
}

static gboolean moves(const TcStack *stack) {
  return stack->typical->frames > 1;
}

/* A study has dozens of still localisers and maps, which would bury its cines in a list. */
static void drop_stills(TcCatalogue *catalogue) {
  gboolean any_moves = FALSE;
  for (guint i = 0; i < catalogue->stacks->len; i++)
    any_moves |= moves(catalogue->stacks->pdata[i]);
  for (guint i = catalogue->stacks->len; any_moves && i-- > 0;)
    if (!moves(catalogue->stacks->pdata[i]) && catalogue->stacks->pdata[i] != catalogue->given)
      g_ptr_array_remove_index(catalogue->stacks, i);
}

static int lowest_series_number(const TcStack *stack) {
  int lowest = G_MAXINT;
  for (guint slice = 0; slice < stack->cines->len; slice++)
    lowest = MIN(lowest, tc_stack_cine(stack, slice)->first->series_number);
  return lowest;
}

/* "7" for the stack that starts with series 7, "7.2" for a second such, and "2:7" in the second of
 * several studies. */
static void name_stacks(TcCatalogue *catalogue) {
  GPtrArray *stacks = catalogue->stacks;
  gboolean one_study = tc_stack_same_study(stacks->pdata[0], stacks->pdata[stacks->len - 1]);
  g_autoptr(GHashTable) uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  int study = 1;
  for (guint i = 0; i < stacks->len; i++) {
    study += i > 0 && !tc_stack_same_study(stacks->pdata[i - 1], stacks->pdata[i]);
    int number = lowest_series_number(stacks->pdata[i]);
    char *stem =
        one_study ? g_strdup_printf("%d", number) : g_strdup_printf("%d:%d", study, number);
    int use = GPOINTER_TO_INT(g_hash_table_lookup(uses, stem)) + 1;
    g_ptr_array_add(catalogue->names,
                    use > 1 ? g_strdup_printf("%s.%d", stem, use) : g_strdup(stem));
    g_hash_table_insert(uses, stem, GINT_TO_POINTER(use));
  }
}

/* Copies of a file count once, so the file is known by its UID rather than its path. */
static gboolean holds_instance(const TcStack *stack, const TcDicomImage *wanted) {
  for (guint slice = 0; slice < stack->cines->len; slice++) {
    const GPtrArray *images = tc_stack_cine(stack, slice)->images;
    for (guint frame = 0; frame < images->len; frame++) {
      const TcDicomImage *image = images->pdata[frame];
      if (g_str_equal(image->instance_uid, wanted->instance_uid) &&
          g_str_equal(image->series_uid, wanted->series_uid) &&
          g_str_equal(image->study, wanted->study))
        return TRUE;
    }
  }
  return FALSE;
}

static const TcStack *better(const TcStack *best, const TcStack *other) {
  return best == NULL || tc_stack_compare(other, best) > 0 ? other : best;
}

static gboolean fail_as_empty(const TcCatalogue *catalogue, GError **error) {
  if (catalogue->unreadable > 0)
    return tc_fail(error, TC_ERROR_INVALID, _("No DICOM image could be read. %s"),
                   catalogue->first_fault);
  return tc_fail(error, TC_ERROR_UNSUPPORTED, _("The DICOM input holds no magnitude MR image"));
}

/* `wanted` may be NULL. */
static TcCatalogue *read_folder(const char *folder, int depth, const TcDicomImage *wanted,
                                GError **error) {
  g_autoptr(GPtrArray) paths = tc_dicom_find_files(folder, depth, TC_DICOM_MAX_FILES + 1);
  if (paths->len > TC_DICOM_MAX_FILES) {
    g_set_error(error, TC_ERROR, TC_ERROR_TOO_LARGE,
                _("The folder holds more than %d DICOM files; open one study’s folder"),
                TC_DICOM_MAX_FILES);
    return NULL;
  }

  g_autoptr(TcCatalogue) catalogue = g_new0(TcCatalogue, 1);
  catalogue->strings = g_string_chunk_new(1 << 16);
  catalogue->images = g_ptr_array_new_with_free_func(g_free);
  catalogue->names = g_ptr_array_new_with_free_func(g_free);
  catalogue->paths = g_steal_pointer(&paths);
  read_headers(catalogue);
  catalogue->cines = tc_cines_from_images(catalogue->images);
  catalogue->stacks = tc_stacks_from_cines(catalogue->cines);
  if (catalogue->stacks->len == 0) {
    fail_as_empty(catalogue, error);
    return NULL;
  }

  for (guint i = 0; wanted != NULL && i < catalogue->stacks->len; i++)
    if (holds_instance(catalogue->stacks->pdata[i], wanted))
      catalogue->given = better(catalogue->given, catalogue->stacks->pdata[i]);
  drop_stills(catalogue);
  name_stacks(catalogue);
  return g_steal_pointer(&catalogue);
}

static TcCatalogue *read_around_file(const char *path, GError **error) {
  g_autofree char *absolute = g_canonicalize_filename(path, NULL);
  g_autofree char *folder = g_path_get_dirname(absolute), *name = g_path_get_basename(absolute);
  if (g_ascii_strcasecmp(name, "DICOMDIR") == 0)
    return read_folder(folder, TC_DICOM_ANY_DEPTH, NULL, error);

  g_autoptr(GStringChunk) strings = g_string_chunk_new(1024);
  g_autoptr(GPtrArray) images = g_ptr_array_new_with_free_func(g_free);
  if (!tc_dicom_images_read(path, images, strings, error)) {
    g_prefix_error(error, _("The DICOM file cannot be read: "));
    return NULL;
  }
  if (images->len == 0) {
    g_set_error(error, TC_ERROR, TC_ERROR_UNSUPPORTED,
                _("The DICOM file is not a magnitude MR image"));
    return NULL;
  }

  g_autoptr(TcCatalogue) near = read_folder(folder, 0, images->pdata[0], error);
  if (near == NULL || near->cines->len > 1)
    return g_steal_pointer(&near);
  /* With a folder for each slice, the rest of the stack is next door. */
  g_autofree char *parent = g_path_get_dirname(folder);
  g_autoptr(TcCatalogue) wide = read_folder(parent, 1, images->pdata[0], NULL);
  return wide != NULL && wide->given != NULL && wide->given->cines->len > 1
             ? g_steal_pointer(&wide)
             : g_steal_pointer(&near);
}

TcCatalogue *tc_catalogue_read(const char *path, GError **error) {
  return g_file_test(path, G_FILE_TEST_IS_DIR) ? read_folder(path, TC_DICOM_ANY_DEPTH, NULL, error)
                                               : read_around_file(path, error);
}

void tc_catalogue_free(TcCatalogue *catalogue) {
  g_ptr_array_unref(catalogue->names);
  g_ptr_array_unref(catalogue->stacks);
  g_ptr_array_unref(catalogue->cines);
  g_ptr_array_unref(catalogue->images);
  g_ptr_array_unref(catalogue->paths);
  g_string_chunk_free(catalogue->strings);
  g_free(catalogue->first_fault);
  g_free(catalogue->first_unreadable);
  g_free(catalogue->english_fault);
  g_free(catalogue);
}

gboolean tc_stack_same_study(const TcStack *a, const TcStack *b) {
  return g_str_equal(a->typical->first->study, b->typical->first->study);
}

const TcStack *tc_catalogue_propose(const TcCatalogue *catalogue, const TcStack *stack) {
  if (catalogue->given != NULL && tc_stack_same_study(catalogue->given, stack))
    return catalogue->given;
  const TcStack *best = NULL;
  for (guint i = 0; i < catalogue->stacks->len; i++)
    if (tc_stack_same_study(catalogue->stacks->pdata[i], stack))
      best = better(best, catalogue->stacks->pdata[i]);
  return best;
}

static gboolean answers_to(const TcStack *stack, const char *series) {
  g_autofree char *wanted = g_utf8_casefold(series, -1);
  for (guint slice = 0; slice < stack->cines->len; slice++) {
    const TcDicomImage *image = tc_stack_cine(stack, slice)->first;
    g_autofree char *number = g_strdup_printf("%d", image->series_number);
    g_autofree char *description = g_utf8_casefold(image->description, -1);
    if (g_strv_contains((const char *[]){number, description, image->series_uid, NULL}, wanted))
      return TRUE;
  }
  return FALSE;
}

const TcStack *tc_catalogue_choose(const TcCatalogue *catalogue, const char *series,
                                   GError **error) {
  guint index;
  if (series == NULL && catalogue->given != NULL)
    return catalogue->given;
  g_autofree char *wanted = series != NULL ? g_strstrip(g_utf8_make_valid(series, -1)) : NULL;
  if (wanted != NULL &&
      g_ptr_array_find_with_equal_func(catalogue->names, wanted, g_str_equal, &index))
    return catalogue->stacks->pdata[index];

  const TcStack *best = NULL;
  for (guint i = 0; i < catalogue->stacks->len; i++) {
    const TcStack *stack = catalogue->stacks->pdata[i];
    if (wanted != NULL && !answers_to(stack, wanted))
      continue;
    if (best != NULL && !tc_stack_same_study(best, stack)) {
      g_set_error(error, TC_ERROR, TC_ERROR_INVALID,
                  _("The folder holds more than one study; open the folder of one, or give "
                    "--series a name that “tricine info” lists"));
      return NULL;
    }
    best = better(best, stack);
  }
  if (best == NULL)
    g_set_error(error, TC_ERROR, TC_ERROR_INVALID,
                _("There is no series “%s”; “tricine info” lists those that there are"), wanted);
  return best;
}
