/* One slice over the beat. The readout is fully sampled, so a narrow strip is a whole problem. */
#include "train/tc-sample.h"

#include "base/tc-blur.h"
#include "base/tc-random.h"
#include "mri/tc-maps.h"
#include "mri/tc-sampling.h"
#include "mri/tc-simulation.h"
#include "network/tc-view.h"

#include <math.h>

enum {
  SIMULATED_COILS = 6
};

typedef struct {
  const TcSampler *sampler;
  const TcSubject *subject;
  int slice;
  TcShape shape;
  int *frames;    /* the subject's frame for each of the sample's */
  TcView view;    /* the sample's grid, on the subject's images */
  TcArray *field; /* of that view */
} Crop;

static gboolean has_real_phase(const Crop *crop) {
  return crop->subject->coils->len > 0 && crop->sampler->stage->task == TC_TASK_CASCADE;
}

/* Mostly the largest shape that the subject fills. If it fills none, the one that it overfills
 * least, with frames repeated. */
static TcShape choose_shape(const TcSampler *sampler, const TcGeometry *geometry) {
  const GArray *shapes = sampler->stage->shapes;
  TcShape chosen = {0};
  double total = 0;
  for (guint i = 0; i < shapes->len; i++) {
    TcShape shape = g_array_index(shapes, TcShape, i);
    double in_time = (double)shape.t / geometry->frames,
           in_space = shape.y / (MAX(geometry->nx, geometry->ny) + 4.0);
    double weight =
        pow(in_time, in_time > 1 ? -40 : 4) * pow(in_space, in_space > 1 ? -40 : 2) + 1e-200;
    total += weight;
    if (tc_random_chance(sampler->random, weight / total))
      chosen = shape;
  }
  return chosen;
}

/* Evenly spread from ED, with the one nearest to ES moved onto it. */
static int *choose_frames(const TcSubject *subject, int count) {
  int all = subject->geometry.frames, *frames = g_new(int, count);
  for (int t = 0; t < count; t++)
    frames[t] = (subject->phases[0] + (2 * t * all + count) / (2 * count)) % all;
  int systole = (subject->phases[1] - subject->phases[0] + all) % all;
  if (systole > 0)
    frames[CLAMP((2 * systole * count + all) / (2 * all), 1, count - 1)] = subject->phases[1];
  return frames;
}

/* A centre near `wanted` that keeps a span of `reach` pixels within the image, and puts grid points
 * on pixels. */
static float place(float wanted, float reach, int size) {
  float slack = size - reach;
  return roundf(slack > 0 ? CLAMP(wanted - (reach - 1) / 2, 0, slack) : slack / 2) +
         (reach - 1) / 2;
}

/* Quarter turns and mirrors copy pixels, and keep their noise as it is. Sometimes also a zoom and a
 * small turn, which smooth it as a scanner's interpolation does. */
static TcView choose_view(const Crop *crop) {
  const TcSampler *sampler = crop->sampler;
  const TcGeometry *geometry = &crop->subject->geometry;
  gboolean exact = has_real_phase(crop) ||
                   !tc_sample_chance(sampler, sampler->stage->task == TC_TASK_TRACK ? 0.7 : 0.25);
  float step = exact ? 1 : exp(tc_sample_jitter(sampler, 0.35) - 0.1);
  float angle = exact ? 0 : tc_sample_jitter(sampler, 0.4);
  float across = tc_sample_chance(sampler, 0.5) ? -step : step,
        down = tc_sample_chance(sampler, 0.5) ? -step : step;
  TcView view = {crop->shape.x,
                 crop->shape.y,
                 {0, 0},
                 {across * cosf(angle), across * sinf(angle)},
                 {-down * sinf(angle), down * cosf(angle)}};
  TcPoint reach = {step * view.nx, step * view.ny};
  if (tc_sample_chance(sampler, 0.5)) {
    view.across = (TcPoint){view.across.y, view.across.x};
    view.down = (TcPoint){view.down.y, view.down.x};
    reach = (TcPoint){reach.y, reach.x};
  }
  double wander = sampler->stage->losses[TC_LOSS_CARRIED] > 0 ? 0.1 : 0.3;
  view.centre.x = place(crop->subject->heart.x + geometry->nx * tc_sample_jitter(sampler, wander),
                        reach.x, geometry->nx);
  view.centre.y = place(crop->subject->heart.y + geometry->ny * tc_sample_jitter(sampler, wander),
                        reach.y, geometry->ny);
  return view;
}

