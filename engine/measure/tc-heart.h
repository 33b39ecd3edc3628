/* What measurements are made from. Everything in it is borrowed and only read. */
#pragma once

#include "base/tc-result.h"
#include "io/tc-scan.h"

/* The frames of end-diastole and end-systole; -1 where unknown. */
typedef struct {
  int ed, es;
} TcPhases;

typedef enum {
  TC_BASE_UNKNOWN,
  TC_BASE_FIRST, /* the first slice is the one nearest the base */
  TC_BASE_LAST,
} TcBaseEnd;

/* How the heart lies in the stack. The RV insertion points are directions from each slice's LV
 * centre, measured in mm from the x axis towards the y axis; both are NAN where unknown. */
typedef struct {
  double anterior_deg, inferior_deg;
  TcBaseEnd base;
} TcLandmarks;

typedef struct {
  TcGeometry geometry;
  TcPatient patient;
  TcPhases phases;       /* as the user or the input states them; what is unknown is worked out */
  TcLandmarks landmarks; /* likewise */
  /* One entry a slice, NULL while that slice is not computed. */
  TcArray *const *labels;   /* U8 [frame][y][x], corrections included */
  TcResult *const *results; /* for motion, images and confidence; may be NULL as a whole */
} TcHeart;

/* Those labels on that grid, with everything else unknown. */
TcHeart tc_heart_of_labels(const TcGeometry *geometry, TcArray *const *labels);

/* One [y][x] mask. */
const guint8 *tc_heart_mask(const TcHeart *heart, int slice, int frame);

/* The sides of a pixel in mm. With no spacing it is a square of 1, which serves for ratios. */
TcPoint tc_pixel_size(const TcGeometry *geometry);
