/* Finds DICOM files by their first bytes, whatever they are called. */
#pragma once

#include <glib.h>

#define TC_DICOM_MAX_FILES 100000
#define TC_DICOM_ANY_DEPTH 64

gboolean tc_dicom_is_file(const char *path);

/* The sorted paths of the DICOM files in `folder` and `depth` levels of folders below it. It stops
 * at `most` files. Links are followed, but not to a folder above, and nothing is visited twice. */
GPtrArray *tc_dicom_find_files(const char *folder, int depth, guint most);
