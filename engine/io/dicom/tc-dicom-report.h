/* The volumes, ejection fractions and mass as a structured report after template TID 1500. */
#pragma once

#include "io/dicom/tc-dicom-seg.h"

gboolean tc_dicom_write_report(TcDicomWriter *writer,
                               const TcImageReference segmentations[TC_DICOM_N_PHASES],
                               GError **error);
