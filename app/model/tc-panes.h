/* Divides the canvas into panes. Drawing and the pointer both work from this. */
#pragma once

#include "model/tc-contents.h"

typedef struct {
  const TcContents *contents;
  const TcViewState *view;
} TcScene;

typedef enum {
  TC_PANE_IMAGE,
  TC_PANE_DIFFERENCE, /* `iteration` minus the view's other one */
  TC_PANE_LONG_AXIS,
  TC_PANE_PROFILE,  /* frames across, the line downwards, in steps of about a pixel */
  TC_PANE_SAMPLING, /* frames across, ky downwards */
} TcPaneKind;

typedef struct {
  TcPaneKind kind;
  TcViewport viewport;
  int slice, frame, iteration;
  gboolean principal; /* the one pane that carries the scale bar, the letters and the legend */
  gboolean credited;  /* the one that says whether the data are synthetic or simulated */
} TcPane;

/* Of TcPane. */
GArray *tc_panes_arrange(const TcScene *scene, double width, double height);

/* Or NULL. */
const TcPane *tc_panes_find(GArray *panes, double x, double y);

/* Whether the pane shows the slice's anatomy, and so shares the camera. */
gboolean tc_pane_shows_anatomy(const TcScene *scene, const TcPane *pane);

/* The frame whose shape the anatomy has there, or TC_TEMPLATE. */
int tc_pane_get_shape(const TcScene *scene, const TcPane *pane);

/* The [y][x] mask that fits the pane's image, or NULL. */
const guint8 *tc_pane_get_labels(const TcScene *scene, const TcPane *pane);

/* Whether the slice must be recomputed for the view to be whole. */
gboolean tc_scene_needs_steps(const TcScene *scene);

/* The ends of the x-t profile's line, across the heart until the user drags one. Gives how many
 * points are read along it. */
int tc_scene_get_line(const TcScene *scene, TcPoint ends[2]);

/* The long-axis cine to show, or NULL. */
const TcLongAxis *tc_scene_get_long_axis(const TcScene *scene);
