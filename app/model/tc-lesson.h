/* One run of learning from approved studies, on a worker. Main thread only. The fields may be read.
 *
 * Signals: "progressed"; "finished" (const GError *), after which `learnt` is set or never is. */
#pragma once

#include "learn/tc-learn.h"

#define TC_TYPE_LESSON (tc_lesson_get_type())
G_DECLARE_FINAL_TYPE(TcLesson, tc_lesson, TC, LESSON, GObject)

struct _TcLesson {
  GObject parent;

  char *text; /* what is going on */
  double fraction;
  GArray *losses; /* a double for each step, NAN until it is taken */
  TcLearnt *learnt;
  GCancellable *cancellable;

  /*< private >*/
  GStrv paths;
  int steps;
};

/* Starts from the adopted model. */
TcLesson *tc_lesson_new(const char *const *paths, int steps);
