/* Wall thickness, thickening and peak strain in each AHA segment. */
#pragma once

#include "measure/tc-strain.h"

typedef enum {
  TC_REGIONAL_ED_THICKNESS,
  TC_REGIONAL_ES_THICKNESS,
  TC_REGIONAL_THICKENING_MM,
  TC_REGIONAL_THICKENING,
  TC_REGIONAL_CIRCUMFERENTIAL,
  TC_REGIONAL_RADIAL,
  TC_N_REGIONALS,
} TcRegionalKind;

typedef struct {
  double values[TC_N_REGIONALS][TC_N_SEGMENTS]; /* NAN where unknown */
} TcRegional;

TcRegional tc_measure_regional(const TcHeart *heart, const TcAnatomy *anatomy,
                               const TcStrain *strain, int es_frame);

/* As those of tc-quantity.h. */
const char *tc_regional_key(TcRegionalKind kind);
const char *tc_regional_name(TcRegionalKind kind);
const char *tc_regional_unit(TcRegionalKind kind);
