/* Geometric coil compression. In one readout column only a few mixtures of the coils see anything,
 * so each column gets its own, and they are turned to vary smoothly from column to column. */
#pragma once

#include "base/tc-lines.h"

#define TC_MAX_VIRTUAL_COILS 8

/* The same lines from as few virtual coils as keep nearly all the signal. The mixtures are
 * orthonormal, so the noise stays white and the root sum of squares keeps its scale. Where no coil
 * can be spared, as with one, the result shares the samples of `lines`. Any thread may call. */
TcLines *tc_coils_compress(const TcLines *lines);
