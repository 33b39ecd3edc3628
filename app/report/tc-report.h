/* A study's report: two A4 pages with the measurements, curves, bull's-eyes, contours and how they
 * came about. Any thread. */
#pragma once

#include "study/tc-snapshot.h"

/* Everything is borrowed. */
typedef struct {
  const char *title; /* the study's file name */
  const TcStudyInfo *info;
  const TcReview *review;
  const TcHeart *heart;
  const TcAnalysis *analysis;
  double acceleration;
  TcArray *const *images; /* for each slice, F32 [2][y][x]: see tc_report_pick_images() */
  gboolean identify;      /* prints the patient's name and ID and the study's date */
} TcReport;

/* The magnitudes at ED and ES of one slice's cine. The first frame stands in for an unknown one. */
TcArray *tc_report_pick_images(const TcArray *cine, TcPhases phases);

/* Over all slices and frames. */
int tc_report_count_masks(const TcReview *review, TcMaskKind kind);

GBytes *tc_report_render(const TcReport *report, GError **error);

/* Writes the report of a complete study as it now is; see tc_report_write_file(). */
gboolean tc_report_save(TcStudy *study, const char *path, gboolean identify, GError **error);
