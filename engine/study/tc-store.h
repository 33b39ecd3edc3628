/* Where each part of a study lies in its HDF5 file, as docs/study-file.md describes. A reader
 * checks what it reads, so that nothing later has to. */
#pragma once

#include "study/tc-draft.h"
#include "study/tc-summary.h"
#include "study/tc-work.h"

/* tc-store-info.c */

gboolean tc_store_is_study(TcH5 file);

/* Read-only. Refuses what is no study, or one of a newer format. */
TcH5 tc_store_open(const char *path, GError **error);

/* ISO 8601, UTC. */
char *tc_format_now(void);

TcPatient tc_patient_copy(const TcPatient *patient);

void tc_study_info_init(TcStudyInfo *info, const TcScan *scan, const char *model_name);
void tc_study_info_clear(TcStudyInfo *info);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TcStudyInfo, tc_study_info_clear)

/* `info` starts as zeros, and needs clearing even after a failure. */
gboolean tc_store_read_info(TcH5 file, TcStudyInfo *info, GError **error);
gboolean tc_store_write_info(TcDraft *draft, const TcStudyInfo *info, GError **error);

double tc_store_read_acceleration(TcH5 file);
gboolean tc_store_write_acceleration(TcDraft *draft, double acceleration, GError **error);

GPtrArray *tc_store_read_long_axes(TcH5 file, GError **error);
gboolean tc_store_write_long_axes(TcDraft *draft, const GPtrArray *long_axes, GError **error);

TcSex tc_store_get_sex(TcH5 group);
gboolean tc_store_set_sex(TcH5 group, TcSex sex, GError **error);

/* tc-store-slices.c */

/* One slice of the input. */
typedef struct {
  TcLines *lines;     /* either these */
  TcArray *images;    /* or these */
  TcArray *reference; /* may be NULL */
} TcSliceInput;

void tc_slice_input_clear(TcSliceInput *input);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TcSliceInput, tc_slice_input_clear)

gboolean tc_store_write_input(TcDraft *draft, int slice, const TcSliceInput *input, GError **error);
TcLines *tc_store_read_lines(TcH5 file, const TcStudyInfo *info, int slice, GError **error);

/* `part` is "input" or "prediction", and `name` "images" or "reference". */
TcArray *tc_store_read_cine(TcH5 file, const TcGeometry *geometry, const char *part, int slice,
                            const char *name, GError **error);

/* If `unchanged`, the images are the input's, and are stored only once. */
gboolean tc_store_write_result(TcDraft *draft, int slice, const TcResult *result,
                               gboolean unchanged, GError **error);

/* All but the images. */
TcResult *tc_store_read_prediction(TcH5 file, const TcGeometry *geometry, int slice,
                                   GError **error);

/* U8 of that shape, each a TcLabel. */
TcArray *tc_store_read_labels(TcH5 parent, const char *name, int count, const TcGeometry *geometry,
                              GError **error);

GBytes *tc_store_read_model(TcH5 file, GError **error);
gboolean tc_store_write_model(TcDraft *draft, GBytes *model, GError **error);

/* tc-store-work.c */

TcWork *tc_store_read_work(TcH5 file, const TcStudyInfo *info, GError **error);

/* Replaces what was there. Of `summary` it stores the figures. */
gboolean tc_store_write_work(TcDraft *draft, const TcWork *work, const TcSummary *summary,
                             GError **error);

TcSummary *tc_store_read_summary(TcH5 file);
