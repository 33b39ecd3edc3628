/* Tricine's colours, all of which colour-blind readers can tell apart. */
#pragma once

#include "base/tc-geometry.h"

#include <cairo.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cairo_t, cairo_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cairo_surface_t, cairo_surface_destroy)

typedef struct {
  double red, green, blue;
} TcColour;

/* What plots and labels are drawn with. They paint no ground of their own. */
typedef struct {
  TcColour text, muted, rule;
  TcColour series[4]; /* orange, blue, green and purple; the first two match the LV and the RV */
  double font_size;   /* in the units of the Cairo context; lines and margins scale with it */
} TcInk;

typedef enum {
  TC_COLOURS_GREY,
  TC_COLOURS_SEQUENTIAL, /* dark purple through green to yellow: amounts */
  TC_COLOURS_HEAT,       /* black through red to pale yellow: errors */
  TC_COLOURS_DIVERGING,  /* blue through white to red: strain, Jacobian, differences */
  TC_COLOURS_CYCLIC,     /* the same at both ends: phase */
} TcColourMap;

typedef struct {
  TcColourMap map;
  double low, high;
} TcColourScale;

TcInk tc_ink(gboolean dark_ground, double font_size);

/* From 0xRRGGBB. */
TcColour tc_colour(guint32 rgb);

TcColour tc_label_colour(TcLabel label);
const char *tc_label_name(TcLabel label); /* translated */

/* A value past either end, or NAN, gets the colour of an end. */
TcColour tc_colour_of_value(const TcColourScale *scale, double value);

/* Black or white, whichever reads better on `ground`. */
TcColour tc_colour_against(TcColour ground);

void tc_set_colour(cairo_t *cr, TcColour colour, double alpha);
