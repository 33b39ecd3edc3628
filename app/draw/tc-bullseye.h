/* The 16 AHA segments as a bull's-eye: base outermost, anterior on top, septum on the left. */
#pragma once

#include "draw/tc-colour.h"
#include "measure/tc-segments.h"

/* Everything is borrowed. */
typedef struct {
  const char *title;    /* above the disc */
  const char *unit;     /* under the colour bar */
  const double *values; /* TC_N_SEGMENTS of them, NAN where unknown */
  TcColourScale scale;
  int decimals;
  int selected; /* the segment to outline, or -1 */
} TcBullseye;

/* An area some four font sizes taller than it is wide fits best. */
void tc_draw_bullseye(cairo_t *cr, const TcInk *ink, cairo_rectangle_t area,
                      const TcBullseye *bullseye);

/* The segment under that point of a bull's-eye drawn with the same arguments, or -1. */
int tc_bullseye_segment_at(const TcInk *ink, cairo_rectangle_t area, double x, double y);
