/* The order of a program's work on the CPU, and the place of each tensor.
 *
 * A cine's features are larger than the caches, so one operation after another would stream them
 * all through main memory. But most operations treat each frame alone. A run of those is taken
 * whole for one frame at a time, each thread with frames of its own, and the tensors that are not
 * needed after the run only ever hold that one frame. */
#pragma once

#include "graph/tc-graph.h"

typedef struct {
  int first, end; /* steps */
  gboolean by_frame;
  int frames;
} TcRun;

typedef struct {
  gsize offset;       /* bytes */
  gboolean one_frame; /* it lies in the thread's own arena, and not in the common one */
} TcPlace;

typedef struct {
  GPtrArray *steps; /* the nodes to compute */
  GArray *runs;     /* of TcRun; they cover the steps in order */
  TcPlace *places;  /* by node id. A convolution may lie on its addend, and add in place. */
  gsize common_bytes, thread_bytes;
} TcSchedule;

#define TC_CPU_ALIGNMENT 128

/* Of a lowered graph, in which every node is needed. Runs with a tensor of `large_bytes` or more
 * are taken by frame. */
TcSchedule *tc_schedule_new(TcNode *const *outputs, int n_outputs, gsize half_bytes,
                            gsize large_bytes);
void tc_schedule_free(TcSchedule *schedule);
