#include "io/tc-output.h"

#include "io/tc-text.h"

#include <fcntl.h>
#include <glib/gstdio.h>

struct TcOutput {
  char *path;
  char *partial_path; /* NULL when there is no such file */
  FILE *file;
};

static gboolean fail(const TcOutput *output, GError **error) {
  tc_fail_from_errno(error);
  tc_prefix_path(error, output->path);
  return FALSE;
}

TcOutput *tc_output_new(const char *path, GError **error) {
  g_autoptr(TcOutput) output = g_new0(TcOutput, 1);
  output->path = g_strdup(path);
  g_autofree char *partial_path = g_strconcat(path, ".partial-XXXXXX", NULL);
  int descriptor = g_mkstemp_full(partial_path, O_WRONLY | O_CLOEXEC, 0666);
  if (descriptor < 0) {
    fail(output, error);
    return NULL;
  }
  output->partial_path = g_steal_pointer(&partial_path);
  output->file = fdopen(descriptor, "wb");
  return g_steal_pointer(&output);
}

gboolean tc_output_write(TcOutput *output, const void *data, gsize bytes, GError **error) {
  return fwrite(data, 1, bytes, output->file) == bytes || fail(output, error);
}

gboolean tc_output_finish(TcOutput *output, GError **error) {
  if (fclose(g_steal_pointer(&output->file)) != 0 ||
      g_rename(output->partial_path, output->path) != 0)
    return fail(output, error);
  g_clear_pointer(&output->partial_path, g_free);
  return TRUE;
}

void tc_output_free(TcOutput *output) {
  if (output->file)
    fclose(output->file);
  if (output->partial_path)
    g_unlink(output->partial_path);
  g_free(output->partial_path);
  g_free(output->path);
  g_free(output);
}
