/* Everything that Tricine measures on one heart. It keeps nothing of the TcHeart, and does not
 * change, so any thread may make or read one. */
#pragma once

#include "measure/tc-checks.h"
#include "measure/tc-function.h"
#include "measure/tc-normal.h"
#include "measure/tc-regional.h"

typedef struct {
  TcMeasurements measurements;
  /* For the patient's sex. There are none where the slices cover only part of the heart. */
  TcNormal normals[TC_N_QUANTITIES];
  TcVolumes *volumes;
  /* A volume for each frame, and NULL for the background. The second is in per cent of the LV at
   * ED, which needs no spacing. */
  double *curves_ml[TC_N_LABELS], *curves_percent[TC_N_LABELS];
  TcAnatomy *anatomy;
  TcStrain *strain;
  TcRegional regional;
  GArray *warnings; /* of TcWarning */
} TcAnalysis;

/* Takes some tens of milliseconds. tc_measure_function() alone keeps up with a moving brush. */
TcAnalysis *tc_analysis_new(const TcHeart *heart);
void tc_analysis_free(TcAnalysis *analysis);

gboolean tc_analysis_warns(const TcAnalysis *analysis, TcCheck check);

/* The text of measurements.json: frames and slices from 1, null where unknown, no identity. */
char *tc_analysis_to_json(const TcAnalysis *analysis);

/* For the clipboard: a line for each known quantity, with tabs between its name, value, unit and
 * normal range. */
char *tc_analysis_to_text(const TcAnalysis *analysis);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcAnalysis, tc_analysis_free)
