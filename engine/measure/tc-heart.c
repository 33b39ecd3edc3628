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
