/* Writes a result as DICOM: MR images, a segmentation for each of ED and ES, and a TID 1500 report.
 * Unlike the other exports, these name the patient, so that an archive files them with the scan. */
#pragma once

#include "io/tc-scan.h"

/* NAN where unknown; such a number is left out of the report. */
typedef struct {
  double edv_ml, esv_ml, stroke_volume_ml, ef_percent;
} TcDicomVentricle;

typedef struct {
  int frame;
  const TcArray *labels; /* U8 [slice][y][x], each a TcLabel */
  gboolean corrected;    /* a person changed them */
} TcDicomPhase;

/* Everything is borrowed. */
typedef struct {
  const TcGeometry *geometry;
  const TcPatient *patient;
  const char *dicom_source; /* as in TcScan, or NULL */
  TcArray *const *images;   /* for each slice, F32 or C32 [frame][y][x] */
  gboolean reconstructed;   /* the input was k-space */
  gboolean simulated;       /* as in TcScan; also set it for the phantom */
  TcDicomPhase ed, es;
  TcDicomVentricle lv, rv;
  double lv_mass_g;
} TcDicomExport;

/* Writes seg-ed.dcm, seg-es.dcm and report.dcm into `folder`, which exists. Unless the images are
 * DICOM already (`dicom_source` and not `reconstructed`), it also writes mr-SLICE-FRAME.dcm.
 * Refuses, before it writes anything, what has no known spacing. A failure leaves none of its
 * files. */
gboolean tc_dicom_export(const TcDicomExport *result, const char *folder, GError **error);
