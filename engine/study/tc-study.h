/* One examination in its study file: the input, what the network predicted and, in tc-review.h,
 * what people made of it. docs/study-file.md describes the file.
 *
 * Opening reads only the headers; slices are read on demand. A study is reference-counted, and any
 * thread may call any function at any time, also while tc_pipeline_run() is still filling it. */
#pragma once

#include "base/tc-result.h"
#include "io/tc-scan.h"
#include "network/tc-model.h"

typedef struct TcStudy TcStudy;

/* What came with the input. It never changes. Unknown numbers are NAN, unknown text is NULL. */
typedef struct {
  char *format; /* of the input: "BART", "DICOM", ... */
  TcGeometry geometry;
  TcPatient patient;      /* as the input states it; TcChoices has what a person typed */
  int coils;              /* of the input, 0 if it is images; stored lines may have fewer */
  gboolean synthetic;     /* the phantom */
  gboolean simulated;     /* k-space that was computed from images */
  gboolean has_reference; /* the fully sampled original of undersampled lines */
  int ed_frame, es_frame; /* as the input states them, else -1 */
  TcArray *ed_labels;     /* the reference labels of those frames, U8 [slice][y][x], or NULL */
  TcArray *es_labels;
  GStrv notes;        /* choices made while reading, for the user to see; never NULL */
  char *dicom_source; /* see TcScan */
  char *created;      /* ISO 8601, UTC */
  char *model_name;   /* NULL in a study that holds only input, as `simulate` writes */
} TcStudyInfo;

typedef enum {
  TC_STUDY_READ,  /* sees the study as it was on opening, edits not yet folded in included */
  TC_STUDY_WRITE, /* fails with TC_ERROR_BUSY while anyone else has it open for writing */
} TcStudyAccess;

/* Whether the file says that it is a study, computed or not. Cheap. */
gboolean tc_is_study(const char *path);

/* A study that holds only input is refused with TC_ERROR_UNSUPPORTED: it is for tc_input_open(). */
TcStudy *tc_study_open(const char *path, TcStudyAccess access, GError **error);

/* Folds the journal into the file, if there is anything in it. This copies the file, so the window
 * calls it from a worker thread, some seconds after an edit; editing goes on meanwhile. Edits are
 * safe without it. */
gboolean tc_study_save(TcStudy *study, GError **error);

/* Saves, and lets the next writer in even if that fails. The study can still be read. Dropping the
 * last reference without closing leaves the journal for the next opening. */
gboolean tc_study_close(TcStudy *study, GError **error);

/* Writes the study as it now is to another file, which must not hold a person's work. */
gboolean tc_study_save_copy(TcStudy *study, const char *path, GError **error);

TcStudy *tc_study_ref(TcStudy *study);
void tc_study_unref(TcStudy *study);

const char *tc_study_get_path(const TcStudy *study);
const TcStudyInfo *tc_study_get_info(const TcStudy *study);

/* Open for writing, complete and not yet closed. */
gboolean tc_study_is_editable(TcStudy *study);

/* All lines over the acquired ones: 1 if fully sampled. Known once the first slice is ready. */
double tc_study_get_acceleration(TcStudy *study);

/* FALSE only while the pipeline has yet to reach the slice, or never did. */
gboolean tc_study_has_result(TcStudy *study, int slice);

/* The last iteration as the network gave it, without corrections: tc_study_get_labels() has those.
 * The images are read from the file at each call, so keep the reference. */
TcResult *tc_study_read_result(TcStudy *study, int slice, GError **error);

/* The same with `images` NULL. It is read once and then belongs to the study. */
const TcResult *tc_study_get_prediction(TcStudy *study, int slice, GError **error);

/* The input, as in tc-scan.h: lines if `coils` is above 0, else images. */
TcLines *tc_study_read_lines(TcStudy *study, int slice, GError **error);
TcArray *tc_study_read_images(TcStudy *study, int slice, GError **error);

/* F32 [frame][y][x], if `has_reference`. */
TcArray *tc_study_read_reference(TcStudy *study, int slice, GError **error);

/* Of TcLongAxis; often empty. */
GPtrArray *tc_study_read_long_axes(TcStudy *study, GError **error);

/* The model that made the predictions. */
TcModel *tc_study_read_model(TcStudy *study, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcStudy, tc_study_unref)
