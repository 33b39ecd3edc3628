/* The key to a colour scale. */
#pragma once

#include "draw/tc-colour.h"

/* A level bar along the top of `area`, with its end values and `title` ("mm", say) below. It needs
 * a height of twice the font size. */
void tc_draw_colour_bar(cairo_t *cr, const TcInk *ink, cairo_rectangle_t area,
                        const TcColourScale *scale, const char *title);
