/* What an export must know of the DICOM images that it refers to, and its form as
 * TcScan.dicom_source. That JSON is kept in study files, so every version of it stays readable. */
#pragma once

#include "io/dicom/tc-dicom-stack.h"

typedef struct {
  const char *class_uid, *series_uid, *instance_uid;
  int frame; /* within a multi-frame file, from 1; else 0 */
} TcImageReference;

typedef struct {
  double origin_mm[3];
  gboolean resampled;       /* the images have a grid of their own */
  TcImageReference *images; /* for each frame */
} TcSourceSlice;

typedef struct {
  GStringChunk *strings;              /* holds all the text */
  GHashTable *attributes;             /* of the patient, study and frame of reference, by keyword */
  double spacing_mm[2], thickness_mm; /* NAN where unknown */
  int count;
  TcSourceSlice *slices;
} TcDicomSource;

/* The keywords that `attributes` may have; ends with NULL. */
extern const char *const tc_dicom_source_keywords[];

/* `header` is that of one of the stack's images. */
char *tc_dicom_source_describe(const TcStack *stack, TcItem *header);

/* The slices of `geometry`, with no attributes and blank references. */
TcDicomSource *tc_dicom_source_new(const TcGeometry *geometry);

TcDicomSource *tc_dicom_source_parse(const char *json, const TcGeometry *geometry, GError **error);

/* Copies `value`; NULL is ignored. `keyword` is static. */
void tc_dicom_source_set(TcDicomSource *source, const char *keyword, const char *value);

void tc_dicom_source_free(TcDicomSource *source);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcDicomSource, tc_dicom_source_free)
