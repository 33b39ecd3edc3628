/* Finds where the RV meets the LV wall. */
#pragma once

#include "measure/tc-anatomy.h"

/* Sets the anatomy's insertion points, unless a person has, and its turn. Its walls, levels and
 * base are already known. With no RV beside the wall, what is unknown stays so. */
void tc_insertion_complete(TcAnatomy *anatomy, const TcHeart *heart, int ed_frame);
