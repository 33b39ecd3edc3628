/* Line plots of evenly spaced values: curves over the beat, scores by iteration, a loss by step. */
#pragma once

#include "draw/tc-colour.h"

#define TC_PLOT_MAX_SERIES 4
#define TC_PLOT_MAX_MARKS 2

typedef struct {
  const char *name;     /* for the legend; may be NULL */
  const double *values; /* `count` of them, with NAN for a gap; NULL leaves the series out */
} TcSeries;

/* A named upright line, such as ED. */
typedef struct {
  const char *name; /* NULL leaves it out */
  int index;
} TcPlotMark;

/* Everything is borrowed, and what is left zero is not drawn. */
typedef struct {
  const char *title;   /* with the unit: "Volume (mL)" */
  const char *x_title; /* "Frame" */
  int count;
  double first_x, step_x; /* value i lies at first_x + i step_x; a step of 0 counts as 1 */
  gboolean from_zero;     /* the y axis includes 0 */
  TcSeries series[TC_PLOT_MAX_SERIES]; /* coloured as TcInk's series are */
  TcPlotMark marks[TC_PLOT_MAX_MARKS];
  gboolean has_cursor;
  int cursor; /* the index in view */
} TcPlot;

void tc_draw_plot(cairo_t *cr, const TcInk *ink, cairo_rectangle_t area, const TcPlot *plot);

/* The index nearest to `x` in a plot drawn with the same arguments; -1 if it is empty. */
int tc_plot_index_at(const TcInk *ink, cairo_rectangle_t area, const TcPlot *plot, double x);
