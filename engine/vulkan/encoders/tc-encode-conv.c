/* The tiles chosen here fit TC_SHARED_BYTES; the shaders say what they hold. */
#include "vulkan/encoders/tc-encoder.h"

enum {
  PADDING = 16 /* a packed kernel's channels are a multiple of this */
};

/* Packed once a run, however many iterations of the cascade use it. */
static TcSpan packed_kernel(TcJob *job) {
  gboolean transposed = !!job->node->params.transposed;
  gpointer key = GINT_TO_POINTER(2 * job->node->inputs[1]->id + transposed);
  const TcSpan *known = g_hash_table_lookup(job->packed, key);
  if (known)
    return *known;
  TcShape shape = job->in[1].shape;
  shape.x = tc_divide_up(job->in[0].shape.c, PADDING) * PADDING;
  shape.c = tc_divide_up(job->out.shape.c, PADDING) * PADDING;
  TcSpan packed = tc_job_kernel(job, shape);
  tc_job_call(job, &(TcCall){"conv_pack", 1, .arguments = {{transposed}}, .out = packed,
                             .in = {job->in[1]}, .items = tc_shape_count(shape)});
  g_hash_table_insert(job->packed, key, g_memdup2(&packed, sizeof packed));
  return packed;
}

/* The options of conv.glsl and of the two shaders that include it. */
enum {
  SIZE,
  TILE_CHANNELS,
  TILE_X,
  TILE_Y,
  WHOLE_QUADS,
  MATRIX_M = WHOLE_QUADS,
  MATRIX_N,
  MATRIX_K,
};

static void use_plain_tiles(TcCall *call) {
  call->shader = "conv";
  call->threads = 128;
  call->options[TILE_CHANNELS] = call->in[1].shape.c % 32 == 0 ? 32 : 16;
  call->options[TILE_X] = 8;
  call->options[TILE_Y] = call->threads / (call->options[TILE_CHANNELS] / 4);
  call->options[WHOLE_QUADS] = call->in[0].shape.c % 4 == 0;
}

static void use_matrix_tiles(TcCall *call, const TcMatrices *matrices) {
  int channels = call->in[1].shape.c;
  call->shader = "conv_matrix";
  call->threads = 4 * matrices->subgroup_size;
  call->options[TILE_CHANNELS] = channels % 48 == 0 ? 48 : channels % 32 == 0 ? 32 : 16;
  call->options[TILE_X] = call->options[TILE_Y] = 16;
  call->options[MATRIX_M] = matrices->m;
  call->options[MATRIX_N] = matrices->n;
  call->options[MATRIX_K] = matrices->k;
}

void tc_encode_conv(TcJob *job) {
  const TcMatrices *matrices = &job->schedule->traits.matrices;
  TcSpan x = job->in[0], kernel = packed_kernel(job), bias = job->in[2], addend = job->in[3];
  TcCall call = {
      .width = tc_width_of(job->out.shape.c),
      .options[SIZE] = kernel.shape.t,
      .arguments = {{bias.bytes > 0}, {addend.bytes > 0}, {!!job->node->params.relu}},
      .out = job->out,
      .in = {x, kernel, bias, addend},
  };
  call.in[3].half = job->out.half; /* even if absent, so that it is the same pipeline */
  if (matrices->m && x.shape.c % 8 == 0)
    use_matrix_tiles(&call, matrices);
  else
    use_plain_tiles(&call);
  call.groups = kernel.shape.c / call.options[TILE_CHANNELS] *
                tc_divide_up(x.shape.x, call.options[TILE_X]) *
                tc_divide_up(x.shape.t * x.shape.y, call.options[TILE_Y]);
  tc_job_call(job, &call);
}

/* Enough workgroups to fill a large GPU, but each with a few tiles to be worth its partial sums,
 * and none with so many that lavapipe cuts its loop short, which it does after 65,535 rounds. */
static int count_shares(gsize tiles, gsize blocks) {
  gsize shares = MIN(tc_divide_up(1024, blocks), tc_divide_up(tiles, 8));
  return MAX(shares, tc_divide_up(tiles, 256));
}

void tc_encode_conv_kernel_gradient(TcJob *job) {
  TcShape x = job->in[0].shape, kernel = job->out.shape;
  int blocks = tc_divide_up(kernel.x, 32) * tc_divide_up(kernel.c, 32);
  int shares = count_shares(tc_divide_up(x.x, 8) * tc_divide_up(x.t * x.y, 8), blocks);
  TcSpan sums = tc_job_scratch(job, (TcShape){shares, kernel.t * kernel.y, kernel.x, kernel.c});
  tc_job_call(job, &(TcCall){"conv_kernel_gradient", tc_width_of(kernel.c),
                             .options = {kernel.t, x.c % 4 == 0}, .out = sums,
                             .in = {job->in[0], job->in[1]}, .groups = shares * blocks,
                             .threads = 64 * kernel.t});
  tc_encode_sum(job, job->out, sums, TC_FRAMES, 1, FALSE);
}
