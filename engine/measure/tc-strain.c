#include "measure/tc-strain.h"

#include "measure/tc-scores.h"

#include <math.h>

/* Two crossed lines of tissue, about a pixel long, held by their ends in the template. */
typedef struct {
  TcPoint ends[TC_N_STRAINS][2];
  float rest[TC_N_STRAINS]; /* their lengths at ED */
} Gauge;

static TcPoint gauge_line(const Gauge *gauge, TcStrainKind kind, const TcMotion *motion,
                          TcPoint pixel, int frame) {
  TcPoint start = tc_motion_follow(motion, gauge->ends[kind][0], TC_TEMPLATE, frame);
  TcPoint end = tc_motion_follow(motion, gauge->ends[kind][1], TC_TEMPLATE, frame);
  return (TcPoint){(end.x - start.x) * pixel.x, (end.y - start.y) * pixel.y};
}

static float length_of(TcPoint line) {
  return sqrtf(line.x * line.x + line.y * line.y);
}

/* The lengths at rest come through the template like all later ones, so that a field which is not
 * quite its inverse's inverse shows no strain of its own. */
static Gauge gauge_at(const TcWall *wall, const TcMotion *motion, TcPoint point, int ed_frame) {
  TcPoint outward = tc_wall_ray_at(wall, tc_wall_direction_deg(wall, point))->outward;
  const TcPoint directions[TC_N_STRAINS] = {{-outward.y, outward.x}, outward};
  float half = MIN(wall->pixel.x, wall->pixel.y) / 2;
  Gauge gauge;
  for (int kind = 0; kind < TC_N_STRAINS; kind++) {
    for (int end = 0; end < 2; end++) {
      float reach = end ? half : -half;
      TcPoint tip = {point.x + reach * directions[kind].x / wall->pixel.x,
                     point.y + reach * directions[kind].y / wall->pixel.y};
      gauge.ends[kind][end] = tc_motion_follow(motion, tip, ed_frame, TC_TEMPLATE);
    }
    /* A field that has collapsed would otherwise divide by zero. */
    gauge.rest[kind] =
        fmaxf(length_of(gauge_line(&gauge, kind, motion, wall->pixel, ed_frame)), half / 10);
  }
  return gauge;
}

static float strain_of(const Gauge *gauge, TcStrainKind kind, TcPoint line) {
  return 100 * (length_of(line) / gauge->rest[kind] - 1);
}

/* How many pixels have been added to each curve. */
typedef struct {
  double global, segments[TC_N_SEGMENTS];
} Counts;

typedef struct {
  Gauge gauge;
  int segment; /* or -1 */
} Pixel;

/* Gives whether it is folded. */
static gboolean add_pixel(TcStrain *strain, const Pixel *pixel, const TcMotion *motion,
                          TcPoint size, int frame) {
  TcPoint lines[TC_N_STRAINS];
  for (int kind = 0; kind < TC_N_STRAINS; kind++) {
    lines[kind] = gauge_line(&pixel->gauge, kind, motion, size, frame);
    float value = strain_of(&pixel->gauge, kind, lines[kind]);
    strain->global[kind][frame] += value;
    if (pixel->segment >= 0)
      strain->segments[kind][pixel->segment][frame] += value;
  }
  TcPoint along = lines[TC_STRAIN_CIRCUMFERENTIAL], across = lines[TC_STRAIN_RADIAL];
  return across.x * along.y - across.y * along.x <= 0;
}

