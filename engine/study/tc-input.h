/* Scans for the pipeline that tc_scan_open() cannot give: a study's own input, the phantom with its
 * true labels, and a full scan undersampled. */
#pragma once

#include "mri/tc-sampling.h"
#include "phantom/tc-phantom.h"
#include "study/tc-study.h"

/* tc_scan_open(), which also takes a study file, computed or not. */
TcScan *tc_input_open(const char *path, const TcScanOptions *options, GError **error);

/* The input of `study`, of which it keeps a reference. */
TcScan *tc_input_from_study(TcStudy *study, GError **error);

/* tc_phantom_scan(), stating the true ED and ES and their labels. */
TcScan *tc_input_from_phantom(const TcPhantom *phantom, GError **error);

typedef struct {
  int acceleration;
  TcPattern pattern;
  guint32 seed;
} TcUndersampling;

#define TC_MAX_ACCELERATION 32
#define TC_UNDERSAMPLING_DEFAULT ((TcUndersampling){8, TC_PATTERN_RANDOM, 1})

/* Takes over `full`, also on failure. Real phase and coils are kept, and magnitude images are given
 * a smooth phase. The original becomes the reference. Reading fails on a slice that is
 * undersampled already. */
TcScan *tc_input_undersample(TcScan *full, const TcUndersampling *undersampling, GError **error);