/* From [frame][y][x][channels] `source`. Beyond its edge the image is mirrored. */
static void read_frames(const Crop *crop, const float *source, int channels, float *out) {
  int nx = crop->subject->geometry.nx, ny = crop->subject->geometry.ny;
  gsize pixels = (gsize)crop->shape.y * crop->shape.x;
  g_autofree TcPoint *points = g_new(TcPoint, pixels);
  for (int y = 0, i = 0; y < crop->shape.y; y++)
    for (int x = 0; x < crop->shape.x; x++) {
      TcPoint point = tc_view_to_image(&crop->view, (TcPoint){x, y});
      points[i++] = (TcPoint){nx - 1 - fabsf(nx - 1 - fabsf(point.x)),
                              ny - 1 - fabsf(ny - 1 - fabsf(point.y))};
    }
  for (int t = 0; t < crop->shape.t; t++)
    for (gsize i = 0; i < pixels; i++, out += channels)
      tc_interpolate(source + (gsize)crop->frames[t] * nx * ny * channels, nx, ny, channels,
                     points[i], out);
}

/* F32 {t, y, x, 1} */
static TcArray *read_magnitude(const Crop *crop) {
  TcArray *cine = tc_array_new(TC_F32, crop->shape.t, crop->shape.y, crop->shape.x, 1);
  read_frames(crop, ((TcArray *)crop->subject->images->pdata[crop->slice])->f32, 1, cine->f32);
  tc_sample_shade(crop->sampler, cine, 0, crop->shape.t, 1);
  return cine;
}

static TcLines *acquire(const Crop *crop, const TcArray *mask, int coils, TcArray **coil_images) {
  const TcSampler *sampler = crop->sampler;
  if (has_real_phase(crop)) {
    const TcArray *source = crop->subject->coils->pdata[crop->slice];
    *coil_images =
        tc_array_new(TC_C32, source->dims[0], crop->shape.t, crop->shape.y, crop->shape.x);
    for (int coil = 0; coil < source->dims[0]; coil++)
      read_frames(crop, tc_array_at(source, coil), 2, tc_array_at(*coil_images, coil));
    return tc_lines_acquire(*coil_images, mask);
  }
  g_autoptr(TcArray) cine = read_magnitude(crop);
  TcSimulation simulation = {.rough = tc_sample_chance(sampler, sampler->stage->rough_share)};
  simulation.coils = coils;
  if (tc_sample_chance(sampler, simulation.coils > 1 ? 0.85 : 0.1))
    simulation.noise = tc_random_scale(sampler->random, 0.002, 0.02);
  *coil_images = tc_simulate_coils(cine, &simulation, sampler->random);
  TcLines *lines = tc_lines_acquire(*coil_images, mask);
  tc_simulate_noise(lines, cine, simulation.noise, sampler->random);
  return lines;
}

static void add_acquisition(const Crop *crop, TcInputs *inputs) {
  const TcSampler *sampler = crop->sampler;
  const TcTrainingStage *stage = sampler->stage;
  TcShape shape = crop->shape;
  double acceleration =
      tc_sample_chance(sampler, 0.3)
          ? tc_random_scale(sampler->random, stage->least_acceleration, stage->most_acceleration)
          : stage->usual_acceleration;
  int coils = tc_sample_chance(sampler, stage->coils_share) ? SIMULATED_COILS : 1;
  double lattice_share = coils > 1 ? stage->coils_lattice_share : stage->lattice_share;
  TcPattern pattern =
      tc_sample_chance(sampler, lattice_share) ? TC_PATTERN_LATTICE : TC_PATTERN_RANDOM;
  g_autoptr(TcArray) mask =
      tc_sampling_mask(shape.t, shape.y, (int)lround(acceleration), pattern, sampler->random);
  g_autoptr(TcArray) coil_images = NULL;
  g_autoptr(TcLines) lines = acquire(crop, mask, coils, &coil_images);
  g_autoptr(TcAcquisition) acquisition = tc_acquisition_new(lines, shape.t * shape.y + shape.y);
  /* Elsewhere in a whole image, something may be brighter than all of this strip. */
  float gain = exp(tc_sample_jitter(sampler, 0.35) - (sampler->plain ? 0 : 0.15));
  for (gsize i = 0; i < acquisition->lines->count; i++)
    acquisition->lines->f32[i] *= gain;
  tc_inputs_set_acquisition(inputs, acquisition);

  g_autoptr(TcArray) truth = tc_maps_combine(acquisition->sensitivities, coil_images);
  g_autoptr(TcArray) magnitude = tc_array_magnitude(truth);
  tc_inputs_set(inputs, tc_pad(truth, shape.y, shape.x, acquisition->scale / gain), "truth");
  tc_inputs_set(inputs, tc_pad(magnitude, shape.y, shape.x, acquisition->scale / gain), "cine");
}

