/* The lines that show motion: the deformed grid, the arrows, and the path of the tracked point. */
#pragma once

#include "draw/tc-colour.h"
#include "model/tc-panes.h"

void tc_draw_motion(cairo_t *cr, const TcScene *scene, const TcPane *pane);
