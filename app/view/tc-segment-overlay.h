/* The AHA segments on the wall, and the RV insertion points that set them. */
#pragma once

#include "draw/tc-colour.h"
#include "model/tc-panes.h"

void tc_draw_segments(cairo_t *cr, const TcScene *scene, const TcPane *pane);
