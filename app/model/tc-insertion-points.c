#include "model/tc-insertion-points.h"

#include <math.h>

TcPoint tc_wall_get_pane_point(const TcWall *wall, const TcViewport *viewport, double direction_deg,
                               double depth, double beyond) {
  /* Where the wall is broken, the nearest muscle gives the radius. */
  const TcWallRay *ray = tc_wall_ray_at(wall, direction_deg);
  for (int turn = 1; isnan(ray->thickness) && turn <= TC_WALL_RAYS; turn++)
    ray =
        tc_wall_ray_at(wall, direction_deg + (turn % 2 ? 1 : -1) * tc_wall_ray_deg((turn + 1) / 2));
  TcPoint centre = tc_viewport_to_pane(viewport, wall->centre);
  TcPoint outer = tc_viewport_to_pane(viewport, ray->epicardium);
  double radius = hypotf(outer.x - centre.x, outer.y - centre.y) + beyond -
                  depth * ray->thickness / wall->pixel.x * viewport->scale_x;
  double angle = direction_deg * G_PI / 180;
  return (TcPoint){centre.x + radius * cos(angle), centre.y + radius * sin(angle)};
}

gboolean tc_pane_get_insertion_points(const TcScene *scene, const TcPane *pane,
                                      TcInsertionPoints *points) {
  const TcContents *contents = scene->contents;
  const guint8 *labels = tc_pane_get_labels(scene, pane);
  if (!scene->view->segments || scene->view->hide_overlays || !contents->analysis || !labels ||
      pane->slice != scene->view->slice)
    return FALSE;
  points->wall = tc_wall_measure(&contents->geometry, labels);
  if (!points->wall.found)
    return FALSE;
  points->anatomy = *contents->analysis->anatomy;
  points->anatomy.landmarks = contents->landmarks;
  const double directions[] = {contents->landmarks.anterior_deg, contents->landmarks.inferior_deg};
  /* Points that were not found wait at the usual places, for the user to move. */
  for (int i = 0; i < 2; i++)
    points->handles[i] = tc_wall_get_pane_point(
        &points->wall, &pane->viewport, isnan(directions[i]) ? 240 - 120 * i : directions[i], 0, 9);
  return TRUE;
}
