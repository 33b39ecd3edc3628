/* Carries corrections along the motion.
 *
 * ED, ES and each corrected frame are anchors. Any other frame lies between two of them, round the
 * beat, and each votes on its shapes with a weight that falls linearly with the distance in time.
 * Near what a person changed, an anchor votes for its own mask, moved to that frame; elsewhere it
 * votes for the frame's prediction. So what nobody touched stays as predicted. */
#include "edit/tc-edit.h"

#include "edit/tc-shape.h"

#include <math.h>

/* How far an edge is felt, and so how far two votes can lie apart and still meet half-way. */
#define REACH_MM 12.0
/* An anchor's vote is its own mask up to this far from a change, and fades out by REACH_MM. */
#define NEAR_MM 6.0

typedef struct {
  TcArray *distance, *influence; /* both NULL where the anchor's shape is as predicted */
} Vote;

typedef struct {
  const TcResult *prediction;
  TcWindow window;
  int frames;
  const gboolean *is_anchor;
  Vote (*votes)[TC_N_SHAPES]; /* for each frame */
} Slice;

static Vote make_vote(const TcWindow *window, const guint8 *mask, const guint8 *predicted,
                      TcShape shape) {
  g_autoptr(TcArray) field = tc_shape_extract(window, mask, shape);
  g_autoptr(TcArray) changed = tc_shape_extract(window, predicted, shape);
  if (memcmp(field->data, changed->data, tc_array_bytes(field)) == 0)
    return (Vote){NULL, NULL};
  for (gsize i = 0; i < changed->count; i++)
    changed->f32[i] *= -field->f32[i];
  TcArray *influence = tc_shape_distance(window, changed, REACH_MM);
  for (gsize i = 0; i < influence->count; i++)
    influence->f32[i] = CLAMP((REACH_MM + influence->f32[i]) / (REACH_MM - NEAR_MM), 0, 1);
  return (Vote){tc_shape_distance(window, field, REACH_MM), influence};
}

static void add_votes(const Slice *slice, int anchor, int frame, float weight,
                      TcArray *const *predicted, TcArray *const *blended) {
  const TcWindow *window = &slice->window;
  for (int i = 0; i < window->height * window->width; i++) {
    TcPoint point = {window->left + i % window->width, window->top + (int)(i / window->width)};
    point = tc_motion_follow(&slice->prediction->motion, point, frame, anchor);
    point = (TcPoint){point.x - window->left, point.y - window->top};
    for (TcShape shape = 0; shape < TC_N_SHAPES; shape++) {
      const Vote *vote = &slice->votes[anchor][shape];
      float distance, influence;
      if (!vote->distance)
        continue;
      tc_interpolate(vote->distance->f32, window->width, window->height, 1, point, &distance);
      tc_interpolate(vote->influence->f32, window->width, window->height, 1, point, &influence);
      blended[shape]->f32[i] += weight * influence * (distance - predicted[shape]->f32[i]);
    }
  }
}

static int steps_to_anchor(const Slice *slice, int frame, int direction) {
  int steps = 1;
  while (!slice->is_anchor[(frame + direction * steps + slice->frames) % slice->frames])
    steps++;
  return steps;
}

/* `mask` starts as the frame's prediction. */
static void carry_to_frame(const Slice *slice, int frame, guint8 *mask) {
  TcArray *predicted[TC_N_SHAPES], *blended[TC_N_SHAPES];
  for (TcShape shape = 0; shape < TC_N_SHAPES; shape++) {
    g_autoptr(TcArray) field = tc_shape_extract(&slice->window, mask, shape);
    predicted[shape] = tc_shape_distance(&slice->window, field, REACH_MM);
    blended[shape] = tc_array_copy(predicted[shape]);
  }
  int back = steps_to_anchor(slice, frame, -1), ahead = steps_to_anchor(slice, frame, 1);
  add_votes(slice, (frame - back + slice->frames) % slice->frames, frame,
            (float)ahead / (back + ahead), predicted, blended);
  add_votes(slice, (frame + ahead) % slice->frames, frame, (float)back / (back + ahead), predicted,
            blended);
  tc_shapes_compose(&slice->window, blended, mask);
  for (TcShape shape = 0; shape < TC_N_SHAPES; shape++) {
    tc_array_unref(predicted[shape]);
    tc_array_unref(blended[shape]);
  }
}

