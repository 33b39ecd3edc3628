#include "measure/tc-wall.h"

#include "measure/tc-contour.h"

#include <math.h>

/* The mid-line's direction is taken between the rays this far to either side. */
#define TANGENT_REACH 3

double tc_wall_ray_deg(int ray) {
  return (ray + 0.5) * 360 / TC_WALL_RAYS;
}

double tc_wall_direction_deg(const TcWall *wall, TcPoint point) {
  return atan2f((point.y - wall->centre.y) * wall->pixel.y,
                (point.x - wall->centre.x) * wall->pixel.x) *
         180 / G_PI;
}

const TcWallRay *tc_wall_ray_at(const TcWall *wall, double direction_deg) {
  double turns = direction_deg / 360;
  return &wall->rays[(int)((turns - floor(turns)) * TC_WALL_RAYS) % TC_WALL_RAYS];
}

static TcPoint centroid(const GArray *loop) {
  double x = 0, y = 0, area = tc_contour_area(loop);
  TcPoint before = g_array_index(loop, TcPoint, loop->len - 1);
  for (guint i = 0; i < loop->len; i++) {
    TcPoint here = g_array_index(loop, TcPoint, i);
    double cross = (double)before.x * here.y - (double)here.x * before.y;
    x += ((double)before.x + here.x) * cross;
    y += ((double)before.y + here.y) * cross;
    before = here;
  }
  return (TcPoint){x / (6 * area), y / (6 * area)};
}

/* Into lengths from the wall's centre. */
static void centre_loop(GArray *loop, const TcWall *wall) {
  for (guint i = 0; i < loop->len; i++) {
    TcPoint *point = &g_array_index(loop, TcPoint, i);
    *point = (TcPoint){(point->x - wall->centre.x) * wall->pixel.x,
                       (point->y - wall->centre.y) * wall->pixel.y};
  }
}

/* The signed distance from `start` to the nearest place at which a line in `direction` leaves the
 * loop; NAN if it misses. */
static float distance_to_exit(const GArray *loop, TcPoint start, TcPoint direction) {
  float nearest = NAN, last_side = 0, last_along = 0;
  for (guint i = 0; i <= loop->len; i++) {
    TcPoint point = g_array_index(loop, TcPoint, i < loop->len ? i : 0);
    float x = point.x - start.x, y = point.y - start.y;
    float side = direction.x * y - direction.y * x, along = direction.x * x + direction.y * y;
    if (last_side < 0 && side >= 0) {
      float distance = last_along + (along - last_along) * last_side / (last_side - side);
      if (!(fabsf(nearest) < fabsf(distance)))
        nearest = distance;
    }
    last_side = side;
    last_along = along;
  }
  return nearest;
}

static void probe(TcWall *wall, const GArray *inner, const GArray *outer) {
  TcPoint middles[TC_WALL_RAYS];
  for (int ray = 0; ray < TC_WALL_RAYS; ray++) {
    float angle = tc_wall_ray_deg(ray) * G_PI / 180;
    TcPoint along = {cosf(angle), sinf(angle)};
    /* A ray that misses, as it can round a crescent, stays at the centre. */
    float near = fmaxf(distance_to_exit(inner, (TcPoint){0, 0}, along), 0);
    float far = fmaxf(distance_to_exit(outer, (TcPoint){0, 0}, along), 0);
    middles[ray] = (TcPoint){along.x * (near + far) / 2, along.y * (near + far) / 2};
    wall->rays[ray].epicardium = (TcPoint){wall->centre.x + along.x * far / wall->pixel.x,
                                           wall->centre.y + along.y * far / wall->pixel.y};
  }
  for (int ray = 0; ray < TC_WALL_RAYS; ray++) {
    TcPoint before = middles[(ray + TC_WALL_RAYS - TANGENT_REACH) % TC_WALL_RAYS];
    TcPoint after = middles[(ray + TANGENT_REACH) % TC_WALL_RAYS];
    float angle = atan2f(before.x - after.x, after.y - before.y);
    TcPoint outward = wall->rays[ray].outward = (TcPoint){cosf(angle), sinf(angle)};
    float thickness = distance_to_exit(outer, middles[ray], outward) -
                      distance_to_exit(inner, middles[ray], outward);
    gboolean muscle = thickness > MIN(wall->pixel.x, wall->pixel.y) / 2;
    wall->rays[ray].thickness = muscle ? thickness : NAN;
    wall->found |= muscle;
  }
}

TcWall tc_wall_measure(const TcGeometry *geometry, const guint8 *labels) {
  int nx = geometry->nx, ny = geometry->ny;
  g_autoptr(GPtrArray) cavities = tc_contours_trace(labels, nx, ny, TC_LABEL_LV);
  g_autoptr(GPtrArray) ventricles = tc_contours_trace(labels, nx, ny, TC_LABEL_MYOCARDIUM);
  GArray *inner = tc_contours_largest(cavities), *outer = tc_contours_largest(ventricles);
  if (!inner || !outer)
    return (TcWall){0};
  TcWall wall = {.centre = centroid(inner), .pixel = tc_pixel_size(geometry)};
  centre_loop(inner, &wall);
  centre_loop(outer, &wall);
  probe(&wall, inner, outer);
  return wall;
}
