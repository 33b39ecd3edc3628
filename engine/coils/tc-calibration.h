/* Puts a separate calibration scan to use. Coil maps come from the centre of the time-averaged
 * k-space, where a lattice that stands still leaves gaps. The calibration lines cannot fill them,
 * as their contrast may differ, but they show how to work out a line from its neighbours in all
 * coils (GRAPPA). Any thread may call. */
#pragma once

#include "base/tc-lines.h"

/* Whether there are several coils, and a line near the centre that no frame holds. */
gboolean tc_calibration_is_needed(const TcLines *lines);

/* `lines` with those gaps filled in each frame, as far as the calibration reaches. That has one
 * frame, and the same coils and columns; where it lies along ky does not matter. */
TcLines *tc_calibration_fill(const TcLines *lines, const TcLines *calibration);
