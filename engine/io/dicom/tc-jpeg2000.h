/* JPEG 2000 pixel data, which DCMTK does not decode. */
#pragma once

#include <glib.h>

/* Decodes frame `index` of `fragments` (GBytes) into [ny][nx] `values`, as stored. */
gboolean tc_jpeg2000_decode(const GPtrArray *fragments, int index, int nx, int ny, guint32 *values,
                            GError **error);
