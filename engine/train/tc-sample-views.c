/* Batches for the locator and the segmentation network alone: ED and ES of several slices. */
#include "train/tc-sample.h"

#include "base/tc-blur.h"
#include "base/tc-random.h"
#include "network/tc-view.h"

#include <math.h>

enum {
  CHANNELS = 4
};

/* Any turn and mirror, some zoom and stretch, and a centre that is not quite the heart's. */
static TcView choose_view(const TcSampler *sampler, const TcSubject *subject, TcShape shape) {
  const TcModelViews *views = tc_model_get_views(sampler->model);
  gboolean coarse = sampler->stage->task == TC_TASK_LOCATE;
  double step_mm = (coarse ? views->survey_mm : views->box_mm) *
                   exp(tc_sample_jitter(sampler, coarse ? 0.35 : 0.22));
  TcView view =
      tc_view_new(shape.x, shape.y, subject->heart, step_mm, subject->geometry.spacing_mm);
  float per_x = view.across.x, per_y = view.down.y;
  double angle = tc_sample_jitter(sampler, G_PI), stretch = exp(tc_sample_jitter(sampler, 0.08));
  double mirror = tc_sample_chance(sampler, 0.5) ? -1 : 1, wander = coarse ? 0.35 : 0.09;
  view.across = (TcPoint){per_x * cos(angle) * stretch, per_y * sin(angle) * stretch};
  view.down =
      (TcPoint){-mirror * per_x * sin(angle) / stretch, mirror * per_y * cos(angle) / stretch};
  view.centre.x += per_x * shape.x * tc_sample_jitter(sampler, wander);
  view.centre.y += per_y * shape.y * tc_sample_jitter(sampler, wander);
  return view;
}

/* Adds a long wave along each axis. */
static void bend(const TcSampler *sampler, TcArray *field, float pixels_per_step) {
  int ny = field->dims[1], nx = field->dims[2];
  for (int axis = 0; axis < 2; axis++) {
    float size = tc_sample_jitter(sampler, 2.5) * pixels_per_step,
          start = tc_sample_jitter(sampler, G_PI);
    float along_x = tc_sample_jitter(sampler, 0.1), along_y = tc_sample_jitter(sampler, 0.1);
    for (int y = 0; y < ny; y++)
      for (int x = 0; x < nx; x++)
        field->f32[2 * (y * nx + x) + axis] += size * sinf(start + along_x * x + along_y * y);
  }
}

/* Blur and noise, as a reconstruction or a poorer scanner leaves them. */
static void degrade(const TcSampler *sampler, TcArray *views, int first) {
  int ny = views->dims[1], nx = views->dims[2];
  gboolean blurred = tc_sample_chance(sampler, 0.35);
  float sigma_x = fabs(tc_sample_jitter(sampler, 1.2)),
        sigma_y = fabs(tc_sample_jitter(sampler, 1.2));
  float noise = tc_sample_chance(sampler, 0.35) ? tc_sample_jitter(sampler, 0.1) : 0;
  for (int frame = first; frame < first + 2; frame++) {
    float *view = tc_array_at(views, frame);
    for (int i = 0; noise != 0 && i < ny * nx; i++) {
      guint32 bits = g_rand_int(sampler->random);
      for (int c = 0; c < 3; c++, bits >>= 10)
        if (view[i * CHANNELS + c] > 0)
          view[i * CHANNELS + c] =
              fabsf(view[i * CHANNELS + c] + noise * ((bits & 1023) / 512.F - 1));
    }
    if (blurred)
      tc_blur(view, nx, ny, CHANNELS, sigma_x, sigma_y);
  }
}

