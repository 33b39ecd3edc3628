/* What the journal, the draft and the staging folder share. */
#pragma once

#include <glib.h>

/* Sets `error` from errno, naming `path`, and is FALSE. */
gboolean tc_fail_to_write(const char *path, GError **error);

/* Makes the creation or renaming of `path` survive a power cut. */
void tc_sync_folder_of(const char *path);

/* Gives the open file the permissions of the file at `path`, if there is one. */
void tc_copy_permissions(const char *path, int descriptor);

/* Absolute and with links followed, so that every name of a study leads to the same journal.
 * HDF5 also fails to open a link whose target is being replaced. */
char *tc_resolve_path(const char *path);

/* With all that is in it; links are not followed. */
void tc_remove_folder(const char *path);
