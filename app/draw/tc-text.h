/* Plain text, never read as markup. */
#pragma once

#include "draw/tc-colour.h"

typedef struct {
  double size;
  TcColour colour;
  gboolean bold;
  /* Which point of the text is placed: 0 its left or top, 0.5 its middle, 1 its right or bottom. */
  double align_x, align_y;
  double width; /* wraps at this, unless it is 0 */
  int lines;    /* with a width, the text ends in an ellipsis after so many; 0 for no limit */
} TcTextStyle;

/* Both give the rectangle that the text takes. */
cairo_rectangle_t tc_draw_text(cairo_t *cr, const TcTextStyle *style, double x, double y,
                               const char *text);
cairo_rectangle_t tc_measure_text(cairo_t *cr, const TcTextStyle *style, const char *text);

/* A number as "%g" gives it in the user's locale, with a true minus sign. */
cairo_rectangle_t tc_draw_number(cairo_t *cr, const TcTextStyle *style, double x, double y,
                                 double value);
