#include "measure/tc-function.h"

#include <math.h>

/* With fewer frames the steps are too long to catch a peak. */
#define LEAST_FRAMES_FOR_RATES 10

/* The largest change in voxels, in the direction of `sign`, between neighbouring frames on the way
 * from `first` to `last`. The step from the final frame back to frame 0 is left out: its duration
 * is unknown, as a prospectively gated cine stops before the beat ends. */
static double steepest_step(const TcVolumes *volumes, TcLabel label, int first, int last,
                            int sign) {
  double steepest = NAN;
  if (first < 0 || last < 0 || volumes->frames < LEAST_FRAMES_FOR_RATES)
    return steepest;
  for (int frame = first; frame != last; frame = (frame + 1) % volumes->frames)
    if (frame + 1 < volumes->frames)
      steepest = fmax(steepest, sign * (tc_volumes_voxels(volumes, frame + 1, label) -
                                        tc_volumes_voxels(volumes, frame, label)));
  return steepest;
}

/* NAN for a structure that is nowhere to be seen, whose size is unknown rather than zero. */
static double voxels_if_found(const TcVolumes *volumes, int frame, TcLabel label) {
  double voxels = tc_volumes_voxels(volumes, frame, label);
  return voxels > 0 ? voxels : NAN;
}

/* Fills `values` at the LV's places; moved along the table, it serves for the RV. Gives the stroke
 * volume in voxels. */
static double measure_ventricle(const TcHeart *heart, const TcVolumes *volumes, TcPhases phases,
                                TcLabel label, double bsa_m2, double *values) {
  double full = voxels_if_found(volumes, phases.ed, label);
  double empty = voxels_if_found(volumes, phases.es, label);
  values[TC_LV_EDV] = full * volumes->voxel_ml;
  values[TC_LV_ESV] = empty * volumes->voxel_ml;
  values[TC_LV_SV] = (full - empty) * volumes->voxel_ml;
  values[TC_LV_EF] = 100 * (full - empty) / full;
  values[TC_LV_CO] = values[TC_LV_SV] * heart->patient.heart_rate_bpm / 1000;
  values[TC_LV_EDV_INDEX] = values[TC_LV_EDV] / bsa_m2;
  values[TC_LV_ESV_INDEX] = values[TC_LV_ESV] / bsa_m2;
  values[TC_LV_SV_INDEX] = values[TC_LV_SV] / bsa_m2;
  values[TC_LV_CO_INDEX] = values[TC_LV_CO] / bsa_m2;

  double edv_s = 1000 / (heart->geometry.frame_ms * full);
  values[TC_LV_EJECTION_PER_EDV] = edv_s * steepest_step(volumes, label, phases.ed, phases.es, -1);
  values[TC_LV_FILLING_PER_EDV] = edv_s * steepest_step(volumes, label, phases.es, phases.ed, 1);
  values[TC_LV_EJECTION_RATE] = values[TC_LV_EJECTION_PER_EDV] * values[TC_LV_EDV];
  values[TC_LV_FILLING_RATE] = values[TC_LV_FILLING_PER_EDV] * values[TC_LV_EDV];
  return full - empty;
}

TcMeasurements tc_measure_function(const TcHeart *heart, const TcVolumes *volumes) {
  TcMeasurements measurements = tc_measurements_unknown();
  TcPhases phases = measurements.phases = tc_volumes_find_phases(volumes, heart->phases);
  double *values = measurements.values;

  values[TC_HEIGHT] = heart->patient.height_cm;
  values[TC_WEIGHT] = heart->patient.weight_kg;
  values[TC_HEART_RATE] = heart->patient.heart_rate_bpm;
  double bsa_m2 = values[TC_BSA] = sqrt(values[TC_HEIGHT] * values[TC_WEIGHT] / 3600);

  double left = measure_ventricle(heart, volumes, phases, TC_LABEL_LV, bsa_m2, values);
  double right = measure_ventricle(heart, volumes, phases, TC_LABEL_RV, bsa_m2, values + TC_RV_EDV);
  if (left > 0 || right > 0)
    values[TC_SV_DIFFERENCE] = 100 * (right - left) / fmax(left, right);

  double muscle = voxels_if_found(volumes, phases.ed, TC_LABEL_MYOCARDIUM);
  values[TC_LV_MASS] = muscle * volumes->voxel_ml * TC_MYOCARDIUM_G_PER_ML;
  values[TC_LV_MASS_INDEX] = values[TC_LV_MASS] / bsa_m2;
  values[TC_MASS_DIFFERENCE] =
      100 * (tc_volumes_voxels(volumes, phases.es, TC_LABEL_MYOCARDIUM) / muscle - 1);
  return measurements;
}
