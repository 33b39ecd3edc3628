/* Runs a model on a scan, and scores it against the labels and the reference that the scan has. */
#pragma once

#include "io/tc-scan.h"
#include "learn/tc-scorecard.h"
#include "network/tc-model.h"
#include "study/tc-device.h"

typedef struct {
  const TcModel *model;
  TcDevice *device;
  gboolean each_iteration; /* else only the last, which takes less time */
  /* May be NULL. Called before each slice, with the share that is done; a failure ends the work. */
  gboolean (*proceed)(double fraction, gpointer data, GError **error);
  gpointer data;
} TcEvaluation;

/* Of TcScorecard, one for each iteration that is scored. */
GArray *tc_evaluate(TcScan *scan, const TcEvaluation *evaluation, GError **error);
