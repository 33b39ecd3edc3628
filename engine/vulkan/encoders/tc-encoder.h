/* An encoder turns one node into dispatches of the shaders that bear its operation's name. */
#pragma once

#include "graph/tc-ops.h"
#include "vulkan/tc-gpu-schedule.h"

/* A node, or one frame of it: so shapes are those of the spans, not of the node. */
typedef struct {
  TcGpuSchedule *schedule;
  const TcNode *node;
  TcSpan out;
  const TcSpan *in;
  GHashTable *packed;  /* kernels that earlier nodes packed; belongs to tc_encode_conv() */
  gsize scratch_bytes; /* taken so far */
  gboolean too_large;  /* the device cannot run it */
} TcJob;

typedef struct {
  const char *shader;
  int width; /* see tc_width_of() */
  int options[TC_MOST_OPTIONS];
  TcWord arguments[4];
  TcSpan out, in[TC_MOST_INPUTS];
  gsize items; /* one for each thread; or else: */
  int groups, threads;
} TcCall;

void tc_job_call(TcJob *job, const TcCall *call);

/* Room in fp32 until the node is done. */
TcSpan tc_job_scratch(TcJob *job, TcShape shape);

/* Room for a TC_HALF kernel until the run is done. */
TcSpan tc_job_kernel(TcJob *job, TcShape shape);

TcSpan tc_job_table(TcJob *job, const void *data, gsize bytes);

/* The widest vector, of 4, 2 or 1 elements, that divides a number of channels; or several numbers,
 * joined by `|`. */
static inline int tc_width_of(int channels) {
  return channels % 4 == 0 ? 4 : channels % 2 == 0 ? 2 : 1;
}

static inline gsize tc_divide_up(gsize a, gsize b) {
  return (a + b - 1) / b;
}

/* out = scale * the sum of `in` along a TcAxis, or that of its magnitudes. */
void tc_encode_sum(TcJob *job, TcSpan out, TcSpan in, TcAxis axis, float scale, gboolean absolute);

void tc_encode_conv(TcJob *job);
void tc_encode_conv_kernel_gradient(TcJob *job);
void tc_encode_gate(TcJob *job);
void tc_encode_map(TcJob *job);
void tc_encode_mix(TcJob *job);
void tc_encode_reduce(TcJob *job);
void tc_encode_residual(TcJob *job);
void tc_encode_resize(TcJob *job);
void tc_encode_scan(TcJob *job); /* and its gradient */
void tc_encode_softmax(TcJob *job);
void tc_encode_warp(TcJob *job);
void tc_encode_warp_field_gradient(TcJob *job);
void tc_encode_warp_image_gradient(TcJob *job);
