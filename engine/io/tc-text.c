#include "io/tc-text.h"

#include "base/tc-error.h"

#include <errno.h>
#include <gio/gio.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <math.h>

#define MAX_BYTES 65536
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static gboolean read_text(const char *path, char **text, GError **error) {
  GStatBuf status;
  gsize length = 0;
  if (g_stat(path, &status) != 0)
    return tc_fail_from_errno(error);
  if (!S_ISREG(status.st_mode) || status.st_size > MAX_BYTES)
    return tc_fail(error, TC_ERROR_TOO_LARGE, _("It is not a text file of at most 64 KiB"));
  if (!g_file_get_contents(path, text, &length, error))
    return FALSE;
  if (strlen(*text) != length)
    return tc_fail(error, TC_ERROR_INVALID, _("It is not plain text; save it as UTF-8"));
  return TRUE;
}

GStrv tc_text_read_lines(const char *path, GError **error) {
  g_autofree char *bytes = NULL;
  if (!read_text(path, &bytes, error))
    return NULL;
  g_autofree char *text = g_utf8_make_valid(bytes, -1);
  gsize start = g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
  /* Compatibility forms turn no-break spaces and full-width digits into plain ones. */
  g_autofree char *plain = g_utf8_normalize(text + start, -1, G_NORMALIZE_NFKC);
  GStrv lines = g_strsplit_set(plain, "\r\n", -1);
  for (char **line = lines; *line; line++)
    g_strstrip(*line);
  return lines;
}

double tc_text_to_number(const char *text) {
  if (!text)
    return NAN;
  char *end = NULL;
  double number = g_ascii_strtod(text, &end);
  return end != text && *end == '\0' && isfinite(number) ? number : NAN;
}

gboolean tc_fail_from_errno(GError **error) {
  int number = errno;
  g_set_error_literal(error, G_IO_ERROR, g_io_error_from_errno(number), g_strerror(number));
  return FALSE;
}

void tc_prefix_path(GError **error, const char *path) {
  g_autofree char *name = g_filename_display_name(path);
  g_prefix_error(error, "%s: ", name);
}

void tc_prefix_name(GError **error, const char *path) {
  g_autofree char *name = g_path_get_basename(path);
  tc_prefix_path(error, name);
}

int tc_text_padding(const char *text, int columns) {
  for (; *text; text = g_utf8_next_char(text))
    columns -= g_unichar_iswide(g_utf8_get_char(text)) ? 2 : 1;
  return MAX(columns, 1);
}
