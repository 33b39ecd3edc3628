/* A sum is taken in rounds of short sums, always in the same order. */
#include "vulkan/encoders/tc-encoder.h"

enum {
  MOST_TERMS = 64 /* for one thread */
};

/* As {outer, 1, terms, inner}. */
static TcShape around(TcShape s, TcAxis axis) {
  if (axis == TC_FRAMES)
    return (TcShape){1, 1, s.t, s.y * s.x * s.c};
  if (axis == TC_PIXELS)
    return (TcShape){s.t, 1, s.y * s.x, s.c};
  return (TcShape){s.t * s.y * s.x, 1, s.c, 1};
}

void tc_encode_sum(TcJob *job, TcSpan out, TcSpan in, TcAxis axis, float scale, gboolean absolute) {
  in.shape = around(in.shape, axis);
  int width = tc_width_of(in.shape.c);
  do {
    out.shape = in.shape;
    out.shape.x = tc_divide_up(in.shape.x, MOST_TERMS);
    gboolean last = out.shape.x == 1;
    TcSpan sums = last ? out : tc_job_scratch(job, out.shape);
    tc_job_call(job,
                &(TcCall){"reduce", width, .arguments = {{.f = last ? scale : 1}, {absolute}},
                          .out = sums, .in = {in}, .items = tc_shape_count(sums.shape) / width});
    in = sums;
  } while (in.shape.x > 1);
}

void tc_encode_reduce(TcJob *job) {
  const TcParams *params = &job->node->params;
  float scale = params->mean ? 1.F / around(job->in[0].shape, params->axis).x : 1;
  tc_encode_sum(job, job->out, job->in[0], params->axis, scale, FALSE);
}