static TcWindow find_window(const TcGeometry *geometry, const TcArray *labels,
                            const TcArray *predicted) {
  g_autoptr(GPtrArray) masks = g_ptr_array_new();
  for (int frame = 0; frame < geometry->frames; frame++) {
    g_ptr_array_add(masks, tc_array_at(labels, frame));
    g_ptr_array_add(masks, tc_array_at(predicted, frame));
  }
  return tc_window_round(geometry, (const guint8 **)masks->pdata, masks->len, REACH_MM);
}

/* U8 [frame][y][x], right in the frames that are no anchors. */
static TcArray *carry(const TcGeometry *geometry, const TcResult *prediction, const TcArray *labels,
                      const gboolean *is_anchor) {
  TcArray *carried = tc_array_copy(prediction->labels);
  Slice slice = {prediction, find_window(geometry, labels, prediction->labels), geometry->frames,
                 is_anchor, g_malloc0_n(geometry->frames, sizeof *slice.votes)};
  for (int frame = 0; frame < slice.frames; frame++)
    for (TcShape shape = 0; is_anchor[frame] && shape < TC_N_SHAPES; shape++)
      slice.votes[frame][shape] = make_vote(&slice.window, tc_array_at(labels, frame),
                                            tc_array_at(prediction->labels, frame), shape);
  for (int frame = 0; frame < slice.frames; frame++)
    if (!is_anchor[frame])
      carry_to_frame(&slice, frame, tc_array_at(carried, frame));
  for (int frame = 0; frame < slice.frames; frame++)
    for (TcShape shape = 0; shape < TC_N_SHAPES; shape++) {
      g_clear_pointer(&slice.votes[frame][shape].distance, tc_array_unref);
      g_clear_pointer(&slice.votes[frame][shape].influence, tc_array_unref);
    }
  g_free(slice.votes);
  return carried;
}

/* Adds to `changes`, and to `arrays` what they point into. */
static gboolean spread_slice(TcStudy *study, const TcReview *review, int slice, GArray *changes,
                             GPtrArray *arrays, GError **error) {
  const TcGeometry *geometry = &tc_study_get_info(study)->geometry;
  g_autoptr(TcArray) labels = tc_study_get_labels(study, slice, error);
  const TcResult *prediction = labels ? tc_study_get_prediction(study, slice, error) : NULL;
  if (!prediction)
    return FALSE;
  g_autofree gboolean *is_anchor = g_new(gboolean, geometry->frames);
  gboolean corrected = FALSE;
  for (int frame = 0; frame < geometry->frames; frame++) {
    TcMaskKind kind = tc_review_get_kind(review, slice, frame);
    corrected |= kind == TC_MASK_CORRECTED;
    is_anchor[frame] = kind == TC_MASK_CORRECTED || kind == TC_MASK_KEPT ||
                       frame == review->choices.phases.ed || frame == review->choices.phases.es;
  }
  /* With no correction left, what was carried earlier is taken back. */
  TcArray *carried =
      corrected ? carry(geometry, prediction, labels, is_anchor) : tc_array_ref(prediction->labels);
  g_ptr_array_add(arrays, carried);
  for (int frame = 0; frame < geometry->frames; frame++) {
    TcMaskChange change = {slice, frame, TC_MASK_CARRIED, tc_array_at(carried, frame)};
    if (memcmp(change.labels, tc_array_at(prediction->labels, frame),
               carried->count / geometry->frames) == 0)
      change.kind = TC_MASK_PREDICTED;
    if (!is_anchor[frame])
      g_array_append_val(changes, change);
  }
  return TRUE;
}

gboolean tc_edit_spread(TcStudy *study, int slice, GError **error) {
  g_autoptr(TcReview) review = tc_study_get_review(study);
  g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(TcMaskChange));
  g_autoptr(GPtrArray) arrays = g_ptr_array_new_with_free_func((GDestroyNotify)tc_array_unref);
  for (int i = 0; i < review->kinds->dims[0]; i++)
    if ((slice == TC_EVERY || slice == i) &&
        !spread_slice(study, review, i, changes, arrays, error))
      return FALSE;
  return tc_study_change_masks(study, TC_ACTION_SPREAD, (TcMaskChange *)changes->data, changes->len,
                               error);
}
