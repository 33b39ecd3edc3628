/* Cartesian sampling patterns. Each holds a centre of a 24th of the lines, and at least 4. */
#pragma once

#include "base/tc-array.h"

typedef enum {
  TC_PATTERN_RANDOM,  /* rows / acceleration lines in all, drawn densest near the centre */
  TC_PATTERN_LATTICE, /* every acceleration-th line, moved on each frame, besides the centre */
} TcPattern;

/* U8 [frame][ky]. */
TcArray *tc_sampling_mask(int frames, int rows, int acceleration, TcPattern pattern, GRand *random);
