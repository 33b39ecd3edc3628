#include "study/tc-files.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <gio/gio.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

gboolean tc_fail_to_write(const char *path, GError **error) {
  int code = errno;
  g_autofree char *name = g_filename_display_name(path);
  g_set_error(error, G_IO_ERROR, g_io_error_from_errno(code), _("“%s” cannot be written: %s"), name,
              g_strerror(code));
  return FALSE;
}

void tc_sync_folder_of(const char *path) {
  g_autofree char *name = g_path_get_dirname(path);
  int folder = open(name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0)
    return;
  fsync(folder);
  close(folder);
}

void tc_copy_permissions(const char *path, int descriptor) {
  struct stat status;
  if (stat(path, &status) == 0)
    fchmod(descriptor, status.st_mode & ACCESSPERMS);
}

char *tc_resolve_path(const char *path) {
  char *resolved = realpath(path, NULL);
  if (resolved)
    return resolved;
  g_autofree char *here = g_get_current_dir();
  return g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(here, path, NULL);
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *place) {
  return remove(path);
}

void tc_remove_folder(const char *path) {
  nftw(path, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}