/* Flow and off-resonance leave bright or dark patches that hide a part of the wall. */
static void blotch(const TcSampler *sampler, TcArray *views, int frame) {
  int ny = views->dims[1], nx = views->dims[2];
  float left = nx * (0.5 + tc_sample_jitter(sampler, 0.25)),
        top = ny * (0.5 + tc_sample_jitter(sampler, 0.25));
  float width = tc_random_scale(sampler->random, 4, 12),
        length = tc_random_scale(sampler->random, 6, 30);
  float angle = tc_sample_jitter(sampler, G_PI), along_x = cosf(angle), along_y = sinf(angle);
  float tone = 0.45 + tc_sample_jitter(sampler, 0.45), depth = 0.6 + tc_sample_jitter(sampler, 0.3);
  float *pixel = tc_array_at(views, frame);
  for (int y = 0; y < ny; y++)
    for (int x = 0; x < nx; x++, pixel += CHANNELS) {
      float u = ((x - left) * along_x + (y - top) * along_y) / length;
      float v = ((y - top) * along_x - (x - left) * along_y) / width;
      *pixel += depth * MAX(1 - u * u - v * v, 0) * (tone * pixel[3] - *pixel);
    }
}

/* Ends the field of view along a line, which in a coarse view may leave out the heart. */
static void cut(const TcSampler *sampler, TcArray *views, TcArray *labels, int first) {
  int ny = views->dims[1], nx = views->dims[2];
  double angle = tc_sample_jitter(sampler, G_PI), along_x = cos(angle), along_y = sin(angle);
  double edge =
      nx * (sampler->stage->task == TC_TASK_LOCATE ? tc_sample_jitter(sampler, 0.25)
                                                   : 0.3 + tc_sample_jitter(sampler, 0.15));
  for (int row = first * ny; row < (first + 2) * ny; row++)
    for (int x = 0; x < nx; x++)
      if ((x - nx / 2.0) * along_x + (row % ny - ny / 2.0) * along_y > edge) {
        memset(views->f32 + (row * nx + x) * CHANNELS, 0, sizeof(float) * CHANNELS);
        memset(labels->f32 + (row * nx + x) * TC_N_LABELS, 0, sizeof(float) * TC_N_LABELS);
      }
}

/* In an undersampled scan the neighbours are view-shared, which smears them over time. */
static void smear_neighbours(const TcSampler *sampler, TcArray *views, int first) {
  float *ed = tc_array_at(views, first), *es = tc_array_at(views, first + 1);
  float share = fabs(tc_sample_jitter(sampler, 0.3));
  for (int i = 0; i < views->dims[1] * views->dims[2]; i++)
    for (int c = i * CHANNELS + 1; c <= i * CHANNELS + 2; c++) {
      float moved = share * (es[c] - ed[c]);
      ed[c] += moved;
      es[c] -= moved;
    }
}

/* Puts in place of the body something with no heart: noise, and a few plain or mottled shapes. */
static void make_decoy(const TcSampler *sampler, TcArray *views, TcArray *labels, int first) {
  int ny = views->dims[1], nx = views->dims[2], pixels = ny * nx;
  g_autofree float *picture = g_new0(float, pixels), *mottle = g_new(float, pixels);
  for (int i = 0; i < pixels; i++)
    mottle[i] = tc_sample_jitter(sampler, 1);
  float grain = tc_random_scale(sampler->random, 0.5, 4),
        depth = grain * tc_sample_jitter(sampler, 4);
  tc_blur(mottle, nx, ny, 1, grain, grain);
  for (int shapes = g_rand_int_range(sampler->random, 0, 4); shapes > 0; shapes--) {
    float left = nx * (0.5 + tc_sample_jitter(sampler, 0.2)),
          top = ny * (0.5 + tc_sample_jitter(sampler, 0.2));
    float radius = nx * tc_random_scale(sampler->random, 0.05, 0.4),
          stretch = exp(tc_sample_jitter(sampler, 0.4));
    float brightness = g_rand_double(sampler->random),
          texture = tc_sample_chance(sampler, 0.5) ? depth : 0;
    for (int y = 0, i = 0; y < ny; y++)
      for (int x = 0; x < nx; x++, i++)
        if (hypotf((x - left) * stretch, y - top) < radius)
          picture[i] = brightness * (1 + texture * mottle[i]);
  }
  float noise = tc_random_scale(sampler->random, 0.01, 0.3);
  for (int i = 0; i < 2 * pixels; i++) {
    float *view = (float *)tc_array_at(views, first) + i * CHANNELS;
    float *label = (float *)tc_array_at(labels, first) + i * TC_N_LABELS;
    for (int c = 0; c < 3; c++)
      view[c] = view[c] > 0
                    ? fabs(picture[i % pixels] + noise * (0.7 + tc_sample_jitter(sampler, 1)))
                    : 0;
    for (TcLabel other = 0; other < TC_N_LABELS; other++)
      label[other] = other == TC_LABEL_NONE ? view[3] : 0;
  }
}

