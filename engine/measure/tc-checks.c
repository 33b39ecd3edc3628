#include "measure/tc-checks.h"

#include "measure/tc-contour.h"
#include "measure/tc-scores.h"

#include <math.h>
#include <string.h>

/* The limits are loose enough for most expert masks to pass; docs/measurements.md has the rates. */
#define LEAST_LENGTH_MM 50
#define LEAST_SLICES 5
#define BASAL_SLICES 2  /* where the outflow tracts open the ring and may split the RV */
#define MOST_SHIFT 0.3  /* of the LV's largest radius */
#define MOST_JUMP 0.1   /* of the EDV */
#define LEAST_FRAMES 12 /* with fewer, a normal beat looks like a jump */
#define MOST_FOLDED_PERCENT 1
#define MOST_DIFFERENCE_PERCENT 30
#define LEAST_SLICE_CONFIDENCE 0.8
#define LEAST_STACK_CONFIDENCE 0.85

typedef struct {
  const TcHeart *heart;
  const TcVolumes *volumes;
  const TcAnatomy *anatomy;
  GArray *warnings;
} Inspection;

static void warn(const Inspection *inspection, TcCheck check, int slice, int frame) {
  for (guint i = 0; i < inspection->warnings->len; i++) {
    TcWarning earlier = g_array_index(inspection->warnings, TcWarning, i);
    if (earlier.check == check && earlier.slice == slice)
      return;
  }
  g_array_append_vals(inspection->warnings, &(TcWarning){check, slice, frame}, 1);
}

/* The first and last slice with a structure, counted from the base; last is -1 if there is none. */
typedef struct {
  int first, last;
} Span;

static Span span_of(const Inspection *inspection, int frame, TcLabel label) {
  Span span = {0, -1};
  for (int rank = 0; rank < inspection->volumes->slices; rank++) {
    int slice = tc_anatomy_from_base(inspection->anatomy, rank);
    if (tc_volumes_pixels(inspection->volumes, slice, frame, label) > 0)
      span = (Span){span.last < 0 ? rank : span.first, rank};
  }
  return span;
}

static void check_gaps(const Inspection *inspection, int frame) {
  for (TcLabel label = TC_LABEL_RV; label < TC_N_LABELS; label++) {
    Span span = span_of(inspection, frame, label);
    for (int rank = span.first; rank < span.last; rank++) {
      int slice = tc_anatomy_from_base(inspection->anatomy, rank);
      if (tc_volumes_pixels(inspection->volumes, slice, frame, label) == 0)
        warn(inspection, TC_CHECK_GAP, slice, frame);
    }
  }
}

static gboolean is_ring_broken(const guint8 *labels, int nx, int ny) {
  TcBox box = tc_label_box(labels, nx, ny, 0);
  for (int y = MAX(box.y, 1); y < MIN(box.y + box.height, ny - 1); y++)
    for (int x = MAX(box.x, 1); x < MIN(box.x + box.width, nx - 1); x++) {
      const guint8 *here = labels + y * nx + x;
      if (*here == TC_LABEL_LV &&
          MIN(MIN(here[-1], here[1]), MIN(here[-nx], here[nx])) < TC_LABEL_MYOCARDIUM)
        return TRUE;
    }
  return FALSE;
}

static void check_shapes(const Inspection *inspection, int frame) {
  int nx = inspection->heart->geometry.nx, ny = inspection->heart->geometry.ny;
  int below_base = span_of(inspection, frame, TC_LABEL_LV).first + BASAL_SLICES;
  for (int rank = 0; rank < inspection->volumes->slices; rank++) {
    int slice = tc_anatomy_from_base(inspection->anatomy, rank);
    const guint8 *labels = tc_heart_mask(inspection->heart, slice, frame);
    if (rank >= below_base && is_ring_broken(labels, nx, ny))
      warn(inspection, TC_CHECK_BROKEN_RING, slice, frame);
    for (TcLabel label = TC_LABEL_RV; label < TC_N_LABELS; label++) {
      g_autoptr(GPtrArray) loops = tc_contours_trace(labels, nx, ny, label);
      if (loops->len > (label == TC_LABEL_RV && rank < below_base ? 2 : 1))
        warn(inspection, TC_CHECK_ISLAND, slice, frame);
    }
  }
}

/* How far a slice's centre lies from the straight line through those of slices `a` and `b`. */
static double distance_from_axis(const TcWall *walls, int slice, int a, int b) {
  double share = (double)(slice - a) / (b - a);
  TcPoint here = walls[slice].centre, start = walls[a].centre, end = walls[b].centre;
  return hypot((here.x - start.x - share * (end.x - start.x)) * walls[slice].pixel.x,
               (here.y - start.y - share * (end.y - start.y)) * walls[slice].pixel.y);
}

