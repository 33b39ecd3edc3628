#include "edit/tc-edit.h"

#include "edit/tc-area.h"

#include <math.h>

#define SMOOTHING_MM 2.5

static const TcGeometry *geometry_of(const TcStudy *study) {
  return &tc_study_get_info(study)->geometry;
}

TcArray *tc_edit_copy(TcStudy *study, int slice, int frame, GError **error) {
  const TcGeometry *geometry = geometry_of(study);
  g_return_val_if_fail(frame >= 0 && frame < geometry->frames, NULL);
  g_autoptr(TcArray) labels = tc_study_get_labels(study, slice, error);
  if (!labels)
    return NULL;
  TcArray *mask = tc_array_new(TC_U8, geometry->ny, geometry->nx);
  memcpy(mask->data, tc_array_at(labels, frame), mask->count);
  return mask;
}

gboolean tc_edit_replace(TcStudy *study, TcAction action, int slice, int frame,
                         const guint8 *labels, GError **error) {
  g_autoptr(TcArray) before = tc_edit_copy(study, slice, frame, error);
  if (!before)
    return FALSE;
  TcMaskChange change = {slice, frame, TC_MASK_CORRECTED, labels};
  return memcmp(labels, before->data, before->count) == 0 ||
         tc_study_change_masks(study, action, &change, 1, error);
}

/* A plain blur would shrink what is round, so what the blur took away is blurred and put back. */
static TcArray *smooth_area(const TcCrop *crop, const guint8 *mask, TcArea area) {
  double sigma_mm = MAX(SMOOTHING_MM, 1.5 * MIN(crop->pixel_mm[0], crop->pixel_mm[1]));
  g_autoptr(TcArray) field = tc_area_extract(crop, mask, area);
  g_autoptr(TcArray) once = tc_area_blur(crop, field, sigma_mm);
  TcArray *twice = tc_area_blur(crop, once, sigma_mm);
  for (gsize i = 0; i < twice->count; i++)
    twice->f32[i] = 2 * once->f32[i] - twice->f32[i];
  return twice;
}

gboolean tc_edit_smooth(TcStudy *study, int slice, int frame, GError **error) {
  g_autoptr(TcArray) mask = tc_edit_copy(study, slice, frame, error);
  if (!mask)
    return FALSE;
  TcCrop crop =
      tc_crop_round(geometry_of(study), (const guint8 *[]){mask->u8}, 1, 4 * SMOOTHING_MM);
  g_autoptr(GPtrArray) areas = g_ptr_array_new_with_free_func((GDestroyNotify)tc_array_unref);
  for (TcArea area = 0; area < TC_N_AREAS; area++)
    g_ptr_array_add(areas, smooth_area(&crop, mask->u8, area));
  tc_areas_compose(&crop, (TcArray **)areas->pdata, mask->u8);
  return tc_edit_replace(study, TC_ACTION_SMOOTH, slice, frame, mask->u8, error);
}

gboolean tc_edit_paste(TcStudy *study, int slice, int frame, const guint8 *labels, GError **error) {
  return tc_edit_replace(study, TC_ACTION_PASTE, slice, frame, labels, error);
}

gboolean tc_edit_clear(TcStudy *study, int slice, int frame, TcLabel label, GError **error) {
  g_autoptr(TcArray) mask = tc_edit_copy(study, slice, frame, error);
  if (!mask)
    return FALSE;
  for (gsize i = 0; i < mask->count; i++)
    if (label == TC_LABEL_NONE || mask->u8[i] == label)
      mask->u8[i] = TC_LABEL_NONE;
  return tc_edit_replace(study, TC_ACTION_CLEAR, slice, frame, mask->u8, error);
}

gboolean tc_edit_restore(TcStudy *study, int slice, int frame, GError **error) {
  const TcGeometry *geometry = geometry_of(study);
  g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(TcMaskChange));
  for (int i = 0; i < geometry->slices * geometry->frames; i++) {
    TcMaskChange change = {i / geometry->frames, i % geometry->frames, TC_MASK_PREDICTED, NULL};
    if ((slice == TC_EVERY || slice == change.slice) &&
        (frame == TC_EVERY || frame == change.frame))
      g_array_append_val(changes, change);
  }
  return tc_study_change_masks(study, TC_ACTION_RESTORE, (TcMaskChange *)changes->data,
                               changes->len, error);
}

/* The pixels that the network expects to be wrong, as a share of those that may be heart. Doubt in
 * the background counts, as a slice that was left out is the costliest mistake. */
static double doubt_of(const TcResult *prediction, int frame) {
  const double few_pixels = 20;
  const guint8 *labels = tc_array_at(prediction->labels, frame);
  const guint8 *confidence = tc_array_at(prediction->confidence, frame);
  gsize wrong = 0, heart = 0;
  for (gsize i = 0; i < prediction->labels->count / prediction->labels->dims[0]; i++) {
    wrong += G_MAXUINT8 - confidence[i];
    heart += G_MAXUINT8 - (labels[i] == TC_LABEL_NONE ? confidence[i] : 0);
  }
  return heart > 0 ? wrong / (heart + G_MAXUINT8 * few_pixels) : NAN;
}

int tc_edit_find_least_confident(TcStudy *study, int frame) {
  g_autoptr(TcReview) review = tc_study_get_review(study);
  int worst = -1;
  double most = -1;
  for (int slice = 0; slice < geometry_of(study)->slices; slice++) {
    const TcResult *prediction = tc_study_get_prediction(study, slice, NULL);
    if (!prediction || tc_review_get_kind(review, slice, frame) == TC_MASK_CORRECTED)
      continue;
    double doubt = doubt_of(prediction, frame);
    if (doubt > most) {
      most = doubt;
      worst = slice;
    }
  }
  return worst;
}
