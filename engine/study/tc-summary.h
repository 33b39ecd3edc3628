/* One row of a list of studies. Saving stores it, so reading it touches no slice. */
#pragma once

#include "study/tc-review.h"

typedef struct {
  gboolean computed; /* FALSE if the study holds only input */
  TcStatus status;
  double lv_ef_percent;                         /* NAN if unknown */
  int warnings;                                 /* how many the checks gave */
  guint checks;                                 /* which checks gave them: 1 << TcCheck for each */
  char *flag_comment;                           /* NULL unless flagged */
  char *patient_name, *patient_id, *study_date; /* each may be NULL */
  char *created;                                /* ISO 8601, UTC */
} TcSummary;

/* Fails with TC_ERROR_INVALID on a file that is no study. Any thread. */
TcSummary *tc_summary_read(const char *path, GError **error);

void tc_summary_free(TcSummary *summary);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcSummary, tc_summary_free)
