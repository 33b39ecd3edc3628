/* Brings a request into memory, computing it first if need be. It blocks, so it is for a worker. */
#pragma once

#include "model/tc-contents.h"
#include "model/tc-request.h"

typedef enum {
  TC_ACTIVITY_OPENING,
  TC_ACTIVITY_READING,
  TC_ACTIVITY_COMPUTING,
  TC_ACTIVITY_LOADING, /* a study that was computed before */
  TC_ACTIVITY_NONE,
} TcActivity;

/* One piece of news. What it does not bring is NULL or 0. */
typedef struct {
  TcActivity activity;
  int done, total;
  char *path; /* of the study; told before it is claimed */
  TcStudy *study;
  int slice;
  TcSliceContents contents; /* of that slice */
  GPtrArray *long_axes;
  int iterations;
  char *notice;
} TcNews;

void tc_news_free(TcNews *news);

typedef struct {
  const TcRequest *request;
  GCancellable *cancellable;
  void (*tell)(TcNews *news, gpointer data); /* takes the news over; called on the worker */
  gpointer data;
} TcOpening;

/* Gives the study, for writing where that is allowed. The caller closes it, and then calls
 * tc_path_release() with its path. */
TcStudy *tc_opening_run(const TcOpening *opening, GError **error);
