#include "edit/tc-area.h"

#include "base/tc-blur.h"

#include <math.h>

double tc_edit_pixel_mm(const TcGeometry *geometry, int axis) {
  return isnan(geometry->spacing_mm[0] + geometry->spacing_mm[1]) ? 1 : geometry->spacing_mm[axis];
}

TcCrop tc_crop_round(const TcGeometry *geometry, const guint8 *const *masks, int count,
                     double margin_mm) {
  int nx = geometry->nx, ny = geometry->ny, left = nx, right = -1, top = ny, bottom = -1;
  for (int i = 0; i < count; i++)
    for (int y = 0; y < ny; y++)
      for (int x = 0; x < nx; x++)
        if (masks[i][y * nx + x]) {
          left = MIN(left, x);
          right = MAX(right, x);
          top = MIN(top, y);
          bottom = MAX(bottom, y);
        }
  TcCrop crop = {.stride = nx,
                 .pixel_mm = {tc_edit_pixel_mm(geometry, 0), tc_edit_pixel_mm(geometry, 1)}};
  if (right < 0)
    return crop;
  int across = fmin(ceil(margin_mm / crop.pixel_mm[0]), nx);
  int down = fmin(ceil(margin_mm / crop.pixel_mm[1]), ny);
  crop.left = MAX(left - across, 0);
  crop.top = MAX(top - down, 0);
  crop.width = MIN(right + across + 1, nx) - crop.left;
  crop.height = MIN(bottom + down + 1, ny) - crop.top;
  return crop;
}

static gsize row_start(const TcCrop *crop, int y) {
  return (gsize)(crop->top + y) * crop->stride + crop->left;
}

TcArray *tc_area_extract(const TcCrop *crop, const guint8 *mask, TcArea area) {
  static const float signs[TC_N_AREAS][TC_N_LABELS] = {
      [TC_AREA_RV] = {-1, 1, -1, -1},
      [TC_AREA_EPICARDIUM] = {-1, -1, 1, 1},
      [TC_AREA_CAVITY] = {-1, -1, -1, 1},
  };
  TcArray *field = tc_array_new(TC_F32, crop->height, crop->width);
  float *value = field->f32;
  for (int y = 0; y < crop->height; y++)
    for (int x = 0; x < crop->width; x++)
      *value++ = signs[area][mask[row_start(crop, y) + x]];
  return field;
}

void tc_areas_compose(const TcCrop *crop, TcArray *const areas[TC_N_AREAS], guint8 *mask) {
  static const guint8 labels[TC_N_AREAS] = {TC_LABEL_RV, TC_LABEL_MYOCARDIUM, TC_LABEL_LV};
  for (int y = 0; y < crop->height; y++)
    for (int x = 0; x < crop->width; x++) {
      guint8 label = TC_LABEL_NONE;
      for (int area = 0; area < TC_N_AREAS; area++)
        label = areas[area]->f32[y * crop->width + x] > 0 ? labels[area] : label;
      mask[row_start(crop, y) + x] = label;
    }
}

/* The least sum of a weight and a value up to `reach` rows away. It transposes, so that a second
 * call does the other axis. */
static TcArray *combine_rows(const TcArray *field, const float *weights, int reach) {
  int rows = field->dims[0], columns = field->dims[1];
  TcArray *result = tc_array_new(TC_F32, columns, rows);
  g_autofree float *line = g_new(float, columns);
  for (int y = 0; y < rows; y++) {
    for (int x = 0; x < columns; x++)
      line[x] = G_MAXFLOAT;
    for (int offset = -reach; offset <= reach; offset++) {
      const float *other = field->f32 + CLAMP(y + offset, 0, rows - 1) * columns;
      float weight = weights[ABS(offset)];
      for (int x = 0; x < columns; x++)
        line[x] = MIN(line[x], other[x] + weight);
    }
    for (int x = 0; x < columns; x++)
      result->f32[x * rows + y] = line[x];
  }
  return result;
}

static int reach_in_pixels(const TcArray *field, double reach_mm, double pixel_mm) {
  return fmin(ceil(reach_mm / pixel_mm), field->dims[0]);
}

static TcArray *nearest_in_column(const TcArray *squares, double reach_mm, double pixel_mm) {
  int reach = reach_in_pixels(squares, reach_mm, pixel_mm);
  g_autofree float *weights = g_new(float, reach + 1);
  for (int offset = 0; offset <= reach; offset++)
    weights[offset] = pow(offset * pixel_mm, 2);
  return combine_rows(squares, weights, reach);
}

/* The squared distance to the nearest pixel that is `inside`. */
static TcArray *squared_distance(const TcCrop *crop, const TcArray *field, gboolean inside,
                                 double reach_mm) {
  g_autoptr(TcArray) seeds = tc_array_new_shaped(TC_F32, 2, field->dims);
  for (gsize i = 0; i < field->count; i++)
    seeds->f32[i] = (field->f32[i] > 0) == inside ? 0 : reach_mm * reach_mm;
  g_autoptr(TcArray) vertical = nearest_in_column(seeds, reach_mm, crop->pixel_mm[1]);
  return nearest_in_column(vertical, reach_mm, crop->pixel_mm[0]);
}

TcArray *tc_area_distance(const TcCrop *crop, const TcArray *field, double reach_mm) {
  /* The edge lies half a pixel before the first pixel of the other side. */
  float half_mm = MIN(crop->pixel_mm[0], crop->pixel_mm[1]) / 2;
  TcArray *distance = squared_distance(crop, field, FALSE, reach_mm + half_mm);
  g_autoptr(TcArray) outside = squared_distance(crop, field, TRUE, reach_mm + half_mm);
  for (gsize i = 0; i < field->count; i++)
    distance->f32[i] =
        field->f32[i] > 0 ? sqrtf(distance->f32[i]) - half_mm : half_mm - sqrtf(outside->f32[i]);
  return distance;
}

TcArray *tc_area_blur(const TcCrop *crop, const TcArray *field, double sigma_mm) {
  TcArray *blurred = tc_array_copy(field);
  int ny = field->dims[0], nx = field->dims[1];
  tc_blur(blurred->f32, nx, ny, 1, MIN(sigma_mm / crop->pixel_mm[0], nx),
          MIN(sigma_mm / crop->pixel_mm[1], ny));
  return blurred;
}