static void add_slice(TcStrain *strain, Counts *counts, const TcHeart *heart,
                      const TcAnatomy *anatomy, int slice, int ed_frame) {
  const TcWall *wall = &anatomy->walls[slice];
  const TcMotion *motion = &heart->results[slice]->motion;
  const guint8 *labels = tc_heart_mask(heart, slice, ed_frame);
  TcBox box = tc_label_box(labels, heart->geometry.nx, heart->geometry.ny, 0);
  g_autoptr(GArray) pixels = g_array_new(FALSE, FALSE, sizeof(Pixel));
  for (int y = box.y; y < box.y + box.height; y++)
    for (int x = box.x; x < box.x + box.width; x++) {
      if (labels[y * heart->geometry.nx + x] != TC_LABEL_MYOCARDIUM)
        continue;
      TcPoint point = {x, y};
      Pixel pixel = {gauge_at(wall, motion, point, ed_frame),
                     tc_anatomy_segment(anatomy, slice, tc_wall_direction_deg(wall, point))};
      g_array_append_val(pixels, pixel);
      if (pixel.segment >= 0)
        counts->segments[pixel.segment]++;
    }
  counts->global += pixels->len;
  float *folds = tc_array_at(strain->folded, slice);
#pragma omp parallel for
  for (int frame = 0; frame < strain->frames; frame++) {
    int folded = 0;
    for (guint i = 0; i < pixels->len; i++)
      folded += add_pixel(strain, &g_array_index(pixels, Pixel, i), motion, wall->pixel, frame);
    folds[frame] = 100.0F * folded / MAX(pixels->len, 1);
  }
}

static void take_mean(double *curve, int frames, double count) {
  for (int frame = 0; frame < frames; frame++)
    curve[frame] = count > 0 ? curve[frame] / count : NAN;
}

TcStrain *tc_strain_new(const TcHeart *heart, const TcAnatomy *anatomy, int ed_frame) {
  TcStrain *strain = g_new(TcStrain, 1);
  int frames = strain->frames = heart->geometry.frames;
  strain->folded = tc_array_new(TC_F32, anatomy->slices, frames);
  for (int kind = 0; kind < TC_N_STRAINS; kind++) {
    strain->global[kind] = g_new0(double, frames);
    for (int segment = 0; segment < TC_N_SEGMENTS; segment++)
      strain->segments[kind][segment] = g_new0(double, frames);
  }

  Counts counts = {0};
  for (int slice = 0; heart->results && frames > 1 && slice < anatomy->slices; slice++)
    if (anatomy->walls[slice].found && heart->results[slice])
      add_slice(strain, &counts, heart, anatomy, slice, ed_frame);
  for (int kind = 0; kind < TC_N_STRAINS; kind++) {
    take_mean(strain->global[kind], frames, counts.global);
    for (int segment = 0; segment < TC_N_SEGMENTS; segment++)
      take_mean(strain->segments[kind][segment], frames, counts.segments[segment]);
  }
  return strain;
}

void tc_strain_free(TcStrain *strain) {
  for (int kind = 0; kind < TC_N_STRAINS; kind++) {
    g_free(strain->global[kind]);
    for (int segment = 0; segment < TC_N_SEGMENTS; segment++)
      g_free(strain->segments[kind][segment]);
  }
  tc_array_unref(strain->folded);
  g_free(strain);
}

double tc_strain_peak(const double *curve, int frames) {
  double peak = curve[0];
  for (int frame = 1; frame < frames; frame++)
    if (fabs(curve[frame]) > fabs(peak))
      peak = curve[frame];
  return peak;
}

TcArray *tc_strain_map(const TcGeometry *geometry, const TcArray *labels, const TcMotion *motion,
                       int ed_frame, int frame, TcStrainKind kind) {
  TcWall wall =
      ed_frame < 0 ? (TcWall){0} : tc_wall_measure(geometry, tc_array_at(labels, ed_frame));
  const guint8 *label = tc_array_at(labels, frame);
  TcArray *map = tc_array_new(TC_F32, geometry->ny, geometry->nx);
  float *value = map->f32;
  for (int y = 0; y < geometry->ny; y++)
    for (int x = 0; x < geometry->nx; x++, label++, value++) {
      *value = NAN;
      if (!wall.found || *label != TC_LABEL_MYOCARDIUM)
        continue;
      TcPoint at_ed = tc_motion_follow(motion, (TcPoint){x, y}, frame, ed_frame);
      Gauge gauge = gauge_at(&wall, motion, at_ed, ed_frame);
      *value = strain_of(&gauge, kind, gauge_line(&gauge, kind, motion, wall.pixel, frame));
    }
  return map;
}
