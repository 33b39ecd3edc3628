#include "view/tc-scales.h"

#include "draw/tc-charts.h"

#include <glib/gi18n.h>
#include <math.h>

TcLegend tc_legend_of_pane(const TcScene *scene, const TcPane *pane) {
  const TcViewState *view = scene->view;
  if (pane->kind == TC_PANE_DIFFERENCE)
    return (TcLegend){{TC_COLOURS_HEAT, 0, 20}, /* xgettext:no-c-format */ _("% of white")};
  if (pane->kind == TC_PANE_SAMPLING)
    return (TcLegend){{TC_COLOURS_GREY, -0.1, 1.1}, NULL};
  if (pane->kind == TC_PANE_IMAGE && view->image == TC_IMAGE_PHASE)
    return (TcLegend){{TC_COLOURS_CYCLIC, -180, 180}, _("Phase (°)")};
  if (pane->kind == TC_PANE_IMAGE && view->image == TC_IMAGE_KSPACE)
    return (TcLegend){{TC_COLOURS_GREY, -90, -20}, _("dB from peak")};
  const TcLongAxis *axis = pane->kind == TC_PANE_LONG_AXIS ? tc_scene_get_long_axis(scene) : NULL;
  double white =
      axis ? tc_contents_find_white(axis->images, NULL) : MAX(scene->contents->white, G_MINFLOAT);
  return (TcLegend){{TC_COLOURS_GREY, view->black * white, view->white * white}, NULL};
}

TcLegend tc_legend_of_map(const TcScene *scene, TcMapKind map) {
  switch (map) {
  case TC_MAP_JACOBIAN:
    return (TcLegend){{TC_COLOURS_DIVERGING, 0, 2}, _("Area ratio")};
  case TC_MAP_CIRCUMFERENTIAL:
    return (TcLegend){tc_regional_scale(TC_REGIONAL_CIRCUMFERENTIAL), _("Circumf. strain (%)")};
  case TC_MAP_RADIAL:
    return (TcLegend){tc_regional_scale(TC_REGIONAL_RADIAL), _("Radial strain (%)")};
  default:
    if (isfinite(scene->contents->geometry.spacing_mm[0]))
      return (TcLegend){{TC_COLOURS_SEQUENTIAL, 0, 10}, _("Displacement (mm)")};
    return (TcLegend){{TC_COLOURS_SEQUENTIAL, 0, 7}, _("Displacement (px)")};
  }
}
