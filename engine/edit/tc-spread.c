/* Carries corrections along the motion.
 *
 * ED, ES and each corrected frame are anchors. Any other frame lies between two of them, round the
 * beat, and each votes on its areas with a weight that falls linearly with the distance in time.
 * Near what a person changed, an anchor votes for its own mask, moved to that frame; elsewhere it
 * votes for the frame's prediction. So what nobody touched stays as predicted. */
#include "edit/tc-edit.h"

#include "edit/tc-area.h"
#include "edit/tc-ring.h"

#include <math.h>

/* How far an edge is felt, and so how far two votes can lie apart and still meet half-way. */
#define REACH_MM 12.0
/* An anchor's vote is its own mask up to this far from a change, and fades out by REACH_MM. */
#define NEAR_MM 6.0

typedef struct {
  TcArray *distance, *influence; /* both NULL where the anchor's area is as predicted */
} Vote;

typedef struct {
  const TcResult *prediction;
  TcCrop crop;
  int frames;
  const gboolean *is_anchor;
  Vote (*votes)[TC_N_AREAS]; /* for each frame */
} Slice;

static Vote make_vote(const TcCrop *crop, const guint8 *mask, const guint8 *predicted,
                      TcArea area) {
  g_autoptr(TcArray) field = tc_area_extract(crop, mask, area);
  g_autoptr(TcArray) changed = tc_area_extract(crop, predicted, area);
  if (memcmp(field->data, changed->data, tc_array_bytes(field)) == 0)
    return (Vote){NULL, NULL};
  for (gsize i = 0; i < changed->count; i++)
    changed->f32[i] *= -field->f32[i];
  TcArray *influence = tc_area_distance(crop, changed, REACH_MM);
  for (gsize i = 0; i < influence->count; i++)
    influence->f32[i] = CLAMP((REACH_MM + influence->f32[i]) / (REACH_MM - NEAR_MM), 0, 1);
  return (Vote){tc_area_distance(crop, field, REACH_MM), influence};
}

static void add_votes(const Slice *slice, int anchor, int frame, float weight,
                      TcArray *const *predicted, TcArray *const *blended) {
  const TcCrop *crop = &slice->crop;
  for (int i = 0; i < crop->height * crop->width; i++) {
    TcPoint point = {crop->left + i % crop->width, crop->top + (int)(i / crop->width)};
    point = tc_motion_follow(&slice->prediction->motion, point, frame, anchor);
    point = (TcPoint){point.x - crop->left, point.y - crop->top};
    for (TcArea area = 0; area < TC_N_AREAS; area++) {
      const Vote *vote = &slice->votes[anchor][area];
      float distance, influence;
      if (!vote->distance)
        continue;
      tc_interpolate(vote->distance->f32, crop->width, crop->height, 1, point, &distance);
      tc_interpolate(vote->influence->f32, crop->width, crop->height, 1, point, &influence);
      blended[area]->f32[i] += weight * influence * (distance - predicted[area]->f32[i]);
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
  TcArray *predicted[TC_N_AREAS], *blended[TC_N_AREAS];
  for (TcArea area = 0; area < TC_N_AREAS; area++) {
    g_autoptr(TcArray) field = tc_area_extract(&slice->crop, mask, area);
    predicted[area] = tc_area_distance(&slice->crop, field, REACH_MM);
    blended[area] = tc_array_copy(predicted[area]);
  }
  int back = steps_to_anchor(slice, frame, -1), ahead = steps_to_anchor(slice, frame, 1);
  add_votes(slice, (frame - back + slice->frames) % slice->frames, frame,
            (float)ahead / (back + ahead), predicted, blended);
  add_votes(slice, (frame + ahead) % slice->frames, frame, (float)back / (back + ahead), predicted,
            blended);
  tc_areas_compose(&slice->crop, blended, mask);
  for (TcArea area = 0; area < TC_N_AREAS; area++) {
    tc_array_unref(predicted[area]);
    tc_array_unref(blended[area]);
  }
}

/* Where a vote fades out across a wrong prediction, it cuts off the far end as an island. */
static void carry_and_tidy(const Slice *slice, int frame, guint8 *mask) {
  g_autoptr(TcArray) carried = tc_array_new_shaped(TC_U8, 2, slice->prediction->labels->dims + 1);
  memcpy(carried->data, mask, carried->count);
  carry_to_frame(slice, frame, carried->u8);
  if (memcmp(carried->data, mask, carried->count) != 0)
    tc_ring_drop_strays(carried);
  memcpy(mask, carried->data, carried->count);
}

static TcCrop find_crop(const TcGeometry *geometry, const TcArray *labels,
                        const TcArray *predicted) {
  g_autoptr(GPtrArray) masks = g_ptr_array_new();
  for (int frame = 0; frame < geometry->frames; frame++) {
    g_ptr_array_add(masks, tc_array_at(labels, frame));
    g_ptr_array_add(masks, tc_array_at(predicted, frame));
  }
  return tc_crop_round(geometry, (const guint8 **)masks->pdata, masks->len, REACH_MM);
}

/* U8 [frame][y][x], right in the frames that are no anchors. */
static TcArray *carry(const TcGeometry *geometry, const TcResult *prediction, const TcArray *labels,
                      const gboolean *is_anchor) {
  TcArray *carried = tc_array_copy(prediction->labels);
  Slice slice = {prediction, find_crop(geometry, labels, prediction->labels), geometry->frames,
                 is_anchor, g_malloc0_n(geometry->frames, sizeof *slice.votes)};
  for (int frame = 0; frame < slice.frames; frame++)
    for (TcArea area = 0; is_anchor[frame] && area < TC_N_AREAS; area++)
      slice.votes[frame][area] = make_vote(&slice.crop, tc_array_at(labels, frame),
                                           tc_array_at(prediction->labels, frame), area);
  for (int frame = 0; frame < slice.frames; frame++)
    if (!is_anchor[frame])
      carry_and_tidy(&slice, frame, tc_array_at(carried, frame));
  for (int frame = 0; frame < slice.frames; frame++)
    for (TcArea area = 0; area < TC_N_AREAS; area++) {
      g_clear_pointer(&slice.votes[frame][area].distance, tc_array_unref);
      g_clear_pointer(&slice.votes[frame][area].influence, tc_array_unref);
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
