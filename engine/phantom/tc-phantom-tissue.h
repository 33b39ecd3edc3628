/* What the phantom's chest looks like at ED. */
#pragma once

#include "phantom/tc-phantom-shape.h"

/* F32 [ny][nx] of about 0 to 1, with its first point at `origin` and the others `step_mm` apart.
 * Edges are as soft as pixels of `pixel_mm` leave them. */
TcArray *tc_phantom_paint(const TcPhantomShape *shape, int nx, int ny, TcPoint origin,
                          float step_mm, float pixel_mm);
