/* From a scan to a study file. All of it blocks: the window calls it from a worker thread. */
#pragma once

#include "study/tc-device.h"
#include "study/tc-study.h"

typedef enum {
  TC_STAGE_READING,   /* first with `done` 0, when the study's info is there, then for each slice */
  TC_STAGE_COMPUTING, /* as each slice's result becomes readable, middle slices first */
} TcStage;

typedef struct {
  TcStudy *study; /* take a reference to keep it */
  TcStage stage;
  int slice; /* the one just finished, or -1 */
  int done, total;
} TcProgress;

typedef struct {
  const TcModel *model; /* NULL stores the input alone, to be run later */
  TcDevice *device;
  GCancellable *cancellable; /* may be NULL; heeded between slices */
  /* May be NULL. Called on any thread, but one call at a time. */
  void (*report)(const TcProgress *progress, gpointer data);
  gpointer data;
} TcPipeline;

/* Gives the study, saved and open for writing. The file appears whole or not at all.
 *
 * A file at `path` is replaced only if it is a study. A person's work in it is carried over if the
 * input is the same; if not, the run is refused. To run again with another model, call
 * tc_study_close() and pass tc_input_from_study() with the same path. With a new path the work is
 * copied there. */
TcStudy *tc_pipeline_run(TcScan *scan, const char *path, const TcPipeline *pipeline,
                         GError **error);

/* Fails unless `study` was made from `scan`, judging by the middle slice. */
gboolean tc_pipeline_check_input(TcScan *scan, TcStudy *study, GError **error);
