/* Names the studies of many inputs, in a way that every machine works out alike. */
#pragma once

#include <glib.h>

typedef struct {
  char *input;
  char *study_name; /* "scan.h5", or with the input's folder in front where two would clash */
} TcCohortMember;

/* Of TcCohortMember, which it owns: each input once, sorted by path. */
GPtrArray *tc_cohort_new(const char *const *inputs);
