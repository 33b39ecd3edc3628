/* The graph as the CPU runs it. Data consistency mixes the frames, but only through the acquired
 * lines. Cut in two there, each half treats frames alone, and joins the run before or after it. */
#pragma once

#include "graph/tc-graph.h"

typedef struct {
  TcGraph *graph;
  TcNode **nodes; /* by id in the original graph; NULL for one that is not needed */
} TcLowering;

/* FALSE if a tensor would be too large. Clear it in either case. */
gboolean tc_lowering_init(TcLowering *lowering, TcNode *const *outputs, int n_outputs);
void tc_lowering_clear(TcLowering *lowering);
