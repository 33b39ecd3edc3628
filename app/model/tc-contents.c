#include "model/tc-contents.h"

#include "model/tc-plane.h"

#include <glib/gi18n.h>
#include <math.h>

#define HEART_MARGIN 1.35 /* the field shown, over the heart's size */
#define WHITE_SHARE 0.995

TcContents *tc_contents_new(const TcGeometry *geometry) {
  TcContents *contents = g_new0(TcContents, 1);
  contents->geometry = *geometry;
  contents->acceleration = 1;
  contents->slices = g_new0(TcSliceContents, geometry->slices);
  contents->phases = (TcPhases){-1, -1};
  contents->landmarks = (TcLandmarks){NAN, NAN, TC_BASE_UNKNOWN};
  contents->heart = tc_camera_of_image(geometry->nx, geometry->ny);
  return contents;
}

void tc_contents_set_analysis(TcContents *contents, TcAnalysis *analysis) {
  g_clear_pointer(&contents->analysis_owner, g_bytes_unref);
  contents->analysis = analysis;
  if (!analysis)
    return;
  /* An analysis has no count of references for copies to share it by. */
  contents->analysis_owner = g_bytes_new_with_free_func(analysis, sizeof *analysis,
                                                        (GDestroyNotify)tc_analysis_free, analysis);
  contents->landmarks = analysis->anatomy->landmarks;
}

static void take_array(TcArray **to, const TcArray *from) {
  if (!from)
    return;
  g_autoptr(TcArray) old = *to;
  *to = tc_array_ref(from);
}

void tc_slice_contents_merge(TcSliceContents *to, const TcSliceContents *from) {
  if (from->steps) {
    tc_slice_contents_forget_steps(to);
    to->steps = g_ptr_array_ref(from->steps);
    to->augmented = g_ptr_array_ref(from->augmented);
  }
  take_array(&to->templates, from->templates);
  take_array(&to->labels, from->labels);
  take_array(&to->input, from->input);
  take_array(&to->reference, from->reference);
  take_array(&to->scores, from->scores);
  take_array(&to->sampling, from->sampling);
  if (from->result && !to->result) {
    to->result = tc_result_ref(from->result);
    g_clear_pointer(&to->input, tc_array_unref);
  }
}

int tc_slice_contents_get_row(const TcSliceContents *slice, int iteration) {
  int last = (int)slice->steps->len - 1 + TC_ITERATION_ZERO_FILLED;
  return (iteration == TC_ITERATION_REFERENCE ? last : MIN(iteration, last)) -
         TC_ITERATION_ZERO_FILLED;
}

void tc_slice_contents_forget_steps(TcSliceContents *slice) {
  g_clear_pointer(&slice->steps, g_ptr_array_unref);
  g_clear_pointer(&slice->augmented, g_ptr_array_unref);
  g_clear_pointer(&slice->templates, tc_array_unref);
}

void tc_slice_contents_clear(TcSliceContents *slice) {
  tc_slice_contents_forget_steps(slice);
  g_clear_pointer(&slice->result, tc_result_unref);
  g_clear_pointer(&slice->labels, tc_array_unref);
  g_clear_pointer(&slice->input, tc_array_unref);
  g_clear_pointer(&slice->reference, tc_array_unref);
  g_clear_pointer(&slice->scores, tc_array_unref);
  g_clear_pointer(&slice->sampling, tc_array_unref);
}

TcContents *tc_contents_copy(const TcContents *contents) {
  TcContents *copy = g_memdup2(contents, sizeof *contents);
  copy->slices = g_new0(TcSliceContents, contents->geometry.slices);
  for (int slice = 0; slice < contents->geometry.slices; slice++)
    tc_slice_contents_merge(&copy->slices[slice], &contents->slices[slice]);
  copy->long_axes = contents->long_axes ? g_ptr_array_ref(contents->long_axes) : NULL;
  copy->kinds = contents->kinds ? tc_array_ref(contents->kinds) : NULL;
  copy->analysis_owner = contents->analysis ? g_bytes_ref(contents->analysis_owner) : NULL;
  copy->draft.labels = NULL;
  return copy;
}

void tc_contents_free(TcContents *contents) {
  for (int slice = 0; slice < contents->geometry.slices; slice++)
    tc_slice_contents_clear(&contents->slices[slice]);
  g_free(contents->slices);
  g_clear_pointer(&contents->long_axes, g_ptr_array_unref);
  g_clear_pointer(&contents->analysis_owner, g_bytes_unref);
  g_clear_pointer(&contents->kinds, tc_array_unref);
  g_clear_pointer(&contents->draft.labels, tc_array_unref);
  g_free(contents);
}

/* Round the predicted heart in every slice at hand. */
static TcBox find_heart(const TcContents *contents) {
  int nx = contents->geometry.nx, ny = contents->geometry.ny;
  g_autofree guint8 *shadow = g_malloc0((gsize)nx * ny);
  for (int slice = 0; slice < contents->geometry.slices; slice++) {
    const TcResult *result = contents->slices[slice].result;
    const guint8 *labels = result ? tc_array_at(result->labels, MAX(contents->phases.ed, 0)) : NULL;
    for (int i = 0; labels && i < nx * ny; i++)
      shadow[i] = MAX(shadow[i], labels[i]);
  }
  return tc_label_box(shadow, nx, ny, 0);
}

