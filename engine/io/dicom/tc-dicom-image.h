/* What the header says about one picture: a classic MR file, or a frame of an enhanced one. */
#pragma once

#include "io/dicom/tc-dataset.h"
#include "io/dicom/tc-plane.h"

#define TC_DICOM_MR_CLASS "1.2.840.10008.5.1.4.1.1.4"

/* Describes the images that Tricine had to give nominal axes. */
#define TC_DICOM_UNORIENTED "Tricine cine, orientation unknown"

/* Text is borrowed and never NULL. Measures are NAN where unknown, and counters 0. */
typedef struct {
  const char *path;
  int frame;         /* within a multi-frame file, from 1; else 0 */
  const char *study; /* equal for the same study of the same patient */
  const char *class_uid, *instance_uid, *series_uid, *frame_of_reference_uid;
  const char *description;
  const char *technique; /* equal for the same kind of sequence and of image */
  gboolean derived;
  TcPlane plane;
  double thickness_mm;
  double trigger_ms, beat_ms;
  int stated_frames, stated_images; /* of its slice, and of its whole acquisition */
  int series_number, acquisition_number, instance_number, temporal_index;
  double slope, intercept;
} TcDicomImage;

/* Appends the file's magnitude MR pictures to `images`, with their text in `strings`. A sound file
 * of any other kind adds none. */
gboolean tc_dicom_images_read(const char *path, GPtrArray *images, GStringChunk *strings,
                              GError **error);
