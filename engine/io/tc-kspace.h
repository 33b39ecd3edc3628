/* Finds the acquired lines in k-space that is stored whole, with zeros for what was skipped. */
#pragma once

#include "io/tc-scan.h"

/* Fills `kspace`, C32 [coil][ky][kx], with one centred frame. */
typedef gboolean (*TcReadFrame)(TcScan *scan, int slice, int frame, TcArray *kspace,
                                GError **error);

/* A line counts as acquired if any coil has a sample other than zero on it. Refuses a pattern that
 * varies along kx. Holds one whole frame at a time. */
TcLines *tc_kspace_gather(TcScan *scan, int slice, TcReadFrame read_frame, GError **error);