/* The LV's axis is the line through two centres that the others lie nearest to. Distances are
 * summed, not squared, so that a shifted slice does not drag the line along. */
static void check_shifts(const Inspection *inspection, int frame, double radius) {
  const TcWall *walls = inspection->anatomy->walls;
  int slices = inspection->anatomy->slices, best[2] = {0};
  double least = INFINITY;
  for (int a = 0; a < slices; a++)
    for (int b = a + 1; walls[a].found && b < slices; b++) {
      double sum = walls[b].found ? 0 : INFINITY;
      for (int slice = 0; slice < slices && sum < least; slice++)
        sum += walls[slice].found ? distance_from_axis(walls, slice, a, b) : 0;
      if (sum < least) {
        least = sum;
        best[0] = a;
        best[1] = b;
      }
    }
  for (int slice = 0; isfinite(least) && slice < slices; slice++)
    if (walls[slice].found &&
        distance_from_axis(walls, slice, best[0], best[1]) > MOST_SHIFT * radius)
      warn(inspection, TC_CHECK_SHIFT, slice, frame);
}

/* Of the epicardium, in the units of tc_pixel_size(). */
static double largest_radius(const Inspection *inspection, int frame) {
  const TcVolumes *volumes = inspection->volumes;
  TcPoint pixel = tc_pixel_size(&inspection->heart->geometry);
  int most = 0;
  for (int slice = 0; slice < volumes->slices; slice++)
    most = MAX(most, tc_volumes_pixels(volumes, slice, frame, TC_LABEL_LV) +
                         tc_volumes_pixels(volumes, slice, frame, TC_LABEL_MYOCARDIUM));
  return sqrt((double)most * pixel.x * pixel.y / G_PI);
}

static void check_extent(const Inspection *inspection, int frame) {
  const double *spacing = inspection->heart->geometry.spacing_mm;
  Span span = span_of(inspection, frame, TC_LABEL_LV);
  int slices = span.last - span.first + 1;
  if (slices < TC_N_LEVELS ||
      (isnan(spacing[2]) ? slices < LEAST_SLICES : slices * spacing[2] < LEAST_LENGTH_MM))
    warn(inspection, TC_CHECK_PARTIAL_STACK, -1, -1);

  /* Pixels or hearts of other sizes than adult cardiac MRI has, or a wrong spacing. */
  double radius = largest_radius(inspection, frame), pixel_mm = sqrt(spacing[0] * spacing[1]);
  if (isfinite(pixel_mm) && (pixel_mm < 0.5 || pixel_mm > 3 || radius < 15 || radius > 60))
    warn(inspection, TC_CHECK_UNFAMILIAR, -1, -1);
  check_shifts(inspection, frame, radius);
}

/* Sums over the slices how far `label` in `frame` is from its mean in frames `a` and `b`, and finds
 * the slice that adds most to that. */
static double departure(const TcVolumes *volumes, TcLabel label, int frame, int a, int b,
                        int *worst_slice) {
  double total = 0, most[2] = {-1, -1};
  int slices[2] = {0};
  for (int slice = 0; slice < volumes->slices; slice++) {
    double part = tc_volumes_pixels(volumes, slice, frame, label) -
                  0.5 * tc_volumes_pixels(volumes, slice, a, label) -
                  0.5 * tc_volumes_pixels(volumes, slice, b, label);
    total += part;
    if (fabs(part) > most[part > 0]) {
      most[part > 0] = fabs(part);
      slices[part > 0] = slice;
    }
  }
  *worst_slice = slices[total > 0];
  return fabs(total);
}

static void check_jumps(const Inspection *inspection, int ed_frame) {
  const TcVolumes *volumes = inspection->volumes;
  double worst = MOST_JUMP * tc_volumes_voxels(volumes, ed_frame, TC_LABEL_LV);
  TcWarning jump = {.slice = -1};
  for (int frame = 1; volumes->frames >= LEAST_FRAMES && frame < volumes->frames - 1; frame++) {
    int slice;
    double size = departure(volumes, TC_LABEL_LV, frame, frame - 1, frame + 1, &slice);
    if (size > worst) {
      worst = size;
      jump = (TcWarning){TC_CHECK_JUMP, slice, frame};
    }
  }
  if (jump.slice >= 0)
    warn(inspection, jump.check, jump.slice, jump.frame);
}

static void check_folds(const Inspection *inspection, const TcStrain *strain) {
  for (int slice = 0; slice < inspection->volumes->slices; slice++) {
    const float *folded = tc_array_at(strain->folded, slice);
    int worst = 0;
    for (int frame = 0; frame < strain->frames; frame++)
      worst = folded[frame] > folded[worst] ? frame : worst;
    if (folded[worst] > MOST_FOLDED_PERCENT)
      warn(inspection, TC_CHECK_FOLD, slice, worst);
  }
}

