/* HDF5 with GError. Any thread may call: the library takes one global lock. Links to other files
 * and filter plug-ins are never followed. `name` is a path below `parent`, such as "slices/1". */
#pragma once

#include "base/tc-array.h"

#include <hdf5.h>

/* Any handle, negative if invalid: g_auto(TcH5) space = H5Dget_space(dataset); */
typedef hid_t TcH5;

void tc_h5_close(TcH5 handle);

/* One more reference to a valid handle, to be closed in its turn. */
TcH5 tc_h5_share(TcH5 handle);

G_DEFINE_AUTO_CLEANUP_FREE_FUNC(TcH5, tc_h5_close, H5I_INVALID_HID)

/* Read-only. Each also stops HDF5 from printing its errors on the calling thread. */
TcH5 tc_h5_open(const char *path, GError **error);
TcH5 tc_h5_open_bytes(GBytes *bytes, GError **error);

/* An empty file in memory, and at any time later its content. */
TcH5 tc_h5_create_in_memory(void);
GBytes *tc_h5_get_bytes(TcH5 file);

/* An existing file. It does not survive a crash while it is open. */
TcH5 tc_h5_open_for_writing(const char *path, GError **error);

gboolean tc_h5_exists(TcH5 parent, const char *name);
TcH5 tc_h5_open_group(TcH5 parent, const char *name, GError **error);
TcH5 tc_h5_open_dataset(TcH5 parent, const char *name, GError **error);

/* Makes the groups above it too, as does each function below that writes a dataset. */
TcH5 tc_h5_create_group(TcH5 parent, const char *name, GError **error);

/* A dataset's rank, with its sizes in `dims`; or -1. */
int tc_h5_get_shape(TcH5 dataset, hsize_t dims[H5S_MAX_RANK]);

/* Whether the dataset holds h5py's complex numbers, the compound {r, i}. */
gboolean tc_h5_is_complex(TcH5 parent, const char *name);

/* Converts to `type`. The rank must be `rank`, and each size that of `dims`, where a negative entry
 * or NULL allows any. More than `most` elements are refused before anything is allocated. */
TcArray *tc_h5_read_array(TcH5 parent, const char *name, TcType type, int rank, const int *dims,
                          gsize most, GError **error);

/* Compression pays for masks, and hardly for floats. */
gboolean tc_h5_write_array(TcH5 parent, const char *name, const TcArray *array, gboolean compress,
                           GError **error);

/* Datasets of plain bytes, and of one string. Text is read as valid UTF-8. */
GBytes *tc_h5_read_bytes(TcH5 parent, const char *name, gsize most, GError **error);
gboolean tc_h5_write_bytes(TcH5 parent, const char *name, GBytes *bytes, GError **error);
char *tc_h5_read_text(TcH5 parent, const char *name, GError **error);
gboolean tc_h5_write_text(TcH5 parent, const char *name, const char *text, GError **error);

/* Attributes. A missing one, or one of another kind, reads as NULL, NAN or FALSE. Setting replaces;
 * NULL text removes. */
char *tc_h5_get_text(TcH5 object, const char *name);
double tc_h5_get_number(TcH5 object, const char *name);
gboolean tc_h5_get_numbers(TcH5 object, const char *name, double *values, int count);
gboolean tc_h5_set_text(TcH5 object, const char *name, const char *text, GError **error);
gboolean tc_h5_set_integer(TcH5 object, const char *name, gint64 value, GError **error);
gboolean tc_h5_set_number(TcH5 object, const char *name, double value, GError **error);
gboolean tc_h5_set_numbers(TcH5 object, const char *name, const double *values, int count,
                           GError **error);

/* `fallback` unless the attribute is a whole number from `least` to `most`. */
gint64 tc_h5_get_integer(TcH5 object, const char *name, gint64 least, gint64 most, gint64 fallback);