float tc_contents_find_white(const TcArray *images, const TcBox *box) {
  int nx = images->dims[2], ny = images->dims[1];
  TcBox within = box ? *box : (TcBox){nx / 4, ny / 4, (nx + 1) / 2, (ny + 1) / 2};
  g_auto(TcPlane) plane =
      tc_plane_of_magnitude(images, 0, (TcRect){within.x, within.y, within.width, within.height});
  float white = tc_quantile(plane.values->f32, plane.values->count, WHITE_SHARE);
  return white > 0 ? 1.1f * white : 1;
}

void tc_contents_frame_heart(TcContents *contents, int slice) {
  TcBox box = find_heart(contents);
  const TcArray *images = tc_contents_get_images(contents, slice, TC_ITERATION_LAST);
  contents->white = tc_contents_find_white(images, box.width > 0 ? &box : NULL);
  if (box.width == 0)
    return;
  /* A heart seen in one slice, or only in part, is not magnified beyond all reason. */
  const TcGeometry *geometry = &contents->geometry;
  double least = isfinite(geometry->spacing_mm[0]) ? 110 / geometry->spacing_mm[0] : 64;
  contents->heart = (TcCamera){
      {box.x + (box.width - 1) / 2.0f, box.y + (box.height - 1) / 2.0f},
      MIN(MAX(HEART_MARGIN * box.width, least), geometry->nx),
      MIN(MAX(HEART_MARGIN * box.height, least / tc_pixel_aspect(geometry)), geometry->ny),
  };
}

gboolean tc_contents_is_undersampled(const TcContents *contents) {
  return contents->acceleration > 1;
}

int tc_contents_clamp_iteration(const TcContents *contents, int iteration) {
  if (iteration == TC_ITERATION_REFERENCE && contents->has_reference)
    return iteration;
  iteration = MAX(iteration, tc_contents_is_undersampled(contents) ? TC_ITERATION_ZERO_FILLED : 1);
  return iteration >= contents->iterations ? TC_ITERATION_LAST : iteration;
}

gboolean tc_iteration_is_recomputed(int iteration) {
  return iteration != TC_ITERATION_LAST && iteration != TC_ITERATION_REFERENCE;
}

const TcResult *tc_contents_get_result(const TcContents *contents, int slice, int iteration) {
  const TcSliceContents *data = &contents->slices[slice];
  if (!tc_iteration_is_recomputed(iteration))
    return data->result;
  return data->steps ? data->steps->pdata[tc_slice_contents_get_row(data, iteration)] : NULL;
}

const TcArray *tc_contents_get_images(const TcContents *contents, int slice, int iteration) {
  if (iteration == TC_ITERATION_REFERENCE)
    return contents->slices[slice].reference;
  const TcResult *result = tc_contents_get_result(contents, slice, iteration);
  return result ? result->images : contents->slices[slice].input;
}

const guint8 *tc_contents_get_labels(const TcContents *contents, int slice, int frame,
                                     int iteration) {
  const TcArray *labels = contents->slices[slice].labels;
  if (tc_iteration_is_recomputed(iteration)) {
    const TcResult *result = tc_contents_get_result(contents, slice, iteration);
    labels = result ? result->labels : NULL;
  } else if (contents->draft.labels && contents->draft.slice == slice &&
             contents->draft.frame == frame) {
    return contents->draft.labels->u8;
  }
  return labels ? tc_array_at(labels, frame) : NULL;
}

TcMaskKind tc_contents_get_kind(const TcContents *contents, int slice, int frame) {
  return contents->kinds ? contents->kinds->u8[slice * contents->geometry.frames + frame]
                         : TC_MASK_PREDICTED;
}

int tc_contents_get_apex_step(const TcContents *contents) {
  return contents->landmarks.base == TC_BASE_LAST ? -1 : 1;
}

TcCamera tc_contents_get_camera(const TcContents *contents, const TcViewState *view) {
  if (view->framing == TC_FRAMING_FREE && view->camera.width > 0)
    return view->camera;
  if (view->framing == TC_FRAMING_IMAGE)
    return tc_camera_of_image(contents->geometry.nx, contents->geometry.ny);
  return contents->heart;
}

char *tc_contents_name_iteration(const TcContents *contents, int iteration) {
  switch (iteration) {
  case TC_ITERATION_REFERENCE:
    return g_strdup(_("Reference"));
  case TC_ITERATION_ZERO_FILLED:
    return g_strdup(_("Zero-filled"));
  case TC_ITERATION_VIEW_SHARED:
    return g_strdup(_("View-shared"));
  case TC_ITERATION_LAST:
    return g_strdup(_("Result"));
  default:
    return g_strdup_printf(_("Iteration %d of %d"), iteration, contents->iterations);
  }
}
