#include "phantom/tc-phantom.h"

#include "base/tc-random.h"
#include "phantom/tc-phantom-tissue.h"

#include <math.h>
#include <string.h>

#define HEART_RATE_BPM 66.0
#define FULL_SCALE 400.0F /* of the order of a scanner's grey values */
#define NOISE 0.011F
#define NOISE_TABLE 65536

TcGeometry tc_phantom_geometry(const TcPhantom *phantom) {
  TcGeometry geometry =
      tc_geometry_of_size(phantom->nx, phantom->ny, phantom->slices, phantom->frames);
  double side = MIN(phantom->nx, phantom->ny);
  geometry.spacing_mm[0] = geometry.spacing_mm[1] = CLAMP(1.5, 160 / side, 340 / side);
  geometry.spacing_mm[2] = MIN(10, TC_PHANTOM_LENGTH_MM / phantom->slices);
  geometry.frame_ms = 60000 / HEART_RATE_BPM / phantom->frames;
  return geometry;
}

static TcPhantomShape *shape_of_slice(const TcPhantom *phantom, int slice) {
  double step = tc_phantom_geometry(phantom).spacing_mm[2] / TC_PHANTOM_LENGTH_MM;
  return tc_phantom_shape_new(0.35 * (1 - phantom->slices * step) + (slice + 0.5) * step);
}

static double contraction_at(const TcPhantom *phantom, int frame) {
  return tc_phantom_contraction((double)frame / phantom->frames);
}

/* The pixels of a slice in the model's coordinates. */
typedef struct {
  TcPoint origin;
  float step;
} Grid;

static Grid grid_of(const TcPhantom *phantom) {
  float step = tc_phantom_geometry(phantom).spacing_mm[0];
  return (Grid){{-8.3F - step * phantom->nx / 2, 2.4F - step * phantom->ny / 2}, step};
}

static TcPoint grid_point(Grid grid, int x, int y) {
  return (TcPoint){grid.origin.x + x * grid.step, grid.origin.y + y * grid.step};
}

/* The coil on the chest, which is brightest near it and stands still as the heart moves. */
static float shading(TcPoint point) {
  return 0.72F + 0.45F / (1 + (powf(point.x + 110, 2) + 0.4F * point.y * point.y) / 14000);
}

static TcArray *draw_images(const TcPhantom *phantom, int slice) {
  g_autofree TcPhantomShape *shape = shape_of_slice(phantom, slice);
  Grid grid = grid_of(phantom);
  int nx = phantom->nx, ny = phantom->ny;
  /* Twice as fine as the pixels, so that a frame is as sharp wherever its tissue has moved to. */
  g_autoptr(TcArray) tissue =
      tc_phantom_paint(shape, 2 * nx, 2 * ny, grid.origin, grid.step / 2, grid.step);

  /* Drawing each pixel's noise afresh would cost more than all the rest. */
  g_autoptr(GRand) random = g_rand_new_with_seed(slice);
  g_autofree float *noise = g_new(float, NOISE_TABLE);
  for (int i = 0; i < NOISE_TABLE; i++)
    noise[i] = NOISE * tc_random_normal(random);

  TcArray *images = tc_array_new(TC_F32, phantom->frames, ny, nx);
  float *pixel = images->f32;
  for (int frame = 0; frame < phantom->frames; frame++) {
    float contraction = contraction_at(phantom, frame);
    for (int y = 0; y < ny; y++)
      for (int x = 0; x < nx; x++) {
        TcPoint point = grid_point(grid, x, y), ed = tc_phantom_move(shape, point, contraction, 0);
        TcPoint cell = {2 * (ed.x - grid.origin.x) / grid.step,
                        2 * (ed.y - grid.origin.y) / grid.step};
        float value;
        tc_interpolate(tissue->f32, 2 * nx, 2 * ny, 1, cell, &value);
        guint32 draw = g_rand_int(random);
        float real = value * shading(point) + noise[draw % NOISE_TABLE];
        *pixel++ = FULL_SCALE * sqrtf(real * real + powf(noise[draw / NOISE_TABLE], 2));
      }
  }
  return images;
}

static TcArray *read_images(TcScan *scan, int slice, GError **error G_GNUC_UNUSED) {
  return draw_images(scan->reader, slice);
}

TcScan *tc_phantom_scan(const TcPhantom *phantom, GError **error) {
  TcScan *scan =
      tc_scan_new("Phantom", phantom->nx, phantom->ny, phantom->slices, phantom->frames, 0, error);
  if (!scan)
    return NULL;
  scan->geometry = tc_phantom_geometry(phantom);
  scan->patient = (TcPatient){
      .sex = TC_SEX_MALE, .height_cm = 176, .weight_kg = 74, .heart_rate_bpm = HEART_RATE_BPM};
  scan->synthetic = TRUE;
  scan->read_images = read_images;
  scan->reader = g_memdup2(phantom, sizeof *phantom);
  scan->free_reader = g_free;
  return scan;
}

static TcArray *draw_labels(const TcPhantom *phantom, const TcPhantomShape *shape) {
  Grid grid = grid_of(phantom);
  TcArray *labels = tc_array_new(TC_U8, phantom->frames, phantom->ny, phantom->nx);
  guint8 *label = labels->u8;
  for (int frame = 0; frame < phantom->frames; frame++) {
    float contraction = contraction_at(phantom, frame);
    for (int y = 0; y < phantom->ny; y++)
      for (int x = 0; x < phantom->nx; x++)
        *label++ =
            tc_phantom_label(shape, tc_phantom_move(shape, grid_point(grid, x, y), contraction, 0));
  }
  return labels;
}

