/* Cine k-space in the MAT files of the CMRxRecon challenges. Each variable is a series. */
#pragma once

#include "io/tc-scan.h"

/* `path` is a MAT file or any HDF5 file; `series` may be NULL. */
TcScan *tc_cmrxrecon_open(const char *path, const char *series, GError **error);
