#include "io/tc-mrd-geometry.h"

#include "base/tc-error.h"

#include <glib/gi18n.h>
#include <math.h>

/* MRD does not fix the unit of its time stamps; this is that of Siemens and of Gadgetron. */
#define TICK_MS 2.5
#define MIN_FRAME_MS 5
#define MAX_FRAME_MS 250
#define MAX_TILT 0.02       /* radians */
#define MAX_UNEVENNESS 0.05 /* of the step from slice to slice */
#define MIN_STEP_MM 0.1

static const TcMrdSlice *get_slice(const TcMrdLayout *layout, guint index) {
  return &g_array_index(layout->slices, TcMrdSlice, index);
}

static const TcMrdReadout *get_first_readout(const TcMrdLayout *layout, guint slice) {
  return get_slice(layout, slice)->images->pdata[0];
}

/* Whether each direction of `a` is along its like in `b`, and across the other two. */
static gboolean share_directions(const TcMrdReadout *a, const TcMrdReadout *b) {
  for (int i = 0; i < 3; i++)
    for (int j = 0; j < 3; j++) {
      double product = 0;
      for (int k = 0; k < 3; k++)
        product += (double)a->directions[i][k] * b->directions[j][k];
      if (!(fabs(product - (i == j)) < (i == j ? MAX_TILT / 10 : MAX_TILT)))
        return FALSE;
    }
  return TRUE;
}

static double measure_slice_step(const TcMrdLayout *layout, TcScan *scan) {
  guint last = layout->slices->len - 1;
  if (last == 0)
    return NAN;
  double step = (get_slice(layout, last)->height_mm - get_slice(layout, 0)->height_mm) / last;
  for (guint i = 0; i < last; i++) {
    double gap = get_slice(layout, i + 1)->height_mm - get_slice(layout, i)->height_mm;
    if (!(gap >= MIN_STEP_MM && fabs(gap - step) <= MAX_UNEVENNESS * step)) {
      tc_scan_note(scan, N_("The slices are not evenly spaced: one is missing or repeated. The "
                            "slice spacing, and so every volume, is unknown."));
      return NAN;
    }
  }
  return step;
}

static gboolean place_slices(const TcMrdLayout *layout, TcScan *scan, GError **error) {
  const TcMrdReadout *first = get_first_readout(layout, 0);
  if (!share_directions(first, first) || !isfinite(get_slice(layout, 0)->height_mm)) {
    if (layout->slices->len > 1)
      tc_scan_note(scan, N_("The readouts do not say where the slices lie."));
    return TRUE;
  }
  for (guint i = 1; i < layout->slices->len; i++)
    if (!share_directions(first, get_first_readout(layout, i)))
      return tc_fail(error, TC_ERROR_UNSUPPORTED,
                     _("The slices are not parallel, so they are not a short-axis stack"));
  TcGeometry *geometry = &scan->geometry;
  geometry->spacing_mm[2] = measure_slice_step(layout, scan);
  int middle_x = geometry->nx / 2, middle_y = geometry->ny / 2;
  double to_x = middle_x * geometry->spacing_mm[0], to_y = middle_y * geometry->spacing_mm[1];
  if (isnan(to_x + to_y))
    return TRUE;
  geometry->oriented = TRUE;
  for (int i = 0; i < 3; i++) {
    for (int axis = 0; axis < 3; axis++)
      geometry->axes[axis][i] = first->directions[axis][i];
    geometry->origin_mm[i] =
        first->position_mm[i] - to_x * geometry->axes[0][i] - to_y * geometry->axes[1][i];
  }
  return TRUE;
}

/* The mean step between the frames' mean times. The last phase can wrap round to the next beat, so
 * a step back does not count. */
static double measure_frame_ms(const TcMrdLayout *layout) {
  double ticks = 0, steps = 0;
  for (guint slice = 0; slice < layout->slices->len; slice++) {
    const GPtrArray *images = get_slice(layout, slice)->images;
    double sums[TC_MAX_FRAMES] = {0}, counts[TC_MAX_FRAMES] = {0};
    for (guint i = 0; i < images->len; i++) {
      const TcMrdReadout *readout = images->pdata[i];
      int frame = tc_mrd_layout_get_frame(layout, readout);
      sums[frame] += layout->gated ? readout->trigger_stamps[0] : readout->time_stamp;
      counts[frame]++;
    }
    for (int frame = 1; frame < layout->frames; frame++) {
      double step = sums[frame] / counts[frame] - sums[frame - 1] / counts[frame - 1];
      ticks += step > 0 ? step : 0;
      steps += step > 0;
    }
  }
  double frame_ms = TICK_MS * ticks / steps;
  return frame_ms >= MIN_FRAME_MS && frame_ms <= MAX_FRAME_MS ? frame_ms : NAN;
}

static void note_missing_frames(const TcMrdLayout *layout, TcScan *scan) {
  for (guint slice = 0; slice < layout->slices->len; slice++) {
    const GPtrArray *images = get_slice(layout, slice)->images;
    guint8 acquired[TC_MAX_FRAMES] = {0};
    for (guint i = 0; i < images->len; i++)
      acquired[tc_mrd_layout_get_frame(layout, images->pdata[i])] = TRUE;
    const guint8 *missing = memchr(acquired, FALSE, layout->frames);
    if (missing)
      tc_scan_note(scan, N_("Slice %d lacks frame %d, which is made from the other frames."),
                   (int)slice + 1, (int)(missing - acquired) + 1);
  }
}

gboolean tc_mrd_geometry_apply(const TcMrdLayout *layout, TcScan *scan, GError **error) {
  scan->geometry.spacing_mm[0] = layout->header.x.spacing_mm;
  scan->geometry.spacing_mm[1] = layout->header.y.spacing_mm;
  scan->geometry.frame_ms = measure_frame_ms(layout);
  if (!isnan(scan->geometry.frame_ms))
    tc_scan_note(scan, N_("The frame time takes a tick of the time stamps to be 2.5 ms."));
  note_missing_frames(layout, scan);
  return place_slices(layout, scan, error);
}
