/* The phantom's heart in one slice, and how it moves. Points are in mm from the LV's centre, with
 * the chest wall towards -x and the head towards -y. A contraction of 0 is ED and 1 is ES.
 *
 * Each ray from the centre crosses the same borders. Between two of them the squared radius maps
 * linearly, so a layer whose borders move by equal areas, as both walls do, keeps its area at every
 * point, and the motion has an exact inverse. */
#pragma once

#include "base/tc-geometry.h"
#include "base/tc-motion.h"

#define TC_PHANTOM_LENGTH_MM 90.0

/* Nothing moves farther from the centre than this. */
#define TC_PHANTOM_REACH_MM 96.0F

typedef enum {
  TC_BORDER_CENTRE,
  TC_BORDER_ENDOCARDIUM,
  TC_BORDER_EPICARDIUM,
  TC_BORDER_RV_CAVITY, /* where there is no RV, this and the next lie on the epicardium */
  TC_BORDER_RV_WALL,
  TC_BORDER_STILL,
  TC_N_BORDERS,
} TcBorder;

#define TC_PHANTOM_RAYS 720

typedef struct {
  float depth; /* 0 at the base, 1 at the apex */
  float twist; /* radians, at ES */
  /* The squared radius of each border at ED and at ES. Ray 0 points to -x. */
  float squares[TC_PHANTOM_RAYS][2][TC_N_BORDERS];
} TcPhantomShape;

TcPhantomShape *tc_phantom_shape_new(double depth);

/* The volume curve: the contraction at `phase` of the beat, which runs from 0 to 1. */
double tc_phantom_contraction(double phase);

/* The squared radii of the borders in the direction of `point`, before any twist. */
void tc_phantom_borders(const TcPhantomShape *shape, TcPoint point, float contraction,
                        float squares[TC_N_BORDERS]);

/* Where the tissue at `point` goes as the contraction changes. */
TcPoint tc_phantom_move(const TcPhantomShape *shape, TcPoint point, float from, float to);

/* At ED. */
TcLabel tc_phantom_label(const TcPhantomShape *shape, TcPoint point);

/* Of the layer just inside `border`. */
double tc_phantom_area_mm2(const TcPhantomShape *shape, TcBorder border, double contraction);
