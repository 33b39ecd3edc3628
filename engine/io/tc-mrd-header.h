/* What the XML header of an MRD measurement says of one of its encodings, and of the patient. */
#pragma once

#include "io/tc-scan.h"

#define TC_MRD_MAX_READOUT_SAMPLES 4096

typedef struct {
  int encoded;       /* the size of k-space, padded so that its image has the pixels asked for */
  int kept;          /* the pixels in the middle of that image that are not oversampling */
  double spacing_mm; /* or NAN */
} TcMrdAxis;

typedef struct {
  TcMrdAxis x, y;
  int centre_ky;                 /* the counter of the line through the centre of k-space */
  gboolean calibration_embedded; /* calibration lines are of the same sequence as the rest */
  gboolean pilot_tone;           /* which spoils the ends of each readout */
  TcPatient patient;             /* owned */
} TcMrdHeader;

/* `header` starts as {0}. Refuses what is not Cartesian and 2D. */
gboolean tc_mrd_header_parse(const char *xml, int encoding, TcMrdHeader *header, GError **error);

void tc_mrd_header_clear(TcMrdHeader *header);
