#include "io/tc-bart.h"

#include "base/tc-error.h"
#include "io/tc-kspace.h"
#include "io/tc-text.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

typedef struct {
  gint64 sizes[TC_BART_DIMENSIONS];
  gboolean images;
} Header;

static gboolean has_suffix(const char *path, const char *suffix) {
  gsize length = strlen(path), wanted = strlen(suffix);
  return length >= wanted && g_ascii_strcasecmp(path + length - wanted, suffix) == 0;
}

char *tc_bart_path(const char *path, const char *suffix) {
  if (has_suffix(path, suffix))
    return g_strdup(path);
  if (!has_suffix(path, ".cfl") && !has_suffix(path, ".hdr"))
    return g_strconcat(path, suffix, NULL);
  g_autofree char *stem = g_strndup(path, strlen(path) - strlen(suffix));
  g_autofree char *capitals = g_ascii_strup(suffix, -1);
  return g_strconcat(stem, g_ascii_isupper(path[strlen(path) - 1]) ? capitals : suffix, NULL);
}

gboolean tc_bart_recognise(const char *path) {
  if (has_suffix(path, ".cfl") || has_suffix(path, ".hdr"))
    return TRUE;
  g_autofree char *data_path = tc_bart_path(path, ".cfl");
  return !g_file_test(path, G_FILE_TEST_EXISTS) && g_file_test(data_path, G_FILE_TEST_EXISTS);
}

static gboolean parse_sizes(const char *line, gint64 *sizes, GError **error) {
  g_auto(GStrv) words = g_regex_split_simple("\\s+", line, 0, 0);
  for (int i = 0; i < TC_BART_DIMENSIONS; i++)
    sizes[i] = 1;
  for (int i = 0; words[i]; i++) {
    gint64 size = 0;
    if (!g_ascii_string_to_signed(words[i], 10, 1, G_MAXINT64, &size, NULL))
      return tc_fail(error, TC_ERROR_INVALID, _("The size “%.40s” is not a whole number above 0"),
                     words[i]);
    if (i < TC_BART_DIMENSIONS)
      sizes[i] = size;
    else if (size > 1)
      return tc_fail(error, TC_ERROR_INVALID, _("It gives more than BART’s 16 dimensions"));
  }
  return TRUE;
}

static gboolean read_header(const char *path, Header *header, GError **error) {
  g_auto(GStrv) lines = tc_text_read_lines(path, error);
  if (!lines)
    return FALSE;
  const char *section = "", *sizes = NULL;
  for (char **line = lines; *line; line++) {
    if (**line == '#') {
      section = g_strchug(*line + 1);
      header->images |= g_ascii_strcasecmp(section, TC_BART_IMAGES_SECTION) == 0;
    } else if (**line && !sizes && g_ascii_strcasecmp(section, "Dimensions") == 0) {
      sizes = *line;
    }
  }
  if (!sizes)
    return tc_fail(error, TC_ERROR_INVALID,
                   _("It is not a BART header, which has “# Dimensions” and then the sizes"));
  return parse_sizes(sizes, header->sizes, error);
}

static gboolean check_dimensions(const Header *header, GError **error) {
  const gint64 *sizes = header->sizes;
  if (sizes[TC_BART_READOUT] == 1)
    return tc_fail(error, TC_ERROR_UNSUPPORTED,
                   _("Dimension 0 has size 1, as in non-Cartesian k-space; only Cartesian k-space "
                     "can be reconstructed"));
  if (sizes[TC_BART_PARTITION] > 1)
    return tc_fail(error, TC_ERROR_UNSUPPORTED,
                   _("Dimension 2 makes this 3D k-space, which cannot be reconstructed; the slices "
                     "of a 2D stack belong in dimension 13"));
  for (int i = header->images ? TC_BART_COIL : TC_BART_COIL + 1; i < TC_BART_DIMENSIONS; i++)
    if (sizes[i] > 1 && i != TC_BART_FRAME && i != TC_BART_SLICE)
      return tc_fail(error, TC_ERROR_UNSUPPORTED,
                     _("Dimension %d is in use; a cine has its coils in dimension 3, its frames in "
                       "10 and its slices in 13"),
                     i);
  return TRUE;
}

/* Reads piece `index` of a file that consists of pieces the size of `values`. */
static gboolean read_piece(FILE *file, gsize index, TcArray *values, GError **error) {
  gsize bytes = tc_array_bytes(values);
  if (fseeko(file, (off_t)(index * bytes), SEEK_SET) == 0 && fread(values->data, bytes, 1, file))
    return TRUE;
  return tc_fail(error, TC_ERROR_INVALID, _("The data could not be read to its end"));
}

static gboolean read_frame(TcScan *scan, int slice, int frame, TcArray *kspace, GError **error) {
  return read_piece(scan->reader, slice * scan->geometry.frames + frame, kspace, error);
}

static TcLines *read_lines(TcScan *scan, int slice, GError **error) {
  return tc_kspace_gather(scan, slice, read_frame, error);
}

static TcArray *read_images(TcScan *scan, int slice, GError **error) {
  const TcGeometry *geometry = &scan->geometry;
  g_autoptr(TcArray) images = tc_array_new(TC_C32, geometry->frames, geometry->ny, geometry->nx);
  return read_piece(scan->reader, slice, images, error) ? g_steal_pointer(&images) : NULL;
}

static void close_data(gpointer file) {
  fclose(file);
}

static gboolean open_data(TcScan *scan, const char *path, GError **error) {
  const TcGeometry *geometry = &scan->geometry;
  long long expected = (long long)sizeof(float complex) * geometry->nx * geometry->ny *
                       geometry->slices * geometry->frames * MAX(scan->coils, 1);
  GStatBuf status;
  if (g_stat(path, &status) != 0)
    return tc_fail_from_errno(error);
  if (status.st_size != expected)
    return tc_fail(error, TC_ERROR_INVALID,
                   status.st_size < expected
                       ? _("The file is truncated: it has %lld bytes where its header needs %lld")
                       : _("The file has %lld bytes where its header needs only %lld"),
                   (long long)status.st_size, expected);
  scan->reader = g_fopen(path, "rbe");
  if (!scan->reader)
    return tc_fail_from_errno(error);
  scan->free_reader = close_data;
  return TRUE;
}

/* Says which file of the pair is at fault, unless it is the one that the user named. */
static TcScan *fail_in(const char *file, const char *path, GError **error) {
  if (!g_str_equal(file, path))
    tc_prefix_name(error, file);
  return NULL;
}

TcScan *tc_bart_open(const char *path, GError **error) {
  g_autofree char *header_path = tc_bart_path(path, ".hdr");
  g_autofree char *data_path = tc_bart_path(path, ".cfl");
  Header header = {0};
  if (!read_header(header_path, &header, error))
    return fail_in(header_path, path, error);
  if (!check_dimensions(&header, error))
    return NULL;
  const gint64 *sizes = header.sizes;
  g_autoptr(TcScan) scan =
      tc_scan_new("BART", sizes[TC_BART_READOUT], sizes[TC_BART_PHASE], sizes[TC_BART_SLICE],
                  sizes[TC_BART_FRAME], header.images ? 0 : sizes[TC_BART_COIL], error);
  if (!scan)
    return NULL;
  if (!open_data(scan, data_path, error))
    return fail_in(data_path, path, error);
  if (header.images)
    scan->read_images = read_images;
  else
    scan->read_lines = read_lines;
  g_ptr_array_add(scan->files, g_steal_pointer(&header_path));
  g_ptr_array_add(scan->files, g_steal_pointer(&data_path));
  return g_steal_pointer(&scan);
}
