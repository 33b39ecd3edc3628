/* A mix is one pass, unless it has more sources than can be bound at once. */
#include "vulkan/encoders/tc-encoder.h"

/* Term in mix.comp. */
typedef struct {
  TcTerm term;
  TcShape source_shape;
  int source, end;
  gboolean half, whole;
} Row;

/* The input of `call` that is `span`, taking a free one if need be; 0 if all are taken. */
static int bind_source(TcCall *call, TcSpan span) {
  span.half = FALSE; /* the table says that, so that all mixes share a few pipelines */
  for (int source = 1; source < TC_MOST_INPUTS; source++) {
    TcSpan *bound = &call->in[source];
    if (!bound->bytes)
      *bound = span;
    if (bound->buffer == span.buffer && bound->offset == span.offset)
      return source;
  }
  return 0;
}

static Row row_of(TcTerm term, TcSpan span, int source, int width) {
  term.dt = (term.dt % span.shape.t + span.shape.t) % span.shape.t;
  int end = term.to + term.channels * (term.layout == TC_TO_DEPTH ? 4 : 1);
  gboolean whole = tc_width_of(term.from | term.to | term.channels | span.shape.c) >= width;
  return (Row){term, span.shape, source, end, span.half, whole};
}

void tc_encode_mix(TcJob *job) {
  const TcNode *node = job->node;
  int width = tc_width_of(job->out.shape.c);
  g_autofree Row *rows = g_new(Row, node->n_inputs);
  for (int first = 0, next = 0; first < node->n_inputs; first = next) {
    TcCall call = {"mix", width, .out = job->out, .items = tc_shape_count(job->out.shape) / width};
    for (; next < node->n_inputs; next++) {
      int source = bind_source(&call, job->in[next]);
      if (!source)
        break;
      rows[next] = row_of(node->terms[next], job->in[next], source, width);
    }
    call.in[0] = tc_job_table(job, rows + first, sizeof *rows * (next - first));
    call.arguments[0].i = next - first;
    call.arguments[1].i = first > 0;
    tc_job_call(job, &call);
  }
}
