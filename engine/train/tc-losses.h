/* The paper's losses, added to the graph of a sample (see tc-sample.h). */
#pragma once

#include "network/tc-instance.h"
#include "train/tc-recipe.h"

typedef struct {
  TcNode *total;             /* over iterations i of n, weighted by 2^(i-n) */
  TcNode *last[TC_N_LOSSES]; /* each loss at the last iteration; NULL where it is not used */
} TcLosses;

gboolean tc_losses_add(TcInstance *instance, const TcTrainingStage *stage, int iterations,
                       TcLosses *losses, GError **error);
