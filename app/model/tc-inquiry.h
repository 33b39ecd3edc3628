/* A first look at what the user named, to learn what has to be asked before it can be opened. */
#pragma once

#include "model/tc-request.h"

/* At most one of the last three is set. */
typedef struct {
  TcRequest *request;
  GPtrArray *members; /* of TcRequest: it is a folder of several studies or scans */
  GPtrArray *stacks;  /* of TcDicomStack: there is a choice of series */
  gboolean lacks_spacing;
  double spacing_mm[3]; /* what there is of it */
} TcInquiry;

TcInquiry *tc_inquiry_new(const TcRequest *request);

/* Reads headers only, but may read many: it is for a worker. `data` is the TcInquiry. */
gboolean tc_inquiry_run(gpointer data, GError **error);

void tc_inquiry_free(TcInquiry *inquiry);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcInquiry, tc_inquiry_free)
