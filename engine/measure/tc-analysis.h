/* Everything that Tricine measures on one heart. It keeps nothing of the TcHeart, and does not
 * change, so any thread may make or read one. */
#pragma once

#include "measure/tc-function.h"

typedef struct {
  TcMeasurements measurements;
  TcVolumes *volumes;
} TcAnalysis;

TcAnalysis *tc_analysis_new(const TcHeart *heart);
void tc_analysis_free(TcAnalysis *analysis);

/* The text of measurements.json: frames and slices from 1, null where unknown, no identity. */
char *tc_analysis_to_json(const TcAnalysis *analysis);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcAnalysis, tc_analysis_free)
