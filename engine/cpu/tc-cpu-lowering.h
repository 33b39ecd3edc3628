/* The graph as the CPU runs it. Data consistency mixes the frames, but only through the acquired
 * lines. Cut in two there, each half treats frames alone, and joins the run before or after it.
 * A large enlargement is made again for each reader, as that is quicker than reading it back. */
#pragma once

#include "graph/tc-graph.h"

typedef struct {
  TcGraph *graph;
  TcNode **nodes; /* by id in the original graph; NULL for one that is not needed */
  gsize large_bytes;
} TcLowering;

/* FALSE if a tensor would be too large. Clear it in either case. */
gboolean tc_lowering_init(TcLowering *lowering, TcNode *const *outputs, int n_outputs,
                          gsize large_bytes);
void tc_lowering_clear(TcLowering *lowering);