static void fill_field(const TcPhantom *phantom, const TcPhantomShape *shape, float from, float to,
                       float *field) {
  Grid grid = grid_of(phantom);
  for (int y = 0; y < phantom->ny; y++)
    for (int x = 0; x < phantom->nx; x++) {
      TcPoint point = grid_point(grid, x, y), moved = tc_phantom_move(shape, point, from, to);
      *field++ = (moved.x - point.x) / grid.step;
      *field++ = (moved.y - point.y) / grid.step;
    }
}

static TcMotion true_motion(const TcPhantom *phantom, const TcPhantomShape *shape) {
  TcMotion motion = {.velocity = tc_array_new(TC_F32, phantom->frames, phantom->ny, phantom->nx, 2),
                     .step = 1};
  motion.to_frame = tc_array_copy(motion.velocity);
  motion.to_template = tc_array_copy(motion.velocity);
  double mean = 0;
  for (int frame = 0; frame < phantom->frames; frame++)
    mean += contraction_at(phantom, frame) / phantom->frames;
  for (int frame = 0; frame < phantom->frames; frame++) {
    double contraction = contraction_at(phantom, frame);
    fill_field(phantom, shape, mean, contraction, tc_array_at(motion.to_frame, frame));
    fill_field(phantom, shape, contraction, mean, tc_array_at(motion.to_template, frame));
  }
  for (gsize i = 0; i < motion.velocity->count; i++)
    motion.velocity->f32[i] = (motion.to_frame->f32[i] - motion.to_template->f32[i]) / 2;
  return motion;
}

TcResult *tc_phantom_result(const TcPhantom *phantom, int slice) {
  g_autofree TcPhantomShape *shape = shape_of_slice(phantom, slice);
  TcResult *result = tc_result_new();
  result->images = draw_images(phantom, slice);
  result->labels = draw_labels(phantom, shape);
  result->confidence = tc_array_copy(result->labels);
  memset(result->confidence->u8, G_MAXUINT8, result->confidence->count);
  result->motion = true_motion(phantom, shape);
  return result;
}

/* Adds the integrals over the ED wall of the two stretches. A circle of radius R goes to one of
 * r = sqrt(R^2 - shrink), so they are r/R along the wall and R/r across it. */
static void integrate_stretches(const TcPhantomShape *shape, double contraction, double *along,
                                double *across) {
  const int rings = 200;
  const float *ed = shape->squares[0][0], *es = shape->squares[0][1];
  double inner = ed[TC_BORDER_ENDOCARDIUM], step = (ed[TC_BORDER_EPICARDIUM] - inner) / rings;
  double shrink = contraction * (inner - es[TC_BORDER_ENDOCARDIUM]);
  for (int ring = 0; ring < rings; ring++) {
    double stretch = sqrt(1 - shrink / (inner + (ring + 0.5) * step));
    *along += G_PI * step * stretch;
    *across += G_PI * step / stretch;
  }
}

TcMeasurements tc_phantom_truth(const TcPhantom *phantom) {
  TcMeasurements truth = tc_measurements_unknown();
  truth.phases = (TcPhases){0, 0};
  for (int frame = 0; frame < phantom->frames; frame++)
    if (contraction_at(phantom, frame) > contraction_at(phantom, truth.phases.es))
      truth.phases.es = frame;

  double es = contraction_at(phantom, truth.phases.es);
  double lv[2] = {0}, rv[2] = {0}, muscle = 0, along = 0, across = 0;
  for (int slice = 0; slice < phantom->slices; slice++) {
    g_autofree TcPhantomShape *shape = shape_of_slice(phantom, slice);
    for (int phase = 0; phase < 2; phase++) {
      lv[phase] += tc_phantom_area_mm2(shape, TC_BORDER_ENDOCARDIUM, phase * es);
      rv[phase] += tc_phantom_area_mm2(shape, TC_BORDER_RV_CAVITY, phase * es);
    }
    muscle += tc_phantom_area_mm2(shape, TC_BORDER_EPICARDIUM, 0);
    integrate_stretches(shape, es, &along, &across);
  }

  double ml_per_mm2 = tc_phantom_geometry(phantom).spacing_mm[2] / 1000, *values = truth.values;
  values[TC_LV_EDV] = lv[0] * ml_per_mm2;
  values[TC_LV_ESV] = lv[1] * ml_per_mm2;
  values[TC_LV_EF] = 100 * (1 - lv[1] / lv[0]);
  values[TC_RV_EDV] = rv[0] * ml_per_mm2;
  values[TC_RV_ESV] = rv[1] * ml_per_mm2;
  values[TC_RV_EF] = 100 * (1 - rv[1] / rv[0]);
  values[TC_LV_MASS] = muscle * ml_per_mm2 * TC_MYOCARDIUM_G_PER_ML;
  values[TC_LV_CIRCUMFERENTIAL_STRAIN] = 100 * (along / muscle - 1);
  values[TC_LV_RADIAL_STRAIN] = 100 * (across / muscle - 1);
  return truth;
}
