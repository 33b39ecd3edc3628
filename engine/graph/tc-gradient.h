/* Gradients, as more nodes of the same graph. */
#pragma once

#include "graph/tc-graph.h"

/* Sets gradients[i] to the gradient of the sum of `loss` by sources[i], or to NULL where the loss
 * does not depend on it. A gradient has the shape and precision of its source. */
void tc_gradients(TcNode *loss, TcNode *const *sources, int n_sources, TcNode **gradients);