static void add_full_cine(const Crop *crop, TcInputs *inputs) {
  const TcSampler *sampler = crop->sampler;
  TcArray *cine = read_magnitude(crop);
  float gain = exp(tc_sample_jitter(sampler, 0.4));
  for (gsize i = 0; i < cine->count; i++)
    cine->f32[i] *= gain;
  TcArray *seen = tc_array_copy(cine);
  if (tc_sample_chance(sampler, 0.5)) { /* as a reconstruction would give it */
    tc_blur(seen->f32, crop->shape.y, crop->shape.t, crop->shape.x,
            fabs(tc_sample_jitter(sampler, 1.2)), crop->shape.t > 12 ? 0.6F : 0);
  }
  tc_inputs_set(inputs, cine, "cine");
  tc_inputs_set_cine(inputs, sampler->model, seen);
}

static void add_labels(const Crop *crop, TcInputs *inputs) {
  for (int phase = 0; phase < 2; phase++) {
    TcArray *anatomy = tc_array_new(TC_F32, 1, crop->shape.y, crop->shape.x, TC_N_LABELS);
    TcArray *marks = tc_array_new(TC_F32, crop->shape.t, 1, 1, 1);
    int t = 0;
    while (t < crop->shape.t - 1 && crop->frames[t] != crop->subject->phases[phase])
      t++;
    marks->f32[t] = 1;
    if (crop->subject->labels[phase] && (phase == 0 || !crop->sampler->stage->ed_labels_only))
      tc_view_read_labels(crop->field, crop->subject->labels[phase], crop->slice, anatomy->f32);
    tc_inputs_set(inputs, anatomy, "anatomy.%d", phase);
    tc_inputs_set(inputs, marks, "phase.%d", phase);
  }
}

/* The heart's box on the sample's grid, with the neighbouring slices in it. */
static void add_box(const Crop *crop, TcInputs *inputs) {
  const TcSampler *sampler = crop->sampler;
  const TcModelViews *views = tc_model_get_views(sampler->model);
  const TcView *grid = &crop->view;
  const double *spacing = crop->subject->geometry.spacing_mm;
  double grid_mm[2] = {hypot(grid->across.x * spacing[0], grid->across.y * spacing[1]),
                       hypot(grid->down.x * spacing[0], grid->down.y * spacing[1])};
  TcPoint centre = tc_view_from_image(grid, crop->subject->heart);
  centre.x += tc_sample_jitter(sampler, 5);
  centre.y += tc_sample_jitter(sampler, 5);
  int side = views->box_side;
  TcView box = tc_view_new(side, side, centre, views->box_mm * exp(tc_sample_jitter(sampler, 0.15)),
                           grid_mm);
  tc_inputs_set_box(inputs, &box, grid->nx, grid->ny);
  const TcArray *field = g_hash_table_lookup(inputs, "box");

  TcArray *context = tc_array_new(TC_F32, crop->shape.t, side, side, 3);
  g_autoptr(TcArray) cine = tc_array_new(TC_F32, crop->shape.t, grid->ny, grid->nx);
  for (int c = 0, way = tc_sample_chance(sampler, 0.5) ? 1 : -1; c < 2; c++, way = -way) {
    const TcArray *neighbour = tc_sample_neighbour(sampler, crop->subject, crop->slice, way);
    if (!neighbour)
      continue;
    read_frames(crop, neighbour->f32, 1, cine->f32);
    if (sampler->stage->task == TC_TASK_CASCADE) /* about as view sharing blurs along y and time */
      tc_blur(cine->f32, grid->ny, crop->shape.t, grid->nx, 1, crop->shape.t / 20.F);
    for (int t = 0; t < crop->shape.t; t++)
      tc_view_read_image(field, cine, t, (float *)tc_array_at(context, t) + c, 3);
  }
  for (int t = 0; t < crop->shape.t; t++)
    tc_view_read_extent(field, grid->nx, grid->ny, (float *)tc_array_at(context, t) + 2, 3);
  tc_inputs_set(inputs, context, "context");
}

TcSample tc_sample_cine(const TcSampler *sampler) {
  Crop crop = {.sampler = sampler, .subject = tc_sample_subject(sampler)};
  crop.slice = g_rand_int_range(sampler->random, 0, crop.subject->geometry.slices);
  crop.shape = choose_shape(sampler, &crop.subject->geometry);
  g_autofree int *frames = crop.frames = choose_frames(crop.subject, crop.shape.t);
  crop.view = choose_view(&crop);
  g_autoptr(TcArray) field = crop.field = tc_view_field(&crop.view);

  TcSample sample = {tc_inputs_new(), 0};
  if (sampler->stage->task == TC_TASK_CASCADE)
    add_acquisition(&crop, sample.inputs);
  else
    add_full_cine(&crop, sample.inputs);
  add_labels(&crop, sample.inputs);
  if (tc_stage_uses_masks(sampler->stage))
    add_box(&crop, sample.inputs);
  return sample;
}
