/* Where an MRD series lies in the patient and in the heartbeat. */
#pragma once

#include "io/tc-mrd-layout.h"

/* Sets the scan's spacing, place and timing, and notes what leaves them unknown. */
gboolean tc_mrd_geometry_apply(const TcMrdLayout *layout, TcScan *scan, GError **error);
