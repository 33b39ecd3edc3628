/* Which nodes to run, in which order, and where in one arena each keeps its tensor. */
#pragma once

#include "graph/tc-graph.h"

typedef struct {
  GPtrArray *leaves; /* the inputs and weights that are needed */
  GPtrArray *steps;  /* the other nodes that are needed, in order */
  gssize *offsets;   /* bytes, by node id; -1 for a node that is not needed */
  gsize size;        /* of the arena */
  gsize leaf_size;   /* of its start, where the leaves are */
} TcPlan;

/* Leaves and outputs keep their memory; that of any other node is reused after its last reader.
 * A node never overlaps its inputs. `half_bytes` is the size of a TC_HALF element; for `alignment`
 * and `piece_bytes` see tc_arena_new(). */
TcPlan *tc_plan_new(const TcGraph *graph, TcNode *const *outputs, int n_outputs, gsize half_bytes,
                    gsize alignment, gsize piece_bytes);
void tc_plan_free(TcPlan *plan);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcPlan, tc_plan_free)
