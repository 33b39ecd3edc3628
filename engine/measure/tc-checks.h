/* Signs that a measurement may be wrong, each with the place to look. They never change a mask. */
#pragma once

#include "measure/tc-quantity.h"
#include "measure/tc-strain.h"

typedef enum {
  TC_CHECK_NO_HEART,
  TC_CHECK_UNFAMILIAR,
  TC_CHECK_PARTIAL_STACK,
  TC_CHECK_PHASES,
  TC_CHECK_GAP,
  TC_CHECK_SHIFT,
  TC_CHECK_BROKEN_RING,
  TC_CHECK_ISLAND,
  TC_CHECK_JUMP,
  TC_CHECK_FOLD,
  TC_CHECK_LOW_CONFIDENCE,
  TC_CHECK_MASS,
  TC_CHECK_STROKE_VOLUME,
  TC_N_CHECKS,
} TcCheck;

typedef struct {
  TcCheck check;
  int slice, frame; /* -1 where it concerns them all */
} TcWarning;

/* Of TcWarning, in the order of TcCheck, and at most one for each check and slice. It is empty
 * until every slice has labels. */
GArray *tc_run_checks(const TcHeart *heart, const TcVolumes *volumes,
                      const TcMeasurements *measurements, const TcAnatomy *anatomy,
                      const TcStrain *strain);

const char *tc_check_key(TcCheck check);     /* "broken_ring"; never changes */
const char *tc_check_message(TcCheck check); /* a translated sentence */

/* The message, after the slice and frame if there are any. */
char *tc_warning_describe(const TcWarning *warning);
