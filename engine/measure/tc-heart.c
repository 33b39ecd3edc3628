#include "measure/tc-heart.h"

#include <math.h>

TcHeart tc_heart_of_labels(const TcGeometry *geometry, TcArray *const *labels) {
  return (TcHeart){
      .geometry = *geometry,
      .patient = {.height_cm = NAN, .weight_kg = NAN, .heart_rate_bpm = NAN},
      .phases = {-1, -1},
      .landmarks = {NAN, NAN, TC_BASE_UNKNOWN},
      .labels = labels,
  };
}

const guint8 *tc_heart_mask(const TcHeart *heart, int slice, int frame) {
  return tc_array_at(heart->labels[slice], frame);
}

TcPoint tc_pixel_size(const TcGeometry *geometry) {
  const double *spacing = geometry->spacing_mm;
  return isnan(spacing[0] * spacing[1]) ? (TcPoint){1, 1} : (TcPoint){spacing[0], spacing[1]};
}
