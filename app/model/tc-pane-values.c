#include "model/tc-pane-values.h"

#include "base/tc-fft.h"
#include "model/tc-long-axis.h"

#include <glib/gi18n.h>
#include <math.h>

int tc_pane_get_iteration(const TcScene *scene, const TcPane *pane) {
  gboolean flicked =
      scene->view->flick && scene->contents->has_reference && pane->kind != TC_PANE_DIFFERENCE;
  return flicked ? TC_ITERATION_REFERENCE : pane->iteration;
}

static const TcArray *get_images(const TcScene *scene, const TcPane *pane) {
  const TcSliceContents *slice = &scene->contents->slices[pane->slice];
  int iteration = tc_pane_get_iteration(scene, pane);
  if (scene->view->image != TC_IMAGE_AUGMENTED || iteration == TC_ITERATION_REFERENCE)
    return tc_contents_get_images(scene->contents, pane->slice, iteration);
  if (!slice->augmented || slice->augmented->len == 0 || iteration < 1)
    return NULL;
  return slice->augmented->pdata[MIN((guint)iteration, slice->augmented->len) - 1];
}

static TcPlane read_kspace(const TcArray *images, int frame) {
  g_autoptr(TcArray) kspace = tc_array_new(TC_C32, 1, images->dims[1], images->dims[2]);
  for (gsize i = 0, start = frame * kspace->count; i < kspace->count; i++)
    kspace->c32[i] = images->type == TC_C32 ? images->c32[start + i] : images->f32[start + i];
  tc_fft(kspace, 1, TC_TO_KSPACE);
  tc_fft(kspace, 2, TC_TO_KSPACE);
  TcPlane plane =
      tc_plane_of_magnitude(kspace, 0, (TcRect){0, 0, images->dims[2], images->dims[1]});
  float *values = plane.values->f32, peak = G_MINFLOAT;
  for (gsize i = 0; i < kspace->count; i++)
    peak = MAX(peak, values[i]);
  for (gsize i = 0; i < kspace->count; i++)
    values[i] = 20 * log10f(MAX(values[i] / peak, 1e-7f));
  return plane;
}

static TcPlane read_frame(const TcScene *scene, const TcPane *pane, int frame, TcRect region) {
  const TcSliceContents *slice = &scene->contents->slices[pane->slice];
  const TcArray *images = get_images(scene, pane);
  const TcResult *result = tc_contents_get_result(scene->contents, pane->slice, pane->iteration);
  gboolean moves = result && result->motion.to_frame;
  if (!images)
    return (TcPlane){0};
  switch (scene->view->image) {
  case TC_IMAGE_PHASE:
    return images->type == TC_C32 ? tc_plane_of_phase(images, frame, region) : (TcPlane){0};
  case TC_IMAGE_KSPACE:
    return read_kspace(images, frame);
  case TC_IMAGE_TEMPLATE:
    if (!moves || !slice->templates || tc_pane_get_iteration(scene, pane) == TC_ITERATION_REFERENCE)
      return (TcPlane){0};
    return tc_plane_of_magnitude(slice->templates,
                                 tc_slice_contents_get_row(slice, pane->iteration), region);
  case TC_IMAGE_CORRECTED:
    return moves ? tc_plane_warp(images, &result->motion, frame, tc_pane_get_shape(scene, pane),
                                 region)
                 : (TcPlane){0};
  default:
    return tc_plane_of_magnitude(images, frame, region);
  }
}

static TcPlane read_difference(const TcScene *scene, const TcPane *pane, TcRect region) {
  int other = tc_contents_clamp_iteration(scene->contents, scene->view->other_iteration);
  const TcArray *first = tc_contents_get_images(scene->contents, pane->slice, pane->iteration);
  const TcArray *second = tc_contents_get_images(scene->contents, pane->slice, other);
  if (!first || !second)
    return (TcPlane){0};
  TcPlane plane = tc_plane_of_magnitude(first, pane->frame, region);
  g_auto(TcPlane) subtracted = tc_plane_of_magnitude(second, pane->frame, region);
  for (gsize i = 0; i < plane.values->count; i++)
    plane.values->f32[i] = fabsf(plane.values->f32[i] - subtracted.values->f32[i]);
  return plane;
}

