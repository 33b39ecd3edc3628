/* The operations in which a thread works out a few numbers by itself. */
#include "vulkan/encoders/tc-encoder.h"

/* The node's own inputs, and a thread for each vector of its output. */
static TcCall call_for(const TcJob *job, const char *shader) {
  int width = tc_width_of(job->out.shape.c);
  TcCall call = {shader, width, .out = job->out, .items = tc_shape_count(job->out.shape) / width};
  for (int i = 0; i < job->node->n_inputs; i++)
    call.in[i] = job->in[i];
  return call;
}

static gsize pixels_of(TcSpan span) {
  return tc_shape_count(span.shape) / span.shape.c;
}

void tc_encode_map(TcJob *job) {
  const TcParams *params = &job->node->params;
  TcCall call = call_for(job, "map");
  call.options[0] = params->function;
  call.options[1] = (job->in[0].shape.c == 1) | (job->in[1].shape.c == 1) << 1;
  call.arguments[0].f = params->scale;
  call.arguments[1].f = params->offset;
  tc_job_call(job, &call);
}

void tc_encode_softmax(TcJob *job) {
  TcCall call = call_for(job, "softmax");
  call.items = pixels_of(job->out);
  tc_job_call(job, &call);
}

void tc_encode_gate(TcJob *job) {
  TcCall call = call_for(job, "gate");
  tc_job_call(job, &call);
}

void tc_encode_scan(TcJob *job) {
  TcShape x = job->in[0].shape;
  int period = job->node->params.size ? job->node->params.size : x.t;
  TcCall call = call_for(job, tc_op_name(job->node->op));
  call.width = tc_width_of(x.c / 4); /* a vector runs one way in time */
  call.items = tc_shape_count(x) / 2 / period / call.width;
  call.arguments[0].i = period;
  call.arguments[1].f = TC_SCAN_LEAST_UPDATE;
  tc_job_call(job, &call);
}

void tc_encode_resize(TcJob *job) {
  const TcParams *params = &job->node->params;
  TcCall call = call_for(job, "resize");
  call.options[0] = !!params->transposed;
  call.arguments[0].i = params->size;
  call.arguments[1].f = params->scale;
  tc_job_call(job, &call);
}

void tc_encode_warp(TcJob *job) {
  TcCall call = call_for(job, "warp");
  tc_job_call(job, &call);
}

void tc_encode_warp_field_gradient(TcJob *job) {
  TcCall call = call_for(job, "warp_field_gradient");
  call.width = tc_width_of(job->in[0].shape.c);
  call.items = pixels_of(job->out);
  tc_job_call(job, &call);
}

void tc_encode_warp_image_gradient(TcJob *job) {
  enum {
    CLEAR,
    SCATTER,
    TO_FLOAT
  };
  TcSpan gradient = job->in[2];
  TcCall call = call_for(job, "warp_image_gradient");
  call.width = 1;
  call.in[3] = tc_job_scratch(job, (TcShape){gradient.shape.t, 1, 1, gradient.shape.c});
  tc_encode_sum(job, call.in[3], gradient, TC_PIXELS, 1, TRUE);
  for (int stage = CLEAR; stage <= TO_FLOAT; stage++) {
    call.options[0] = stage;
    call.items = tc_shape_count(stage == SCATTER ? gradient.shape : job->out.shape);
    tc_job_call(job, &call);
  }
}
