#include "model/tc-flow.h"

#include "measure/tc-scores.h"

#include <math.h>
#include <string.h>

gboolean tc_map_is_strain(TcMapKind map) {
  return map == TC_MAP_CIRCUMFERENTIAL || map == TC_MAP_RADIAL;
}

TcFlow tc_pane_get_flow(const TcScene *scene, const TcPane *pane) {
  const TcResult *result = tc_contents_get_result(scene->contents, pane->slice, pane->iteration);
  gboolean moves = pane->kind == TC_PANE_IMAGE && tc_pane_shows_anatomy(scene, pane) && result &&
                   result->motion.to_frame;
  int origin = tc_view_state_get_origin(scene->view, scene->contents->phases.ed);
  return (TcFlow){
      .motion = moves ? &result->motion : NULL,
      .geometry = &scene->contents->geometry,
      .from = scene->view->inverse ? pane->frame : origin,
      .to = scene->view->inverse ? origin : pane->frame,
      .shape = tc_pane_get_shape(scene, pane),
  };
}

double tc_flow_get_distance(const TcFlow *flow, TcPoint start, TcPoint end) {
  const double *spacing = flow->geometry->spacing_mm;
  gboolean known = isfinite(spacing[0] + spacing[1]);
  double x = (end.x - start.x) * (known ? spacing[0] : 1);
  double y = (end.y - start.y) * (known ? spacing[1] : 1);
  return sqrt(x * x + y * y);
}

/* Where the tissue under each value of `plane` is in frame `from`. */
static TcPoint *find_starts(const TcFlow *flow, const TcPlane *plane) {
  TcPoint *starts = g_new(TcPoint, plane->values->count);
  for (gsize i = 0; i < plane->values->count; i++)
    starts[i] =
        tc_motion_follow(flow->motion, tc_plane_get_point(plane, i), flow->shape, flow->from);
  return starts;
}

/* Round the points, with room for central differences, and on one lattice whatever they are. */
static TcRect enclose(const TcPoint *points, gsize count, const TcGeometry *geometry, int step) {
  float left = geometry->nx - 1, top = geometry->ny - 1, right = 0, bottom = 0;
  for (gsize i = 0; i < count; i++) {
    left = MIN(left, points[i].x), right = MAX(right, points[i].x);
    top = MIN(top, points[i].y), bottom = MAX(bottom, points[i].y);
  }
  int x = MAX((int)MAX(left, 0) / step - 2, 0) * step,
      y = MAX((int)MAX(top, 0) / step - 2, 0) * step;
  return (TcRect){x, y, MIN(right + 3 * step, geometry->nx) - x,
                  MIN(bottom + 3 * step, geometry->ny) - y};
}

static TcPlane compute_jacobian(const TcFlow *flow, TcRect region, int step) {
  TcPlane plane = tc_plane_make(region, step);
  g_autoptr(TcArray) field = tc_array_new(TC_F32, plane.values->dims[0], plane.values->dims[1], 2);
  for (gsize i = 0; i < plane.values->count; i++) {
    TcPoint start = tc_plane_get_point(&plane, i);
    TcPoint end = tc_motion_follow(flow->motion, start, flow->from, flow->to);
    field->f32[2 * i] = (end.x - start.x) / step;
    field->f32[2 * i + 1] = (end.y - start.y) / step;
  }
  tc_array_unref(plane.values);
  plane.values = tc_jacobian(field);
  return plane;
}

static void map_jacobian(const TcFlow *flow, TcPlane *map) {
  gsize count = map->values->count;
  g_autofree TcPoint *starts = find_starts(flow, map);
  g_auto(TcPlane) jacobian =
      compute_jacobian(flow, enclose(starts, count, flow->geometry, map->step), map->step);
  for (gsize i = 0; i < count; i++)
    map->values->f32[i] = tc_plane_read(&jacobian, starts[i]);
}

static void map_displacement(const TcFlow *flow, TcPlane *map) {
  g_autofree TcPoint *starts = find_starts(flow, map);
  for (gsize i = 0; i < map->values->count; i++) {
    TcPoint end = tc_motion_follow(flow->motion, tc_plane_get_point(map, i), flow->shape, flow->to);
    map->values->f32[i] = tc_flow_get_distance(flow, starts[i], end);
  }
}

/* Strain is always from ED, and only of muscle. */
static TcPlane map_strain(const TcScene *scene, const TcPane *pane, const TcFlow *flow,
                          TcRect region) {
  const TcContents *contents = scene->contents;
  const TcArray *labels =
      tc_iteration_is_recomputed(pane->iteration)
          ? tc_contents_get_result(contents, pane->slice, pane->iteration)->labels
          : contents->slices[pane->slice].labels;
  if (flow->shape != pane->frame)
    return (TcPlane){0};
  g_autoptr(TcArray) strain = tc_strain_map(
      flow->geometry, labels, flow->motion, contents->phases.ed, pane->frame,
      scene->view->map == TC_MAP_RADIAL ? TC_STRAIN_RADIAL : TC_STRAIN_CIRCUMFERENTIAL);
  TcPlane map = tc_plane_make(region, 1);
  for (int row = 0; row < map.values->dims[0]; row++)
    memcpy(tc_array_at(map.values, row),
           (float *)tc_array_at(strain, (int)region.y + row) + (int)region.x,
           sizeof(float) * map.values->dims[1]);
  return map;
}

TcPlane tc_pane_read_map(const TcScene *scene, const TcPane *pane, TcRect region, int step) {
  TcFlow flow = tc_pane_get_flow(scene, pane);
  if (!flow.motion || scene->view->map == TC_MAP_NONE || region.width == 0 || region.height == 0)
    return (TcPlane){0};
  if (tc_map_is_strain(scene->view->map))
    return map_strain(scene, pane, &flow, region);
  TcPlane map = tc_plane_make(region, step);
  if (scene->view->map == TC_MAP_JACOBIAN)
    map_jacobian(&flow, &map);
  else
    map_displacement(&flow, &map);
  return map;
}
