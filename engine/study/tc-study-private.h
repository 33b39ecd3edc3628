/* The inside of a study, for the files of this folder. */
#pragma once

#include "study/tc-journal.h"
#include "study/tc-snapshot.h"
#include "study/tc-store.h"
#include "study/tc-tracer.h"

/* Locks are taken in the order in which they are listed. */
struct TcStudy {
  char *path;
  TcStudyInfo info;

  GRecMutex save_lock;
  gint64 saved_revision;

  GRecMutex lock;
  TcJournal *journal; /* NULL unless open for writing */
  gboolean complete;
  double acceleration;
  TcWork *work;
  gboolean *computed;     /* for each slice, while the study is not complete */
  TcResult **predictions; /* for each slice; NULL until read */
  TcArray **labels;       /* likewise, with the corrections */

  GRecMutex file_lock;
  TcH5 file; /* read-only, or the draft that the pipeline is filling */
};

/* Holds a lock to the end of the block. */
#define TC_HOLD(mutex)                                                                             \
  G_GNUC_UNUSED g_autoptr(GRecMutexLocker) G_PASTE(locker_, __LINE__) =                            \
      g_rec_mutex_locker_new(mutex)

/* tc-study.c */

/* Takes over what `info` holds. It has no file yet, and no work. */
TcStudy *tc_study_new(const char *path, const TcStudyInfo *info);

/* Like tc_study_open(), but also takes a study that holds only input, and leaves locking to the
 * caller. */
TcStudy *tc_study_load(const char *path, GError **error);

/* Takes over `file`. */
void tc_study_set_file(TcStudy *study, TcH5 file);

/* tc-study-save.c */

/* Writes the review and its figures into `draft`, and says which revision that was. */
gboolean tc_study_write_work(TcStudy *study, TcDraft *draft, gint64 *revision, GError **error);

/* What lies at `path`, which the caller has locked and means to replace: NULL or a study. Fails on
 * anything else. */
gboolean tc_study_load_replaced(const char *path, TcStudy **replaced, GError **error);

/* tc-review.c */

/* The chosen phases, with those that are unknown worked out from the masks. */
TcPhases tc_study_find_phases(TcStudy *study);

/* tc-summary.c */

/* Fills in the status and the figures. */
void tc_summary_measure(TcSummary *summary, const TcSnapshot *snapshot);

/* tc-input.c */

/* A scan that says what `info` says, and has no reader yet. */
TcScan *tc_scan_from_info(const TcStudyInfo *info, GError **error);

/* The study that a scan from tc_input_from_study() reads, or NULL. */
TcStudy *tc_input_get_study(const TcScan *scan);

/* tc-tracer.c */

/* For the pipeline, which has the model at hand and wants only the last iteration. */
TcTracer *tc_tracer_new_for_model(TcStudy *study, const TcModel *model, TcDevice *device);
TcResult *tc_tracer_run(TcTracer *tracer, int slice, GError **error);

/* tc-inherit.c */

gboolean tc_arrays_are_equal(const TcArray *a, const TcArray *b);

/* These make sure that the work in `old` fits the study that is to take it over. */
gboolean tc_study_check_same_grid(TcStudy *study, TcStudy *old, GError **error);
gboolean tc_study_check_same_input(TcStudy *old, int slice, const TcSliceInput *input,
                                   GError **error);

/* Gives `study` the work in `old`. Approved masks stay as they were, whatever is predicted now. */
gboolean tc_study_inherit_work(TcStudy *study, TcStudy *old, GError **error);
