/* Data consistency goes to k-space and back one coil at a time, so that its scratch is no larger
 * than the images. */
#include "vulkan/encoders/tc-encoder.h"

#include <math.h>

/* Input 4 of fourier.glsl. */
static TcSpan fourier_table(TcJob *job, int rows) {
  g_autoptr(GArray) table = g_array_new(FALSE, FALSE, sizeof(float));
  for (int i = 0; i < rows; i++)
    g_array_append_vals(table, (float[]){cos(2 * G_PI * i / rows), sin(2 * G_PI * i / rows)}, 2);
  for (int left = rows; left > 1;) {
    int factor = left % 4 == 0 ? 4 : 2;
    while (left % factor)
      factor++;
    g_array_append_vals(table, &(float){factor}, 1);
    left /= factor;
  }
  return tc_job_table(job, table->data, sizeof(float) * table->len);
}

/* Input 1 of residual.glsl. */
static TcSpan nearness_table(TcJob *job, int frames) {
  g_autofree float *weights = g_new0(float, frames);
  for (int distance = 1; distance < frames; distance++)
    weights[distance] = powf(MIN(distance, frames - distance), -job->node->params.falloff);
  return tc_job_table(job, weights, sizeof *weights * frames);
}

void tc_encode_residual(TcJob *job) {
  const TcParams *params = &job->node->params;
  TcSpan index = job->in[0], maps = job->in[1], lines = job->in[2], x = job->in[3];
  int frames = index.shape.t, rows = index.shape.y;
  /* Shared memory holds each column twice. Four complex numbers are a whole read of memory. */
  int columns = MIN(4, TC_SHARED_BYTES / (4 * sizeof(float) * rows));
  if (columns == 0) {
    job->too_large = TRUE;
    return;
  }
  TcSpan nearness = nearness_table(job, frames), shares = tc_job_scratch(job, index.shape);
  TcSpan kspace = tc_job_scratch(job, (TcShape){frames, rows, maps.shape.x, 2});
  if (params->share != 0)
    tc_job_call(job, &(TcCall){"residual_shares", 1, .arguments[1].f = params->share, .out = shares,
                               .in = {index, nearness}, .items = tc_shape_count(index.shape)});
  TcCall call = {
      .width = 2,
      .options = {rows, columns},
      .arguments = {{0}, {.f = params->share}, {!!params->transposed}, {x.bytes > 0}},
      .in = {index, nearness, maps, [4] = fourier_table(job, rows)},
      .groups = frames * tc_divide_up(maps.shape.x, columns),
      .threads = MIN(TC_MOST_THREADS, tc_divide_up(rows, 32) * 32),
  };
  for (int coil = 0; coil < maps.shape.t; coil++) {
    call.arguments[0].i = coil;
    call.shader = "residual_to_kspace";
    call.out = kspace;
    call.in[3] = lines;
    call.in[5] = x;
    tc_job_call(job, &call);
    call.shader = "residual_to_image";
    call.out = job->out;
    call.in[3] = kspace;
    call.in[5] = shares;
    tc_job_call(job, &call);
  }
}
