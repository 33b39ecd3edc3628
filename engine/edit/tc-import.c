/* Takes in masks that were corrected elsewhere. */
#include "edit/tc-edit.h"

#include "base/tc-error.h"
#include "edit/tc-ring.h"
#include "io/tc-nifti.h"
#include "io/tc-text.h"

#include <glib/gi18n.h>
#include <math.h>

#define TOLERANCE_VOXELS 0.1
#define SPACING_TOLERANCE 0.01

/* Voxel (x, y, z) of the study is element start + x steps[0] + y steps[1] + z steps[2]. */
typedef struct {
  gssize start, steps[3];
} Order;

/* Exports write an unknown spacing as 1. */
static double step_mm(const TcGeometry *geometry, int axis) {
  return isnan(geometry->spacing_mm[axis]) ? 1 : geometry->spacing_mm[axis];
}

static void get_size(const TcGeometry *geometry, int size[3]) {
  memcpy(size, (int[]){geometry->nx, geometry->ny, geometry->slices}, sizeof(int[3]));
}

/* The element of `file` on whose centre that voxel of `study` lies, or -1. */
static gssize locate(const TcGeometry *study, const int voxel[3], const TcGeometry *file) {
  double offset_mm[3];
  for (int i = 0; i < 3; i++) {
    offset_mm[i] = study->origin_mm[i] - file->origin_mm[i];
    for (int axis = 0; axis < 3; axis++)
      offset_mm[i] += voxel[axis] * step_mm(study, axis) * study->axes[axis][i];
  }
  int size[3];
  get_size(file, size);
  gssize element = 0;
  for (int axis = 2; axis >= 0; axis--) {
    double index = 0;
    for (int i = 0; i < 3; i++)
      index += offset_mm[i] * file->axes[axis][i] / step_mm(file, axis);
    if (!(fabs(index - round(index)) < TOLERANCE_VOXELS && index > -0.5 &&
          index < size[axis] - 0.5))
      return -1;
    element = element * size[axis] + lround(index);
  }
  return element;
}

/* Succeeds if the two grids are the same points, in whatever order of axes. */
static gboolean order_by_position(const TcGeometry *study, const TcGeometry *file, Order *order) {
  int size[3];
  get_size(study, size);
  order->start = locate(study, (int[]){0, 0, 0}, file);
  gboolean same = order->start >= 0 &&
                  study->nx * study->ny * study->slices == file->nx * file->ny * file->slices;
  for (int axis = 0; same && axis < 3; axis++) {
    int next[3] = {0}, last[3] = {0};
    next[axis] = size[axis] > 1;
    last[axis] = size[axis] - 1;
    gssize second = locate(study, next, file), end = locate(study, last, file);
    order->steps[axis] = second - order->start;
    same = second >= 0 && end >= 0 && end == order->start + last[axis] * order->steps[axis];
  }
  return same;
}

/* A header written for want of a position: at the origin, and along the axes. */
static gboolean is_placeholder(const TcGeometry *geometry) {
  gboolean plain = TRUE;
  for (int axis = 0; axis < 3; axis++)
    plain &= geometry->origin_mm[axis] == 0 && fabs(geometry->axes[axis][axis]) == 1;
  return plain;
}

/* Where the study's input gave no position, only size and spacing can be compared. */
static gboolean has_no_position(const TcStudyInfo *info, const TcGeometry *file) {
  gboolean has_header = g_str_equal(info->format, "NIfTI") || g_str_equal(info->format, "ACDC");
  return !info->geometry.oriented && is_placeholder(&info->geometry) &&
         (!has_header || is_placeholder(file));
}

static gboolean find_order(const TcStudyInfo *info, const TcGeometry *file, Order *order,
                           GError **error) {
  const TcGeometry *study = &info->geometry;
  if (order_by_position(study, file, order))
    return TRUE;
  if (file->nx != study->nx || file->ny != study->ny || file->slices != study->slices)
    return tc_fail(error, TC_ERROR_INVALID,
                   _("The mask has %d × %d × %d voxels, but the study has %d × %d × %d"), file->nx,
                   file->ny, file->slices, study->nx, study->ny, study->slices);
  for (int axis = 0; axis < 3; axis++)
    if (fabs(file->spacing_mm[axis] / study->spacing_mm[axis] - 1) > SPACING_TOLERANCE)
      return tc_fail(error, TC_ERROR_INVALID,
                     _("The mask’s spacing along axis %d is %g mm, but the study’s is %g mm"),
                     axis + 1, file->spacing_mm[axis], study->spacing_mm[axis]);
  if (!has_no_position(info, file))
    return tc_fail(error, TC_ERROR_INVALID,
                   _("The mask’s position or orientation differs from the study’s; draw it on the "
                     "exported cine"));
  *order = (Order){0, {1, file->nx, (gssize)file->nx * file->ny}};
  return TRUE;
}

/* U8 [slice][y][x] on the study's grid. */
static TcArray *read_stack(const TcStudyInfo *info, const char *path, int frame, GError **error) {
  const TcGeometry *study = &info->geometry;
  TcGeometry file;
  Order order;
  g_autoptr(TcArray) labels = tc_nifti_read_labels(path, &file, error);
  if (!labels || !find_order(info, &file, &order, error))
    return NULL;
  if (file.frames != 1 && file.frames != study->frames) {
    g_set_error(error, TC_ERROR, TC_ERROR_INVALID,
                _("The mask’s number of frames is %d, but must be 1 or the study’s %d"),
                file.frames, study->frames);
    return NULL;
  }
  const guint8 *from = (guint8 *)tc_array_at(labels, file.frames == 1 ? 0 : frame) + order.start;
  TcArray *stack = tc_array_new(TC_U8, study->slices, study->ny, study->nx);
  guint8 *to = stack->u8;
  for (int z = 0; z < study->slices; z++)
    for (int y = 0; y < study->ny; y++)
      for (int x = 0; x < study->nx; x++)
        *to++ = from[x * order.steps[0] + y * order.steps[1] + z * order.steps[2]];
  return stack;
}

static gboolean check_label_ids(const TcArray *stack, GError **error) {
  return !tc_ring_has_swapped_labels(stack) ||
         tc_fail(error, TC_ERROR_INVALID,
                 _("The labels seem swapped, as the muscle does not enclose label 3; they must be "
                   "1 RV, 2 myocardium, 3 LV"));
}

gboolean tc_edit_import(TcStudy *study, const char *path, int frame, GError **error) {
  const TcStudyInfo *info = tc_study_get_info(study);
  if (frame < 0 || frame >= info->geometry.frames)
    return tc_fail(error, TC_ERROR_INVALID, _("The frame must be from 1 to %d"),
                   info->geometry.frames);
  g_autoptr(TcArray) stack = read_stack(info, path, frame, error);
  if (!stack || !check_label_ids(stack, error)) {
    tc_prefix_path(error, path);
    return FALSE;
  }
  /* Slices that equal the prediction count too: a person has vouched for them. */
  g_autofree TcMaskChange *changes = g_new(TcMaskChange, info->geometry.slices);
  for (int slice = 0; slice < info->geometry.slices; slice++)
    changes[slice] = (TcMaskChange){slice, frame, TC_MASK_CORRECTED, tc_array_at(stack, slice)};
  return tc_study_change_masks(study, TC_ACTION_IMPORT, changes, info->geometry.slices, error);
}
