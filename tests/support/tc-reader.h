#pragma once

#include "network/tc-stack.h"

/* A TcSliceReader that gives the TcLines in `data` for every slice. */
static inline gboolean tc_read_same_lines(gpointer data, int slice G_GNUC_UNUSED, TcLines **lines,
                                          TcArray **images G_GNUC_UNUSED,
                                          GError **error G_GNUC_UNUSED) {
  *lines = tc_lines_share(data);
  return TRUE;
}
