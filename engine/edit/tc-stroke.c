#include "edit/tc-stroke.h"

#include "edit/tc-area.h"
#include "edit/tc-edit.h"
#include "edit/tc-ring.h"

#include <math.h>

struct TcStroke {
  TcStudy *study;
  int slice, frame;
  TcToolSettings settings;
  TcArray *before; /* U8 [y][x] */
  TcArray *swept;  /* likewise: where the disc has been */
  GArray *path;    /* of TcPoint */
};

TcStroke *tc_stroke_new(TcStudy *study, int slice, int frame, const TcToolSettings *settings,
                        GError **error) {
  TcArray *before = tc_edit_copy(study, slice, frame, error);
  if (!before)
    return NULL;
  TcStroke *stroke = g_new(TcStroke, 1);
  *stroke = (TcStroke){
      .study = tc_study_ref(study),
      .slice = slice,
      .frame = frame,
      .settings = *settings,
      .before = before,
      .swept = tc_array_new_shaped(TC_U8, 2, before->dims),
      .path = g_array_new(FALSE, FALSE, sizeof(TcPoint)),
  };
  return stroke;
}

/* The first whole number from `value` on, within 0 to `size`. */
static int first_pixel(double value, int size) {
  return fmin(fmax(ceil(value), 0), size);
}

/* The pixel under a point, or -1. */
static int pixel_at(const TcArray *image, TcPoint point) {
  double x = floor(point.x + 0.5), y = floor(point.y + 0.5);
  gboolean inside = x >= 0 && x < image->dims[1] && y >= 0 && y < image->dims[0];
  return inside ? (int)y * image->dims[1] + (int)x : -1;
}

static void sweep(TcStroke *stroke, TcPoint from, TcPoint to) {
  const TcGeometry *geometry = &tc_study_get_info(stroke->study)->geometry;
  double dx = tc_edit_pixel_mm(geometry, 0), dy = tc_edit_pixel_mm(geometry, 1);
  double radius = stroke->settings.radius_mm;
  double along_x = (to.x - from.x) * dx, along_y = (to.y - from.y) * dy;
  double length_squared = fmax(along_x * along_x + along_y * along_y, DBL_MIN);
  int left = first_pixel(MIN(from.x, to.x) - radius / dx - 1, geometry->nx);
  int right = first_pixel(MAX(from.x, to.x) + radius / dx + 1, geometry->nx);
  int top = first_pixel(MIN(from.y, to.y) - radius / dy - 1, geometry->ny);
  int bottom = first_pixel(MAX(from.y, to.y) + radius / dy + 1, geometry->ny);
  for (int y = top; y < bottom; y++)
    for (int x = left; x < right; x++) {
      double x_mm = (x - from.x) * dx, y_mm = (y - from.y) * dy;
      double share = CLAMP((x_mm * along_x + y_mm * along_y) / length_squared, 0, 1);
      if (pow(x_mm - share * along_x, 2) + pow(y_mm - share * along_y, 2) <= radius * radius)
        stroke->swept->u8[y * geometry->nx + x] = 1;
    }
  /* Even a disc that is smaller than a pixel paints the one under the pointer. */
  if (pixel_at(stroke->swept, to) >= 0)
    stroke->swept->u8[pixel_at(stroke->swept, to)] = 1;
}

void tc_stroke_add_point(TcStroke *stroke, TcPoint point) {
  GArray *path = stroke->path;
  if (stroke->settings.tool != TC_TOOL_LASSO)
    sweep(stroke, path->len ? g_array_index(path, TcPoint, path->len - 1) : point, point);
  g_array_append_val(path, point);
}

/* By winding number, so that a path that overshoots its start leaves no hole. */
static TcArray *enclose(const GArray *path, int nx, int ny) {
  g_autoptr(TcArray) crossings = tc_array_new(TC_I32, ny, nx + 1);
  for (guint i = 0; i < path->len; i++) {
    TcPoint a = g_array_index(path, TcPoint, i);
    TcPoint b = g_array_index(path, TcPoint, (i + 1) % path->len);
    for (int y = first_pixel(MIN(a.y, b.y), ny); y < first_pixel(MAX(a.y, b.y), ny); y++) {
      int x = first_pixel(a.x + (double)(y - a.y) / (b.y - a.y) * (b.x - a.x), nx);
      crossings->i32[y * (nx + 1) + x] += a.y < b.y ? 1 : -1;
    }
  }
  TcArray *area = tc_array_new(TC_U8, ny, nx);
  for (int y = 0; y < ny; y++)
    for (int x = 0, winding = 0; x < nx; x++) {
      winding += crossings->i32[y * (nx + 1) + x];
      area->u8[y * nx + x] = winding != 0;
    }
  return area;
}

static gboolean erases(const TcStroke *stroke) {
  if (stroke->settings.tool != TC_TOOL_NUDGE || stroke->path->len == 0)
    return stroke->settings.erase;
  int start = pixel_at(stroke->before, g_array_index(stroke->path, TcPoint, 0));
  return start < 0 || stroke->before->u8[start] != stroke->settings.label;
}

TcArray *tc_stroke_preview(TcStroke *stroke) {
  const TcToolSettings *settings = &stroke->settings;
  TcArray *mask = tc_array_copy(stroke->before);
  g_autoptr(TcArray) area = settings->tool == TC_TOOL_LASSO
                                ? enclose(stroke->path, mask->dims[1], mask->dims[0])
                                : tc_array_ref(stroke->swept);
  if (erases(stroke)) {
    tc_ring_erase(mask, area->u8, settings->label);
    return mask;
  }
  gboolean spares_cavity = settings->tool != TC_TOOL_BRUSH;
  for (gsize i = 0; i < mask->count; i++)
    if (area->u8[i] && !(spares_cavity && mask->u8[i] == TC_LABEL_LV))
      mask->u8[i] = settings->label;
  return mask;
}

gboolean tc_stroke_finish(TcStroke *stroke, GError **error) {
  static const TcAction actions[] = {[TC_TOOL_BRUSH] = TC_ACTION_BRUSH,
                                     [TC_TOOL_LASSO] = TC_ACTION_LASSO,
                                     [TC_TOOL_NUDGE] = TC_ACTION_NUDGE};
  const TcToolSettings *settings = &stroke->settings;
  g_autoptr(TcArray) mask = tc_stroke_preview(stroke);
  TcAction action = settings->erase ? TC_ACTION_ERASE : actions[settings->tool];
  return tc_edit_replace(stroke->study, action, stroke->slice, stroke->frame, mask->u8, error);
}

void tc_stroke_free(TcStroke *stroke) {
  tc_study_unref(stroke->study);
  tc_array_unref(stroke->before);
  tc_array_unref(stroke->swept);
  g_array_unref(stroke->path);
  g_free(stroke);
}
