/* The motion that a pane shows. Forward, it takes the tissue from the view's origin to the frame in
 * view; inverse, the other way. A map colours the tissue wherever it lies in the pane's image. */
#pragma once

#include "model/tc-panes.h"
#include "model/tc-plane.h"

typedef struct {
  const TcMotion *motion; /* NULL if the pane has none */
  const TcGeometry *geometry;
  int from, to;
  int shape; /* see tc_pane_get_shape() */
} TcFlow;

gboolean tc_map_is_strain(TcMapKind map);

TcFlow tc_pane_get_flow(const TcScene *scene, const TcPane *pane);

/* In mm, or in pixels if the spacing is unknown. */
double tc_flow_get_distance(const TcFlow *flow, TcPoint start, TcPoint end);

/* The view's map over `region`: a distance as above, an area ratio, or a strain in per cent. */
TcPlane tc_pane_read_map(const TcScene *scene, const TcPane *pane, TcRect region, int step);
