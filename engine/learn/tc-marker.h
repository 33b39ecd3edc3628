/* Scores one iteration's results for a scan, slice by slice, keeping none of their images. */
#pragma once

#include "base/tc-result.h"
#include "io/tc-scan.h"
#include "learn/tc-scorecard.h"

typedef struct TcMarker TcMarker;

/* `scan` outlives it. Its labels at ED and ES, if it has both, are the truth. */
TcMarker *tc_marker_new(const TcScan *scan);

/* `reference` is the slice's fully sampled original, F32 [frame][y][x], or NULL. */
void tc_marker_add(TcMarker *marker, int slice, const TcResult *result, const TcArray *reference);

/* The PSNR of the images that the slice's cascade started from, or NAN. */
void tc_marker_add_start(TcMarker *marker, double psnr_db);

/* Once every slice is added. */
TcScorecard tc_marker_finish(const TcMarker *marker);

void tc_marker_free(TcMarker *marker);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcMarker, tc_marker_free)
