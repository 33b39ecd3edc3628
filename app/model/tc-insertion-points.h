/* The RV insertion points as a pane shows them. */
#pragma once

#include "model/tc-panes.h"

typedef struct {
  TcWall wall;        /* of the mask in view */
  TcAnatomy anatomy;  /* borrowed, with the points where they are being dragged to */
  TcPoint handles[2]; /* anterior and inferior, in the pane */
} TcInsertionPoints;

/* FALSE if the pane shows none: only the slice in view does. */
gboolean tc_pane_get_insertion_points(const TcScene *scene, const TcPane *pane,
                                      TcInsertionPoints *points);

/* The point of the pane in that direction from the LV's centre. `depth` is 0 on the epicardium and
 * 1 on the endocardium, and `beyond` pane pixels are added outwards. */
TcPoint tc_wall_get_pane_point(const TcWall *wall, const TcViewport *viewport, double direction_deg,
                               double depth, double beyond);
