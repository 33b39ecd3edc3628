/* A fully sampled stack in memory, to draw training samples from. */
#pragma once

#include "base/tc-motion.h"
#include "io/tc-scan.h"

typedef struct {
  TcGeometry geometry;
  GPtrArray *images;  /* for each slice, F32 [frame][y][x] magnitudes in which bright is about 1 */
  GPtrArray *coils;   /* for each slice, C32 [coil][frame][y][x]; empty if there is no real phase */
  int phases[2];      /* the frames of ED and ES, if it has labels */
  TcArray *labels[2]; /* U8 [slice][y][x]; both or neither */
  TcPoint heart;      /* as in TcSurvey; the middle of the image if there are no labels */
} TcSubject;

/* With no slices and no labels yet. */
TcSubject *tc_subject_new(const TcGeometry *geometry);

/* F32 or C32 [frame][y][x]. */
void tc_subject_add_slice(TcSubject *subject, const TcArray *images);

void tc_subject_set_labels(TcSubject *subject, int ed_frame, const TcArray *ed_labels, int es_frame,
                           const TcArray *es_labels);

void tc_subject_free(TcSubject *subject);

/* The paths in a folder, each entry of which is a scan, in the order of their names. Hidden
 * entries, notes (.txt, .md, .csv, .json) and the .hdr beside a .cfl are passed over. */
GPtrArray *tc_subjects_list(const char *folder, GError **error);

/* Their TcSubjects. */
GPtrArray *tc_subjects_open(const char *folder, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcSubject, tc_subject_free)
