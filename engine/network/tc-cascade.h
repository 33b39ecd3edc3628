/* Runs a model on a stack, for any slice, in any order, as often as wanted.
 *
 * The first run surveys the whole stack for the heart. After that each slice is independent, and
 * gives the same result whenever it is run. One thread at a time. */
#pragma once

#include "base/tc-geometry.h"
#include "base/tc-result.h"
#include "graph/tc-backend.h"
#include "network/tc-model.h"
#include "network/tc-stack.h"

typedef struct TcCascade TcCascade;

/* `backend` is borrowed, and like `data` outlives the cascade. Unknown spacing is taken to be
 * typical. */
TcCascade *tc_cascade_new(const TcModel *model, TcBackend *backend, const TcGeometry *geometry,
                          TcSliceReader read, gpointer data);

/* The last iteration's result. */
TcResult *tc_cascade_run(TcCascade *cascade, int slice, GError **error);

/* Everything on the way to that result. */
typedef struct {
  TcArray *zero_filled; /* C32 [frame][y][x]; NULL for a fully sampled slice */
  TcArray *view_shared; /* where the cascade starts; likewise */
  GPtrArray *results;   /* a TcResult for each iteration */
  GPtrArray *augmented; /* each iteration's motion-augmented images; empty if fully sampled */
} TcTrace;

TcTrace *tc_cascade_trace(TcCascade *cascade, int slice, GError **error);
void tc_trace_free(TcTrace *trace);

/* After a run: whether the survey found a heart. Without one, all labels are TC_LABEL_NONE. */
gboolean tc_cascade_found_heart(const TcCascade *cascade);

void tc_cascade_free(TcCascade *cascade);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcTrace, tc_trace_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcCascade, tc_cascade_free)
