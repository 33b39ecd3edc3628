/* A graph as a list of shader dispatches on spans of a few buffers, with the barriers between
 * them. It knows the device only by its TcTraits. shaders/tensors.glsl is the other side. */
#pragma once

#include "graph/tc-plan.h"

enum {
  TC_MOST_INPUTS = 12,
  TC_MOST_THREADS = 256,
  TC_SHARED_BYTES = 32768,
  TC_MOST_OPTIONS = 7,
};

/* Of a cooperative matrix product, m x k by k x n. All zero for none. */
typedef struct {
  int m, n, k;
  int subgroup_size;
} TcMatrices;

typedef struct {
  gsize buffer_bytes, span_bytes; /* the largest of each */
  gsize alignment;                /* of a span */
  gboolean half;                  /* TC_HALF tensors are stored in fp16 */
  TcMatrices matrices;
} TcTraits;

typedef enum {
  TC_BUFFER_TABLES,  /* constants, uploaded with the leaves */
  TC_BUFFER_KERNELS, /* packed for the convolutions */
  TC_BUFFER_SCRATCH, /* within one node */
  TC_BUFFER_ARENA,   /* the first piece of the plan's arena; the others follow */
} TcBufferRole;

/* A tensor in a buffer. All zero for one that is absent. */
typedef struct {
  guint buffer;
  gsize offset, bytes;
  TcShape shape;
  gboolean half;
} TcSpan;

/* What tells one pipeline from another. */
typedef struct {
  const char *shader;
  struct {
    int threads, halves, width;
    int options[TC_MOST_OPTIONS];
  } constants; /* by constant_id */
} TcVariant;

typedef union {
  int i;
  float f;
} TcWord;

typedef struct {
  TcShape shapes[5]; /* of the output and the first inputs */
  TcWord arguments[4];
} TcPushConstants;

typedef struct {
  const TcNode *node;
  TcVariant variant;
  TcPushConstants push;
  TcSpan out, in[TC_MOST_INPUTS];
  guint groups;
  gboolean waits; /* for all that came before */
} TcDispatch;

typedef struct {
  TcTraits traits;
  TcPlan *plan;
  GArray *dispatches;
  GArray *buffer_bytes; /* a gsize for each buffer; 0 if it is not used */
  GByteArray *tables;   /* what TC_BUFFER_TABLES holds */
} TcGpuSchedule;

/* A node with a tensor larger than a span is taken frame by frame, if its operation allows. */
TcGpuSchedule *tc_gpu_schedule_new(const TcTraits *traits, TcNode *const *outputs, int n_outputs,
                                   GError **error);

/* Where a needed node keeps its tensor. */
TcSpan tc_gpu_schedule_locate(const TcGpuSchedule *schedule, const TcNode *node);

void tc_gpu_schedule_free(TcGpuSchedule *schedule);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcGpuSchedule, tc_gpu_schedule_free)
