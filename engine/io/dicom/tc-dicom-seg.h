/* The masks of one phase as a binary segmentation. A segment's number is its TcLabel. */
#pragma once

#include "io/dicom/tc-dicom-writer.h"

typedef enum {
  TC_DICOM_ED,
  TC_DICOM_ES,
  TC_DICOM_N_PHASES,
} TcDicomPhaseKind;

static inline const TcDicomPhase *tc_dicom_phase(const TcDicomExport *result,
                                                 TcDicomPhaseKind kind) {
  return kind == TC_DICOM_ED ? &result->ed : &result->es;
}

/* Fills in `written`, which starts as zeros. */
gboolean tc_dicom_write_segmentation(TcDicomWriter *writer, TcDicomPhaseKind kind,
                                     TcImageReference *written, GError **error);
