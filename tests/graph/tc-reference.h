/* The operations as tc-ops.h words them: one element at a time, in double. */
#pragma once

#include "graph/tc-graph.h"

/* `values` holds, by node id, an array for each node up to `last`, with the leaves filled in. */
void tc_reference_run(const TcNode *last, double **values);
