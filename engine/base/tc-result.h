/* What one iteration of the cascade gives for one slice, on the input's grid and scale. */
#pragma once

#include "base/tc-motion.h"

typedef struct {
  TcArray *images;     /* [frame][y][x]: C32, or F32 where the input was magnitude images */
  TcArray *labels;     /* U8 [frame][y][x], each a TcLabel */
  TcArray *confidence; /* U8 [frame][y][x]: the probability of that label, 255 being 1 */
  TcMotion motion;
} TcResult;

/* Reference-counted; filled in by its maker, and not changed once shared. */
TcResult *tc_result_new(void);
TcResult *tc_result_ref(const TcResult *result);
void tc_result_unref(TcResult *result);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcResult, tc_result_unref)
