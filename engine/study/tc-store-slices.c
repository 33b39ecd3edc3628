/* The bulk of a study file: each slice's input and prediction, and the model. */
#include "study/tc-store.h"

#include "base/tc-error.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_MODEL_BYTES (1 << 30)
#define MOST_OVERSAMPLING 8

static TcH5 create_slice_group(TcDraft *draft, const char *part, int slice, gsize bytes,
                               GError **error) {
  g_autofree char *name = g_strdup_printf("%s/%d", part, slice);
  TcH5 file = tc_draft_reserve(draft, bytes, error);
  return file < 0 ? H5I_INVALID_HID : tc_h5_create_group(file, name, error);
}

static TcH5 open_slice_group(TcH5 file, const char *part, int slice, GError **error) {
  g_autofree char *name = g_strdup_printf("%s/%d", part, slice);
  return tc_h5_open_group(file, name, error);
}

static gboolean fail_as_damaged(int slice, GError **error) {
  return tc_fail(error, TC_ERROR_INVALID, _("Slice %d of the study is damaged"), slice + 1);
}

void tc_slice_input_clear(TcSliceInput *input) {
  g_clear_pointer(&input->lines, tc_lines_free);
  g_clear_pointer(&input->images, tc_array_unref);
  g_clear_pointer(&input->reference, tc_array_unref);
}

gboolean tc_store_write_input(TcDraft *draft, int slice, const TcSliceInput *input,
                              GError **error) {
  const TcLines *lines = input->lines;
  gsize bytes = (lines ? tc_array_bytes(lines->samples) + tc_array_bytes(lines->mask)
                       : tc_array_bytes(input->images)) +
                (input->reference ? tc_array_bytes(input->reference) : 0);
  g_auto(TcH5) group = create_slice_group(draft, "input", slice, bytes, error);
  if (group < 0 ||
      (input->reference && !tc_h5_write_array(group, "reference", input->reference, FALSE, error)))
    return FALSE;
  if (!lines)
    return tc_h5_write_array(group, "images", input->images, FALSE, error);
  return tc_h5_write_array(group, "mask", lines->mask, FALSE, error) &&
         tc_h5_write_array(group, "samples", lines->samples, FALSE, error);
}

TcLines *tc_store_read_lines(TcH5 file, const TcStudyInfo *info, int slice, GError **error) {
  const TcGeometry *geometry = &info->geometry;
  g_auto(TcH5) group = open_slice_group(file, "input", slice, error);
  if (group < 0)
    return NULL;
  g_autoptr(TcArray) mask =
      tc_h5_read_array(group, "mask", TC_U8, 2, (int[]){geometry->frames, -1},
                       (gsize)MOST_OVERSAMPLING * geometry->frames * geometry->ny, error);
  if (!mask)
    return NULL;
  int count = 0;
  for (gsize i = 0; i < mask->count; i++) {
    mask->u8[i] = mask->u8[i] != 0;
    count += mask->u8[i];
  }
  g_autoptr(TcArray) samples =
      tc_h5_read_array(group, "samples", TC_C32, 3, (int[]){-1, count, geometry->nx},
                       (gsize)info->coils * count * geometry->nx, error);
  if (!samples)
    return NULL;
  if (mask->dims[1] < geometry->ny || samples->count == 0 || !tc_array_is_finite(samples)) {
    fail_as_damaged(slice, error);
    return NULL;
  }
  TcLines *lines = g_new(TcLines, 1);
  *lines = (TcLines){g_steal_pointer(&mask), g_steal_pointer(&samples)};
  return lines;
}

TcArray *tc_store_read_cine(TcH5 file, const TcGeometry *geometry, const char *part, int slice,
                            const char *name, GError **error) {
  g_autofree char *path = g_strdup_printf("%s/%d/%s", part, slice, name);
  g_autoptr(TcArray) cine =
      tc_h5_read_array(file, path, tc_h5_is_complex(file, path) ? TC_C32 : TC_F32, 3,
                       (int[]){geometry->frames, geometry->ny, geometry->nx}, G_MAXINT, error);
  if (cine && !tc_array_is_finite(cine)) {
    fail_as_damaged(slice, error);
    return NULL;
  }
  return g_steal_pointer(&cine);
}

static gboolean write_motion(TcH5 group, const TcMotion *motion, GError **error) {
  return tc_h5_write_array(group, "velocity", motion->velocity, FALSE, error) &&
         tc_h5_write_array(group, "to_frame", motion->to_frame, FALSE, error) &&
         tc_h5_write_array(group, "to_template", motion->to_template, FALSE, error) &&
         tc_h5_set_numbers(group, "motion_origin", (double[]){motion->origin.x, motion->origin.y},
                           2, error) &&
         tc_h5_set_number(group, "motion_step", motion->step, error);
}

