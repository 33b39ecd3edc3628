/* Groupwise motion in the graph, shared by the network and its losses. Fields follow tc-motion.h,
 * but those on the coarse grid are in its own cells, of TC_MOTION_STEP pixels. */
#pragma once

#include "graph/tc-ops.h"

typedef struct {
  TcNode *velocity, *to_frame, *to_template; /* on the coarse grid */
} TcTransform;

/* Integrates a velocity and its negative by scaling and squaring. */
TcTransform tc_transform_new(TcNode *velocity);

/* The field that follows `first` and then `second`. */
TcNode *tc_compose(TcNode *first, TcNode *second);

/* A coarse field on a grid `factor` times as fine, in that grid's pixels. */
TcNode *tc_refine(TcNode *field, int factor);

/* image[x + 1] - image[x] and the same along y, as two sets of channels, on a grid one smaller. */
TcNode *tc_differences(TcNode *image);