/* The network's mean probability, 0 to 1, over what it labelled in that frame; NAN if nothing. */
static double mask_confidence(const TcResult *result, int frame) {
  int ny = result->labels->dims[1], nx = result->labels->dims[2];
  const guint8 *labels = tc_array_at(result->labels, frame);
  const guint8 *confidence = tc_array_at(result->confidence, frame);
  TcBox box = tc_label_box(labels, nx, ny, 0);
  gsize sum = 0, count = 0;
  for (int i = box.y * nx; i < (box.y + box.height) * nx; i++) {
    sum += labels[i] != TC_LABEL_NONE ? confidence[i] : 0;
    count += labels[i] != TC_LABEL_NONE;
  }
  return count > 0 ? sum / (255.0 * count) : NAN;
}

/* A mask that a person has corrected no longer rests on the model. */
static void check_confidence(const Inspection *inspection, int frame) {
  const TcHeart *heart = inspection->heart;
  double sum = 0, pixels = 0;
  for (int slice = 0; heart->results && slice < heart->geometry.slices; slice++) {
    const TcResult *result = heart->results[slice];
    if (!result || !result->confidence)
      continue;
    double confidence = mask_confidence(result, frame);
    if (isnan(confidence))
      continue;
    if (memcmp(tc_array_at(result->labels, frame), tc_heart_mask(heart, slice, frame),
               (gsize)heart->geometry.nx * heart->geometry.ny) != 0)
      confidence = 1;
    if (confidence < LEAST_SLICE_CONFIDENCE)
      warn(inspection, TC_CHECK_LOW_CONFIDENCE, slice, frame);
    int size = tc_volumes_pixels(inspection->volumes, slice, frame, TC_LABEL_MYOCARDIUM);
    sum += confidence * size;
    pixels += size;
  }
  if (sum < LEAST_STACK_CONFIDENCE * pixels)
    warn(inspection, TC_CHECK_UNFAMILIAR, -1, -1);
}

static void check_balance(const Inspection *inspection, const TcMeasurements *measurements) {
  int ed = measurements->phases.ed, es = measurements->phases.es, slice;
  if (measurements->values[TC_LV_EF] <= 0)
    warn(inspection, TC_CHECK_PHASES, -1, -1);
  if (fabs(measurements->values[TC_MASS_DIFFERENCE]) > MOST_DIFFERENCE_PERCENT) {
    departure(inspection->volumes, TC_LABEL_MYOCARDIUM, es, ed, ed, &slice);
    warn(inspection, TC_CHECK_MASS, slice, es);
  }
  /* Short of a leaking valve or a shunt, the usual cause is the RV's basal slice. */
  if (fabs(measurements->values[TC_SV_DIFFERENCE]) > MOST_DIFFERENCE_PERCENT) {
    slice = tc_anatomy_from_base(inspection->anatomy, span_of(inspection, ed, TC_LABEL_RV).first);
    warn(inspection, TC_CHECK_STROKE_VOLUME, slice, ed);
  }
}

static gboolean has_lv(const TcVolumes *volumes) {
  for (int frame = 0; frame < volumes->frames; frame++)
    if (tc_volumes_voxels(volumes, frame, TC_LABEL_LV) > 0)
      return TRUE;
  return FALSE;
}

static int compare_warnings(gconstpointer first, gconstpointer second) {
  const TcWarning *a = first, *b = second;
  return a->check != b->check ? (int)a->check - (int)b->check : a->slice - b->slice;
}

GArray *tc_run_checks(const TcHeart *heart, const TcVolumes *volumes,
                      const TcMeasurements *measurements, const TcAnatomy *anatomy,
                      const TcStrain *strain) {
  Inspection inspection = {heart, volumes, anatomy, g_array_new(FALSE, FALSE, sizeof(TcWarning))};
  if (!has_lv(volumes)) {
    if (volumes->complete)
      warn(&inspection, TC_CHECK_NO_HEART, -1, -1);
    return inspection.warnings;
  }
  /* Where the phases are unknown, the first frame is as good as any. */
  const int frames[] = {MAX(measurements->phases.ed, 0), measurements->phases.es};
  for (int i = 0; i < 2 && frames[i] >= 0; i++) {
    check_gaps(&inspection, frames[i]);
    check_shapes(&inspection, frames[i]);
    check_confidence(&inspection, frames[i]);
  }
  check_extent(&inspection, frames[0]);
  check_jumps(&inspection, frames[0]);
  check_folds(&inspection, strain);
  check_balance(&inspection, measurements);
  g_array_sort(inspection.warnings, compare_warnings);
  return inspection.warnings;
}
