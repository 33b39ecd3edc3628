#include "io/tc-cmrxrecon.h"

#include "base/tc-error.h"
#include "io/tc-kspace.h"
#include "io/tc-mat-file.h"
#include "io/tc-text.h"

#include <glib/gi18n.h>

/* In order of preference. The axes are kx, ky, coil, slice and frame, less the coil for "single".
 * The name has to tell, since MATLAB drops trailing axes of size 1. */
static const char *const kspace_names[] = {
    "kspace_full",
    "kspace",
    "kus",
    "kspace_sub04",
    "kspace_sub08",
    "kspace_sub10",
    "kspace_single_full",
    "kspace_single_sub04",
    "kspace_single_sub08",
    "kspace_single_sub10",
    NULL,
};

typedef struct {
  TcMatVariable *kspace;
  int frame_rank; /* how many axes come before the slice's */
  TcArray *mask;  /* F32 [frame, or 1][ky][kx], or NULL */
} Reader;

static void reader_free(Reader *reader) {
  g_clear_pointer(&reader->kspace, tc_mat_variable_free);
  g_clear_pointer(&reader->mask, tc_array_unref);
  g_free(reader);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reader, reader_free)

static gboolean read_frame(TcScan *scan, int slice, int frame, TcArray *kspace, GError **error) {
  Reader *reader = scan->reader;
  if (!tc_mat_variable_read(reader->kspace, reader->frame_rank,
                            frame * scan->geometry.slices + slice, kspace, error))
    return FALSE;
  for (int coil = 0; reader->mask && coil < scan->coils; coil++) {
    const float *mask = tc_array_at(reader->mask, frame % reader->mask->dims[0]);
    float complex *samples = tc_array_at(kspace, coil);
    for (gsize i = 0; i < kspace->count / scan->coils; i++)
      samples[i] = mask[i] != 0 ? samples[i] : 0;
  }
  return TRUE;
}

static TcLines *read_lines(TcScan *scan, int slice, GError **error) {
  return tc_kspace_gather(scan, slice, read_frame, error);
}

static char *replace(const char *text, const char *pattern, const char *replacement) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
  return g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
}

/* The mask is in the file itself, or in cine_sax_mask.mat beside cine_sax.mat, or in
 * cine_sax_mask_X.mat for cine_sax_kus_X.mat, beside it or in the tree of masks. */
static char *find_mask_file(const char *path, const char *mask_name) {
  g_autofree char *whole = g_canonicalize_filename(path, NULL);
  g_autofree char *beside = replace(whole, "(?:_kus(_[^/]*))?(\\.mat)$", "_mask\\1\\2");
  g_autofree char *in_tree = replace(beside, "/UnderSample_(Task[^/]*)/", "/Mask_\\1/");
  const char *const candidates[] = {path, beside, in_tree}, *const names[] = {mask_name, NULL};
  for (gsize i = 0; i < G_N_ELEMENTS(candidates); i++) {
    if (!g_file_test(candidates[i], G_FILE_TEST_IS_REGULAR))
      continue;
    g_autoptr(GPtrArray) found = tc_mat_file_find(candidates[i], names, NULL);
    if (!found || found->len > 0)
      return g_strdup(candidates[i]);
  }
  return NULL;
}

static gboolean read_mask(Reader *reader, const TcGeometry *geometry, const char *path,
                          const char *name, GError **error) {
  g_autoptr(TcMatVariable) mask = tc_mat_variable_open(path, name, error);
  if (!mask)
    return FALSE;
  const gint64 *sizes = mask->sizes;
  if (mask->is_complex || sizes[0] != geometry->nx || sizes[1] != geometry->ny ||
      (sizes[2] != 1 && sizes[2] != geometry->frames) || sizes[3] != 1 || sizes[4] != 1)
    return tc_fail(error, TC_ERROR_INVALID, _("The mask does not have the size of the k-space"));
  reader->mask = tc_array_new(TC_F32, sizes[2], geometry->ny, geometry->nx);
  return tc_mat_variable_read(mask, 3, 0, reader->mask, error);
}

/* Without a mask, what was acquired is what is not zero. */
static gboolean attach_mask(Reader *reader, TcScan *scan, const char *path, const char *variable,
                            GError **error) {
  const char *factor = strstr(variable, "_sub");
  if (!factor && !g_str_equal(variable, "kus"))
    return TRUE;
  g_autofree char *name = g_strconcat("mask", factor ? factor + strlen("_sub") : "", NULL);
  g_autofree char *mask_path = find_mask_file(path, name);
  if (!mask_path)
    return TRUE;
  if (!read_mask(reader, &scan->geometry, mask_path, name, error)) {
    tc_prefix_name(error, mask_path);
    return FALSE;
  }
  tc_scan_note(scan, N_("The sampling mask is the variable “%s”."), name);
  g_ptr_array_add(scan->files, g_steal_pointer(&mask_path));
  return TRUE;
}

static gboolean open_kspace(Reader *reader, const char *path, const char *name, GError **error) {
  g_autofree char *file_name = g_path_get_basename(path);
  if (g_regex_match_simple("cine_(lax|lvot)", file_name, G_REGEX_RAW | G_REGEX_CASELESS, 0))
    return tc_fail(error, TC_ERROR_UNSUPPORTED,
                   _("Its name says that it holds long-axis views, which are not a stack and give "
                     "no volumes; open the short-axis file, cine_sax"));
  reader->kspace = tc_mat_variable_open(path, name, error);
  if (!reader->kspace)
    return FALSE;
  reader->frame_rank = strstr(name, "_single") ? 2 : 3;
  if (!reader->kspace->is_complex || (reader->frame_rank == 2 && reader->kspace->sizes[4] != 1))
    return tc_fail(error, TC_ERROR_INVALID,
                   _("The variable “%s” is not complex, or has too many axes"), name);
  return TRUE;
}

TcScan *tc_cmrxrecon_open(const char *path, const char *series, GError **error) {
  g_autoptr(GPtrArray) names = tc_mat_file_find(path, kspace_names, error);
  if (!names)
    return NULL;
  if (names->len == 0) {
    g_set_error(error, TC_ERROR, TC_ERROR_UNSUPPORTED,
                _("It holds no k-space: neither MRD readouts nor a CMRxRecon variable such as "
                  "kspace_full, kspace_sub08 or kus"));
    return NULL;
  }
  guint chosen = 0;
  g_autoptr(Reader) reader = g_new0(Reader, 1);
  if (!tc_scan_find_series(names, series, &chosen, error) ||
      !open_kspace(reader, path, names->pdata[chosen], error))
    return NULL;
  const gint64 *sizes = reader->kspace->sizes, *outer = sizes + reader->frame_rank;
  gint64 coils = reader->frame_rank == 3 ? sizes[2] : 1;
  g_autoptr(TcScan) scan =
      tc_scan_new("MAT", sizes[0], sizes[1], outer[0], outer[1], coils > 0 ? coils : -1, error);
  if (!scan)
    return NULL;
  tc_scan_set_series(scan, names, chosen);
  if (!attach_mask(reader, scan, path, names->pdata[chosen], error))
    return NULL;
  scan->read_lines = read_lines;
  scan->reader = g_steal_pointer(&reader);
  scan->free_reader = (GDestroyNotify)reader_free;
  return g_steal_pointer(&scan);
}
