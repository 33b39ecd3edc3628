/* ISMRMRD (MRD) raw data in HDF5: Cartesian 2D cines. The reader's parts are tc-mrd-file (HDF5),
 * tc-mrd-header (the XML), tc-mrd-series (which readouts make a cine), tc-mrd-layout (where each
 * belongs in k-space) and tc-mrd-geometry. */
#pragma once

#include "io/tc-mrd-file.h"
#include "io/tc-scan.h"

/* Takes over `file`. `series` may be NULL. */
TcScan *tc_mrd_open(TcMrdFile *file, const char *series, GError **error);
