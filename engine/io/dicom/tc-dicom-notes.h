/* Tells the user what was chosen and what is amiss in a stack. */
#pragma once

#include "io/dicom/tc-dicom-catalogue.h"
#include "io/tc-scan.h"

/* Refuses a stack whose slices differ in their number of frames. */
gboolean tc_dicom_check_frames(const TcCatalogue *catalogue, const TcStack *stack, GError **error);

void tc_dicom_add_notes(const TcCatalogue *catalogue, const TcStack *stack, gboolean spacing_given,
                        TcScan *scan);
