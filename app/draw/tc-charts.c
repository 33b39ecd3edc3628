#include "draw/tc-charts.h"

#include <glib/gi18n.h>
#include <math.h>

static TcPlot plot_over_beat(const TcAnalysis *analysis, const char *title) {
  TcPhases phases = analysis->measurements.phases;
  return (TcPlot){
      .title = title,
      .x_title = _("Frame"),
      .count = analysis->volumes->frames,
      .first_x = 1,
      .from_zero = TRUE,
      .marks = {{_("ED"), phases.ed}, {_("ES"), phases.es}},
  };
}

TcPlot tc_volume_plot(const TcAnalysis *analysis) {
  gboolean relative = isnan(analysis->volumes->voxel_ml);
  double *const *curves = relative ? analysis->curves_percent : analysis->curves_ml;
  /* xgettext:no-c-format */
  TcPlot plot = plot_over_beat(analysis, relative ? _("Volume (% of LV at ED)") : _("Volume (mL)"));
  plot.series[0] = (TcSeries){tc_label_name(TC_LABEL_LV), curves[TC_LABEL_LV]};
  plot.series[1] = (TcSeries){tc_label_name(TC_LABEL_RV), curves[TC_LABEL_RV]};
  return plot;
}

TcPlot tc_strain_plot(const TcAnalysis *analysis) {
  TcPlot plot = plot_over_beat(analysis, _("Strain (%)"));
  plot.series[2] = (TcSeries){_("Radial"), analysis->strain->global[TC_STRAIN_RADIAL]};
  plot.series[3] =
      (TcSeries){_("Circumferential"), analysis->strain->global[TC_STRAIN_CIRCUMFERENTIAL]};
  return plot;
}

TcColourScale tc_regional_scale(TcRegionalKind kind) {
  static const TcColourScale scales[TC_N_REGIONALS] = {
      [TC_REGIONAL_ED_THICKNESS] = {TC_COLOURS_SEQUENTIAL, 0, 20},
      [TC_REGIONAL_ES_THICKNESS] = {TC_COLOURS_SEQUENTIAL, 0, 20},
      [TC_REGIONAL_THICKENING_MM] = {TC_COLOURS_DIVERGING, -10, 10},
      [TC_REGIONAL_THICKENING] = {TC_COLOURS_DIVERGING, -120, 120},
      [TC_REGIONAL_CIRCUMFERENTIAL] = {TC_COLOURS_DIVERGING, -35, 35},
      [TC_REGIONAL_RADIAL] = {TC_COLOURS_DIVERGING, -70, 70},
  };
  return scales[kind];
}

TcBullseye tc_regional_bullseye(const TcAnalysis *analysis, TcRegionalKind kind) {
  return (TcBullseye){
      .title = tc_regional_name(kind),
      .unit = tc_regional_unit(kind),
      .values = analysis->regional.values[kind],
      .scale = tc_regional_scale(kind),
      .decimals = g_str_equal(tc_regional_unit(kind), "mm"),
      .selected = -1,
  };
}
