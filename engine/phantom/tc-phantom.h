/* A synthetic beating heart of known volumes and known motion, drawn to look like a short-axis
 * bSSFP cine. The same size always gives the same phantom. Any thread may call. */
#pragma once

#include "measure/tc-quantity.h"

/* Pixels are 1.5 mm, or as near to that as keeps the field of view between 160 and 340 mm. Slices
 * run from base to apex, 10 mm apart; fewer than nine cover only the middle of the heart, and more
 * lie closer together. */
typedef struct {
  int nx, ny, slices, frames;
} TcPhantom;

#define TC_PHANTOM_DEFAULT ((TcPhantom){.nx = 192, .ny = 208, .slices = 9, .frames = 24})

/* Fully sampled magnitude images, marked as synthetic and drawn as each slice is read. Fails only
 * on a size past the limits. */
TcScan *tc_phantom_scan(const TcPhantom *phantom, GError **error);

TcGeometry tc_phantom_geometry(const TcPhantom *phantom);

/* A perfect result for one slice: its images, the true labels and the true motion. The motion's
 * two displacements are exact; its velocity is their second-order approximation. */
TcResult *tc_phantom_result(const TcPhantom *phantom, int slice);

/* The true ED and ES, each ventricle's EDV, ESV and EF, the LV mass and the two peak strains. They
 * come from the model's formulas, not from pixels. The rest is unknown. */
TcMeasurements tc_phantom_truth(const TcPhantom *phantom);
