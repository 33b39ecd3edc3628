#include "measure/tc-analysis.h"

TcAnalysis *tc_analysis_new(const TcHeart *heart) {
  TcAnalysis *analysis = g_new0(TcAnalysis, 1);
  analysis->volumes = tc_volumes_new(&heart->geometry, heart->labels);
  analysis->measurements = tc_measure_function(heart, analysis->volumes);
  return analysis;
}

void tc_analysis_free(TcAnalysis *analysis) {
  tc_volumes_free(analysis->volumes);
  g_free(analysis);
}