gboolean tc_store_write_result(TcDraft *draft, int slice, const TcResult *result,
                               gboolean unchanged, GError **error) {
  gsize bytes = (unchanged ? 0 : tc_array_bytes(result->images)) + 2 * result->labels->count +
                3 * tc_array_bytes(result->motion.velocity);
  g_auto(TcH5) group = create_slice_group(draft, "prediction", slice, bytes, error);
  if (group < 0)
    return FALSE;
  g_autofree char *input = g_strdup_printf("/input/%d/images", slice);
  gboolean linked =
      unchanged && H5Lcreate_hard(group, input, group, "images", H5P_DEFAULT, H5P_DEFAULT) >= 0;
  return (linked || tc_h5_write_array(group, "images", result->images, FALSE, error)) &&
         tc_h5_write_array(group, "labels", result->labels, TRUE, error) &&
         tc_h5_write_array(group, "confidence", result->confidence, TRUE, error) &&
         write_motion(group, &result->motion, error);
}

TcArray *tc_store_read_labels(TcH5 parent, const char *name, int count, const TcGeometry *geometry,
                              GError **error) {
  g_autoptr(TcArray) labels = tc_h5_read_array(
      parent, name, TC_U8, 3, (int[]){count, geometry->ny, geometry->nx}, G_MAXINT, error);
  if (!labels)
    return NULL;
  const guint8 *values = labels->u8;
  guint8 largest = 0;
  for (gsize i = 0; i < labels->count; i++)
    largest = MAX(largest, values[i]);
  if (largest < TC_N_LABELS)
    return g_steal_pointer(&labels);
  g_set_error(error, TC_ERROR, TC_ERROR_INVALID, _("The study holds the unknown label %d"),
              largest);
  return NULL;
}

static gboolean read_motion(TcH5 group, const TcGeometry *geometry, int slice, TcMotion *motion,
                            GError **error) {
  /* The grid is no finer than the image, which the network may have padded. */
  gsize most = (gsize)2 * geometry->frames * (geometry->ny + 64) * (geometry->nx + 64);
  TcArray *velocity = motion->velocity = tc_h5_read_array(
      group, "velocity", TC_F32, 4, (int[]){geometry->frames, -1, -1, 2}, most, error);
  if (!velocity)
    return FALSE;
  motion->to_frame = tc_h5_read_array(group, "to_frame", TC_F32, 4, velocity->dims, most, error);
  if (!motion->to_frame)
    return FALSE;
  motion->to_template =
      tc_h5_read_array(group, "to_template", TC_F32, 4, velocity->dims, most, error);
  if (!motion->to_template)
    return FALSE;
  double origin[2];
  motion->step = tc_h5_get_number(group, "motion_step");
  if (!tc_h5_get_numbers(group, "motion_origin", origin, 2) || !(motion->step > 0) ||
      velocity->count == 0 || !tc_array_is_finite(motion->to_frame) ||
      !tc_array_is_finite(motion->to_template))
    return fail_as_damaged(slice, error);
  motion->origin = (TcPoint){origin[0], origin[1]};
  return TRUE;
}

TcResult *tc_store_read_prediction(TcH5 file, const TcGeometry *geometry, int slice,
                                   GError **error) {
  g_auto(TcH5) group = open_slice_group(file, "prediction", slice, error);
  if (group < 0)
    return NULL;
  g_autoptr(TcResult) result = tc_result_new();
  result->labels = tc_store_read_labels(group, "labels", geometry->frames, geometry, error);
  if (!result->labels)
    return NULL;
  result->confidence =
      tc_h5_read_array(group, "confidence", TC_U8, 3, result->labels->dims, G_MAXINT, error);
  if (!result->confidence || !read_motion(group, geometry, slice, &result->motion, error))
    return NULL;
  return g_steal_pointer(&result);
}

GBytes *tc_store_read_model(TcH5 file, GError **error) {
  return tc_h5_read_bytes(file, "model", MOST_MODEL_BYTES, error);
}

gboolean tc_store_write_model(TcDraft *draft, GBytes *model, GError **error) {
  TcH5 file = tc_draft_reserve(draft, g_bytes_get_size(model), error);
  return file >= 0 && tc_h5_write_bytes(file, "model", model, error);
}
