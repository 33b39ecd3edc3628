/* What a person has approved in a study: the masks of ED and ES, and no others. Later edits do not
 * change it, and the file is not kept open. */
#pragma once

#include "study/tc-study.h"
#include "train/tc-subject.h"

typedef struct {
  char *path;
  char *checksum;     /* of the scan */
  char *code;         /* of the patient: see tc-roster.h */
  int frames[2];      /* ED and ES; the same if there is only one */
  TcArray *labels[2]; /* U8 [slice][y][x] */
  gboolean has_truth; /* it is k-space, and its fully sampled images are known */
} TcApproved;

/* Sets `approved` to NULL, and succeeds, if the study is not approved. */
gboolean tc_approved_read(const char *path, TcApproved **approved, GError **error);

/* To train on: the fully sampled images where they are known, else the reconstruction. Only a
 * square of `side_mm` round the heart is kept. */
TcSubject *tc_approved_read_subject(const TcApproved *approved, double side_mm, GError **error);

/* To score on: the study's input, with the approved masks as its labels. */
TcScan *tc_approved_open_scan(const TcApproved *approved, GError **error);

void tc_approved_free(TcApproved *approved);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcApproved, tc_approved_free)
