/* The plots of the measurements panel. Pointing at one goes to that frame, segment or iteration. */
#pragma once

#include "window/tc-sketch.h"

enum {
  TC_CURVE_VOLUME,
  TC_CURVE_STRAIN,
};

enum {
  TC_CHART_PSNR,
  TC_CHART_SSIM,
  TC_CHART_DICE,
};

/* Their variants are the first enum, TcRegionalKind, and the second enum. */
extern const TcSketchKind tc_curve_chart;
extern const TcSketchKind tc_bullseye_chart;
extern const TcSketchKind tc_score_chart;