/* One of the two outermost slices at either end, where most mistakes are made, or else any. */
static int choose_slice(const TcSampler *sampler, int slices) {
  int slice = g_rand_int_range(sampler->random, 0, slices);
  if (sampler->stage->ends_share == 0 || !tc_sample_chance(sampler, sampler->stage->ends_share))
    return slice;
  return g_rand_boolean(sampler->random) ? slice % 2 : slices - 1 - slice % 2;
}

static void add_pair(const TcSampler *sampler, TcShape shape, TcArray *views, TcArray *labels,
                     int first) {
  const TcSubject *subject = tc_sample_subject(sampler);
  int slice = choose_slice(sampler, subject->geometry.slices);
  TcView view = choose_view(sampler, subject, shape);
  g_autoptr(TcArray) field = tc_view_field(&view);
  if (tc_sample_chance(sampler, 0.4))
    bend(sampler, field, hypotf(view.across.x, view.across.y));

  int side = tc_sample_chance(sampler, 0.5) ? 1 : -1;
  const TcArray *slices[3] = {subject->images->pdata[slice]};
  for (int c = 1; c < 3; c++, side = -side)
    slices[c] = tc_sample_neighbour(sampler, subject, slice, side);
  for (int phase = 0; phase < 2; phase++) {
    float *out = tc_array_at(views, first + phase);
    for (int c = 0; c < 3; c++)
      if (slices[c])
        tc_view_read_image(field, slices[c], subject->phases[phase], out + c, CHANNELS);
    tc_view_read_extent(field, subject->geometry.nx, subject->geometry.ny, out + 3, CHANNELS);
    tc_view_read_labels(field, subject->labels[phase], slice, tc_array_at(labels, first + phase));
  }
  if (sampler->stage->task == TC_TASK_LOCATE && tc_sample_chance(sampler, 0.12))
    make_decoy(sampler, views, labels, first);
  if (sampler->stage->blotch_share > 0 && tc_sample_chance(sampler, sampler->stage->blotch_share))
    for (int count = 0; count < 4; count++)
      blotch(sampler, views, first + count % 2);
  tc_sample_shade(sampler, views, first, 2, 3);
  if (tc_sample_chance(sampler, 0.3))
    smear_neighbours(sampler, views, first);
  if (tc_sample_chance(sampler, 0.15))
    cut(sampler, views, labels, first);
  degrade(sampler, views, first);
}

TcSample tc_sample_views(const TcSampler *sampler) {
  const GArray *shapes = sampler->stage->shapes;
  TcShape shape = g_array_index(shapes, TcShape, g_rand_int_range(sampler->random, 0, shapes->len));
  TcArray *views = tc_array_new(TC_F32, shape.t, shape.y, shape.x, CHANNELS);
  TcArray *labels = tc_array_new(TC_F32, shape.t, shape.y, shape.x, TC_N_LABELS);
  for (int first = 0; first < shape.t; first += 2)
    add_pair(sampler, shape, views, labels, first);

  /* In a whole cine a frame's neighbours in time lie between itself and the other phase. */
  TcSample sample = {tc_inputs_new(), tc_sample_chance(sampler, 0.5) ? 1 : 2};
  tc_inputs_set(sample.inputs, labels, "labels");
  if (sampler->stage->task == TC_TASK_LOCATE)
    tc_inputs_set(sample.inputs, views, "survey");
  else
    tc_inputs_set(sample.inputs, views, "view.%d", tc_model_get_iterations(sampler->model));
  return sample;
}
