/* What follows from the LV being a cavity inside a ring of muscle. Masks are [y][x]. */
#pragma once

#include "base/tc-array.h"
#include "base/tc-geometry.h"

/* Takes `label` out of `mask`, U8 [y][x], where `covered` is not 0, by the rule in tc-stroke.h. */
void tc_ring_erase(TcArray *mask, const guint8 *covered, TcLabel label);

/* Where `mask`, U8 [y][x], has a cavity, takes out the pieces of muscle that do not touch it. */
void tc_ring_drop_strays(TcArray *mask);

/* Whether a U8 [slice][y][x] stack numbers its structures otherwise: what lies open is called the
 * LV, and what is enclosed is not. */
gboolean tc_ring_has_swapped_labels(const TcArray *stack);
