/* An analysis as charts, which the window and the report share. They borrow from it. */
#pragma once

#include "draw/tc-bullseye.h"
#include "draw/tc-plot.h"
#include "measure/tc-analysis.h"

/* By frame, with ED and ES marked. With no spacing the volumes are relative to the LV's at ED. */
TcPlot tc_volume_plot(const TcAnalysis *analysis);
TcPlot tc_strain_plot(const TcAnalysis *analysis);

/* Each kind has one fixed scale, so that a colour means the same in every study. */
TcBullseye tc_regional_bullseye(const TcAnalysis *analysis, TcRegionalKind kind);
TcColourScale tc_regional_scale(TcRegionalKind kind);