/* Bilinearly, from the four pixels round `point`. */
static float read_point(const TcArray *images, int frame, TcPoint point) {
  int nx = images->dims[2], ny = images->dims[1];
  TcRect cell = {CLAMP(floorf(point.x), 0, nx - 1), CLAMP(floorf(point.y), 0, ny - 1), 2, 2};
  cell.width = MIN(cell.width, nx - cell.x);
  cell.height = MIN(cell.height, ny - cell.y);
  g_auto(TcPlane) plane = tc_plane_of_magnitude(images, frame, cell);
  return tc_plane_read(&plane, point);
}

static TcPlane read_profile(const TcScene *scene, const TcPane *pane) {
  const TcArray *images = get_images(scene, pane);
  const TcResult *result = tc_contents_get_result(scene->contents, pane->slice, pane->iteration);
  gboolean warped = scene->view->image == TC_IMAGE_CORRECTED;
  if (!images || (warped && !(result && result->motion.to_frame)))
    return (TcPlane){0};
  TcPoint ends[2];
  int count = tc_scene_get_line(scene, ends), frames = images->dims[0];
  TcPlane plane = tc_plane_make((TcRect){0, 0, frames, count}, 1);
  for (int i = 0; i < count; i++) {
    float share = (float)i / (count - 1);
    TcPoint point = {ends[0].x + share * (ends[1].x - ends[0].x),
                     ends[0].y + share * (ends[1].y - ends[0].y)};
    for (int frame = 0; frame < frames; frame++)
      plane.values->f32[i * frames + frame] = read_point(
          images, frame,
          warped ? tc_motion_follow(&result->motion, point, tc_pane_get_shape(scene, pane), frame)
                 : point);
  }
  return plane;
}

static TcPlane read_sampling(const TcArray *mask) {
  if (!mask)
    return (TcPlane){0};
  int frames = mask->dims[0], rows = mask->dims[1];
  TcPlane plane = tc_plane_make((TcRect){0, 0, frames, rows}, 1);
  for (int frame = 0; frame < frames; frame++)
    for (int row = 0; row < rows; row++)
      plane.values->f32[row * frames + frame] = mask->u8[frame * rows + row];
  return plane;
}

TcPlane tc_pane_read(const TcScene *scene, const TcPane *pane, TcRect window) {
  if (pane->kind == TC_PANE_PROFILE)
    return read_profile(scene, pane);
  if (pane->kind == TC_PANE_SAMPLING)
    return read_sampling(scene->contents->slices[pane->slice].sampling);

  const TcGeometry *stack = &scene->contents->geometry;
  const TcLongAxis *axis = pane->kind == TC_PANE_LONG_AXIS ? tc_scene_get_long_axis(scene) : NULL;
  const TcGeometry *geometry = axis ? &axis->geometry : stack;
  TcViewport part = pane->viewport;
  part.area = window;
  TcRect region = tc_viewport_get_visible(&part, geometry->nx, geometry->ny);
  if (region.width == 0 || region.height == 0)
    region = (TcRect){0, 0, 1, 1};
  if (axis)
    return tc_plane_of_magnitude(axis->images, tc_long_axis_get_frame(geometry, stack, pane->frame),
                                 region);
  return pane->kind == TC_PANE_DIFFERENCE ? read_difference(scene, pane, region)
                                          : read_frame(scene, pane, pane->frame, region);
}

const char *tc_pane_explain(const TcScene *scene, const TcPane *pane) {
  const TcSliceContents *slice = &scene->contents->slices[pane->slice];
  if (!slice->result)
    return _("Waiting for this slice…");
  if (!slice->steps && tc_scene_needs_steps(scene))
    return pane->slice == scene->view->slice ? _("Recomputing the iterations…")
                                             : _("Not yet recomputed");
  if (scene->view->image == TC_IMAGE_PHASE)
    return _("This image has no phase");
  if (scene->view->image == TC_IMAGE_AUGMENTED && !tc_contents_is_undersampled(scene->contents))
    return _("A fully sampled scan needs no augmented images");
  return _("No motion is estimated for this image");
}
