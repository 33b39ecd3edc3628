#include "phantom/tc-phantom-shape.h"

#include <math.h>

#define RV_WALL_MM 2.8
#define RV_EJECTION 0.48
#define FADE_MM 24.0F /* over which the motion dies away round the heart */

/* The RV's width from the septum: a crescent that is widest at its inferior, acute margin and
 * reaches farther over the anterior wall near the base, where its outflow begins. */
static double rv_width_mm(double depth, double degrees) {
  double inferior = 118 + 10 * depth, anterior = 268 - 32 * depth;
  double across = (degrees - inferior) / (anterior - inferior);
  if (across <= 0 || across >= 1)
    return 0;
  double widest = 33 * sqrt(fmax(0, 1 - pow(depth / 0.92, 2)));
  return widest * pow(sin(G_PI * pow(across, 0.62)), 0.75);
}

TcPhantomShape *tc_phantom_shape_new(double depth) {
  TcPhantomShape *shape = g_new0(TcPhantomShape, 1);
  shape->depth = depth;
  shape->twist = 0.05 - 0.15 * depth;
  double inner = 27 * sqrt(1 - pow((depth - 0.17) / 0.84, 2)), outer = inner + 8.6 - 1.2 * depth;
  double ejected = (0.53 + 0.08 * depth * depth) * inner * inner;
  for (int ray = 0; ray < TC_PHANTOM_RAYS; ray++) {
    double width = rv_width_mm(depth, fmod(180 + 360.0 * ray / TC_PHANTOM_RAYS, 360));
    double wall = outer + width + fmin(RV_WALL_MM, width);
    const double radii[TC_N_BORDERS] = {0, inner, outer, outer + width, wall, wall + FADE_MM};
    double both = ejected + RV_EJECTION * (pow(outer + width, 2) - outer * outer);
    const double shrink[TC_N_BORDERS] = {0, ejected, ejected, both, both, 0};
    for (int border = 0; border < TC_N_BORDERS; border++) {
      shape->squares[ray][0][border] = pow(radii[border], 2);
      shape->squares[ray][1][border] = pow(radii[border], 2) - shrink[border];
    }
  }
  return shape;
}

static double ease(double value, double start, double end) {
  return 0.5 - 0.5 * cos(G_PI * CLAMP((value - start) / (end - start), 0, 1));
}

/* Ejection, early filling, the slow filling of diastasis, and the atrial kick. */
double tc_phantom_contraction(double phase) {
  return ease(phase, 0, 0.375) - 0.70 * ease(phase, 0.375, 0.66) - 0.08 * ease(phase, 0.58, 0.86) -
         0.22 * ease(phase, 0.82, 1);
}

void tc_phantom_borders(const TcPhantomShape *shape, TcPoint point, float contraction,
                        float squares[TC_N_BORDERS]) {
  float position = (atan2f(point.y, point.x) / (float)G_PI + 1) * TC_PHANTOM_RAYS / 2;
  int ray = (int)position;
  const float(*near)[TC_N_BORDERS] = shape->squares[ray % TC_PHANTOM_RAYS];
  const float(*next)[TC_N_BORDERS] = shape->squares[(ray + 1) % TC_PHANTOM_RAYS];
  for (int border = 0; border < TC_N_BORDERS; border++) {
    float ed = near[0][border] + (position - ray) * (next[0][border] - near[0][border]);
    float es = near[1][border] + (position - ray) * (next[1][border] - near[1][border]);
    squares[border] = ed + contraction * (es - ed);
  }
}

/* A turn that is rigid within the LV and fades outside it. */
static TcPoint twist(const TcPhantomShape *shape, TcPoint point, float contraction) {
  float beyond = sqrtf(point.x * point.x + point.y * point.y) -
                 sqrtf(shape->squares[0][0][TC_BORDER_EPICARDIUM]);
  float angle = shape->twist * contraction * CLAMP(1 - beyond / FADE_MM, 0, 1);
  float cosine = cosf(angle), sine = sinf(angle);
  return (TcPoint){cosine * point.x - sine * point.y, sine * point.x + cosine * point.y};
}

TcPoint tc_phantom_move(const TcPhantomShape *shape, TcPoint point, float from, float to) {
  float square = point.x * point.x + point.y * point.y;
  if (square == 0 || square >= TC_PHANTOM_REACH_MM * TC_PHANTOM_REACH_MM)
    return point;
  TcPoint straight = twist(shape, point, -from);
  float before[TC_N_BORDERS], after[TC_N_BORDERS];
  tc_phantom_borders(shape, straight, from, before);
  if (square >= before[TC_BORDER_STILL])
    return point;
  tc_phantom_borders(shape, straight, to, after);
  int inner = TC_BORDER_RV_WALL;
  while (square < before[inner])
    inner--;
  float share = (square - before[inner]) / (before[inner + 1] - before[inner]);
  float scale = sqrtf((after[inner] + share * (after[inner + 1] - after[inner])) / square);
  return twist(shape, (TcPoint){scale * straight.x, scale * straight.y}, to);
}

TcLabel tc_phantom_label(const TcPhantomShape *shape, TcPoint point) {
  float square = point.x * point.x + point.y * point.y, borders[TC_N_BORDERS];
  if (square >= TC_PHANTOM_REACH_MM * TC_PHANTOM_REACH_MM)
    return TC_LABEL_NONE;
  tc_phantom_borders(shape, point, 0, borders);
  if (square < borders[TC_BORDER_ENDOCARDIUM])
    return TC_LABEL_LV;
  if (square < borders[TC_BORDER_EPICARDIUM])
    return TC_LABEL_MYOCARDIUM;
  return square < borders[TC_BORDER_RV_CAVITY] ? TC_LABEL_RV : TC_LABEL_NONE;
}

double tc_phantom_area_mm2(const TcPhantomShape *shape, TcBorder border, double contraction) {
  double sum = 0;
  for (int ray = 0; ray < TC_PHANTOM_RAYS; ray++) {
    const float *ed = shape->squares[ray][0], *es = shape->squares[ray][1];
    sum += (1 - contraction) * (ed[border] - ed[border - 1]) +
           contraction * (es[border] - es[border - 1]);
  }
  return G_PI * sum / TC_PHANTOM_RAYS;
}
