/* The CPU's own kernels. Each splits a node's work into items that any thread may take in any
 * order, with the same result. */
#pragma once

#include "graph/tc-ops.h"

typedef struct {
  void *data;    /* NULL for an absent input */
  TcShape shape; /* with one frame where only the frame at hand is kept */
  gboolean bf16;
} TcTensor;

typedef struct {
  const TcNode *node;
  TcTensor out;
  TcTensor *in;
} TcTask;

typedef struct {
  int items;            /* by frame, for an operation that treats each alone */
  gsize scratch_floats; /* for one item */
} TcNeeds;

typedef struct {
  TcNeeds (*needs)(const TcNode *node);
  void (*run)(const TcTask *task, int item, float *scratch);
} TcKernel;

/* By TcOp, for each instruction set; NULL for leaves, convolutions and whole residuals. */
extern const TcKernel *const tc_kernels_plain[], *const tc_kernels_avx2[],
                                                     *const tc_kernels_avx512[];
