/* The options of every subcommand that runs the network. */
#pragma once

#include "cli/tc-meter.h"
#include "study/tc-pipeline.h"

/* g_auto(TcComputeOptions) compute = {0}; */
typedef struct {
  char *device_name, *model_path;
  int threads;
  gboolean profile;
  gboolean described; /* the device has been named on standard error */
  TcDevice *device;   /* once opened */
  TcModel *model;
  GCancellable *interruption; /* once a run has begun: cancelled by SIGINT and SIGTERM */
} TcComputeOptions;

/* Adds --device, --threads and --profile. */
void tc_compute_options_add(TcComputeOptions *options, GOptionContext *context);

/* Adds --model, which sets `model_path`. */
void tc_compute_options_add_model(TcComputeOptions *options, GOptionContext *context);

/* After parsing. The device belongs to `options`. */
TcDevice *tc_compute_options_open_device(TcComputeOptions *options, GError **error);

/* Opens the device and the model, so that a fault in either is found before any input is read. */
gboolean tc_compute_options_prepare(TcComputeOptions *options, GError **error);

/* One run among several. */
typedef struct {
  TcMeter *meter;
  const char *name; /* shown in the progress line; or NULL */
  int done, total;  /* runs */
} TcRunPlace;

/* After preparing: tc_pipeline_run() with a progress line, and a clean end on Ctrl+C. */
TcStudy *tc_compute_options_run(TcComputeOptions *options, TcScan *scan, const char *path,
                                const TcRunPlace *place, GError **error);

/* Also prints what there is to say about the device: that it fell back, and the profile. */
void tc_compute_options_clear(TcComputeOptions *options);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TcComputeOptions, tc_compute_options_clear)
