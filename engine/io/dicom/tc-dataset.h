/* DCMTK's data sets, for C. Attributes go by their keywords in the standard, such as "PatientName",
 * and are never looked for in nested items. One thread at a time may use a data set. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef struct TcDataset TcDataset;

/* The top level of a data set, or an item of a sequence; it belongs to its data set. The getters
 * take NULL for an empty item. */
typedef struct TcItem TcItem;

/* Stops before the pixels. */
TcDataset *tc_dataset_read_header(const char *path, GError **error);
TcDataset *tc_dataset_read(const char *path, GError **error);
TcDataset *tc_dataset_new(void);
void tc_dataset_free(TcDataset *dataset);

TcItem *tc_dataset_top(TcDataset *dataset);

/* A whole file, in explicit little endian. */
GBytes *tc_dataset_encode(TcDataset *dataset, GError **error);

/* The pixels of all frames in the machine's byte order, decompressed; borrowed. Not for JPEG 2000.
 */
const void *tc_dataset_pixels(TcDataset *dataset, gsize *size, GError **error);

gboolean tc_dataset_is_jpeg2000(TcDataset *dataset);

/* The pieces of compressed pixel data, as GBytes that borrow from `dataset`. */
GPtrArray *tc_dataset_fragments(TcDataset *dataset);

/* All values, joined by backslashes, as trimmed UTF-8; NULL if absent or empty. */
char *tc_item_text(TcItem *item, const char *keyword);

/* Value `index`, or NAN. */
double tc_item_number(TcItem *item, const char *keyword, int index);

/* The item of that sequence that follows `previous`, or its first; NULL at the end. */
TcItem *tc_item_child(TcItem *item, const char *keyword, TcItem *previous);

/* Sets an attribute of any plain type from its text form. NULL makes it present but empty. */
void tc_item_set(TcItem *item, const char *keyword, const char *value);
void tc_item_set_pixels(TcItem *item, const void *pixels, gsize size, int bits_allocated);

/* Adds an item to that sequence. */
TcItem *tc_item_append(TcItem *item, const char *keyword);

/* A new UID under 2.25. */
char *tc_uid_new(void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcDataset, tc_dataset_free)

G_END_DECLS
