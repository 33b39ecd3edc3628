/* Reads MR cines from DICOM files. The input is only read; any thread may call these.
 *
 * A path is a folder, searched to any depth, a DICOMDIR, which stands for its folder, or one image,
 * which stands for the stack that it belongs to. */
#pragma once

#include "io/tc-scan.h"

/* Parallel cines of one study that could be opened together; often a single slice. */
typedef struct {
  char *series;      /* picks this stack as TcScanOptions.series; unique in its list */
  char *description; /* the scanner's, or NULL */
  int study;         /* counts from 0; stacks of one study are next to each other in the list */
  TcPatient patient;
  TcGeometry geometry;
  gboolean proposed; /* the one stack of its study that is taken for the short-axis cine */
} TcDicomStack;

/* Whether `path` is a DICOM file, or a folder with one somewhere below it. */
gboolean tc_dicom_recognise(const char *path);

/* Of TcDicomStack, which it owns; never empty. Reads headers only. */
GPtrArray *tc_dicom_list(const char *path, GError **error);

/* Opens the stack that `options` names, or else the proposed one; it refuses to choose between
 * studies. Slices run from base to apex. Where one is missing, the slice spacing is unknown and a
 * note says why; putting `options->spacing_mm` in its place is left to tc_scan_open(). */
TcScan *tc_dicom_open(const char *path, const TcScanOptions *options, GError **error);
