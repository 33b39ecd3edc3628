/* A set of files that appear in a folder together or not at all. They are written to a hidden
 * folder inside it, and then moved up. */
#pragma once

#include <glib.h>

typedef struct TcStaging TcStaging;

/* Makes `folder` if need be. */
TcStaging *tc_staging_new(const char *folder, GError **error);

/* Where to write a file of that name, after making the subfolders in it. */
char *tc_staging_path(TcStaging *staging, const char *format, ...) G_GNUC_PRINTF(2, 3);

gboolean tc_staging_write_text(TcStaging *staging, const char *name, const char *text,
                               GError **error);

/* Unless `replace`, it refuses to move anything if one of the names is taken. */
gboolean tc_staging_commit(TcStaging *staging, gboolean replace, GError **error);

/* Removes what was not committed, and a folder that was made for nothing. */
void tc_staging_free(TcStaging *staging);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcStaging, tc_staging_free)
