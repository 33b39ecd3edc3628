/* Strain from the motion field, in per cent: the engineering strain 100 (L - L0) / L0 of a short
 * line of tissue, with L0 its length at ED. Circumferential lines lie along the wall's mid-line at
 * ED, and radial ones across it. */
#pragma once

#include "measure/tc-anatomy.h"

typedef enum {
  TC_STRAIN_CIRCUMFERENTIAL,
  TC_STRAIN_RADIAL,
  TC_N_STRAINS,
} TcStrainKind;

/* Means over the ED myocardium, each a value for every frame, NAN where unknown. */
typedef struct {
  int frames;
  double *global[TC_N_STRAINS];
  double *segments[TC_N_STRAINS][TC_N_SEGMENTS];
  TcArray *folded; /* F32 [slice][frame]: the percentage of that myocardium turned inside out */
} TcStrain;

TcStrain *tc_strain_new(const TcHeart *heart, const TcAnatomy *anatomy, int ed_frame);
void tc_strain_free(TcStrain *strain);

/* The value of a curve that is farthest from zero. */
double tc_strain_peak(const double *curve, int frames);

/* F32 [y][x]: the strain at each myocardial pixel of `frame`, and NAN elsewhere. `labels` is the
 * slice's U8 [frame][y][x]. */
TcArray *tc_strain_map(const TcGeometry *geometry, const TcArray *labels, const TcMotion *motion,
                       int ed_frame, int frame, TcStrainKind kind);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcStrain, tc_strain_free)
