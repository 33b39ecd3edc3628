/* Approved ED and ES masks with their images, as a data set that names nobody. Any thread. */
#pragma once

#include <gio/gio.h>

typedef enum {
  TC_LAYOUT_ACDC,
  TC_LAYOUT_NNUNET,
} TcLayout;

/* Writes those of the study files `paths` that are approved to `folder`, which must be new or
 * empty, and adds the paths of the others to `left_out` (borrowed strings; may be NULL). Fails, and
 * writes nothing, if none is approved or one cannot be read. */
gboolean tc_dataset_write(const char *const *paths, const char *folder, TcLayout layout,
                          GPtrArray *left_out, GError **error);
