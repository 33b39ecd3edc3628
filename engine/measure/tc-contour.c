#include "measure/tc-contour.h"

#include "measure/tc-scores.h"

#include <math.h>

#define SMOOTHING_PASSES 10

/* Which pixels of a box are inside, with an empty border all round. */
typedef struct {
  TcBox box;
  int stride;
  guint8 *cells;
} Region;

enum {
  INSIDE = 1,
  TOP_TRACED = 2
};

/* Walks the pixel edges clockwise from the top edge of `start`, and keeps their midpoints. Pixels
 * that touch only at a corner belong together. */
static GArray *follow_edges(const Region *region, int start) {
  static const TcPoint outward[4] = {{0, -0.5F}, {0.5F, 0}, {0, 0.5F}, {-0.5F, 0}};
  const int ahead[4] = {1, region->stride, -1, -region->stride};
  GArray *loop = g_array_new(FALSE, FALSE, sizeof(TcPoint));
  int cell = start, side = 0;
  do {
    div_t pixel = div(cell, region->stride);
    TcPoint point = {region->box.x - 1 + pixel.rem + outward[side].x,
                     region->box.y - 1 + pixel.quot + outward[side].y};
    g_array_append_val(loop, point);
    if (side == 0)
      region->cells[cell] |= TOP_TRACED;
    int next = cell + ahead[side], left = (side + 3) % 4;
    if (region->cells[next + ahead[left]]) {
      cell = next + ahead[left];
      side = left;
    } else if (region->cells[next]) {
      cell = next;
    } else {
      side = (side + 1) % 4;
    }
  } while (cell != start || side != 0);
  return loop;
}

static void blur(TcPoint *points, int count, int passes) {
  for (int pass = 0; pass < passes; pass++) {
    TcPoint first = points[0], before = points[count - 1];
    for (int i = 0; i < count; i++) {
      TcPoint here = points[i], after = i + 1 < count ? points[i + 1] : first;
      points[i].x = 0.5F * here.x + 0.25F * (before.x + after.x);
      points[i].y = 0.5F * here.y + 0.25F * (before.y + after.y);
      before = here;
    }
  }
}

/* Blurring shrinks a loop, and blurring twice shows by how much, which is given back. */
static void smooth(GArray *loop) {
  int count = loop->len, passes = MIN(count / 6, SMOOTHING_PASSES);
  TcPoint *points = &g_array_index(loop, TcPoint, 0);
  g_autofree TcPoint *once = g_memdup2(points, count * sizeof *points);
  blur(once, count, passes);
  g_autofree TcPoint *twice = g_memdup2(once, count * sizeof *points);
  blur(twice, count, passes);
  for (int i = 0; i < count; i++) {
    float x = 2 * once[i].x - twice[i].x - points[i].x,
          y = 2 * once[i].y - twice[i].y - points[i].y;
    float scale = 0.5F / fmaxf(0.5F, sqrtf(x * x + y * y));
    points[i].x += scale * x;
    points[i].y += scale * y;
  }
}

GPtrArray *tc_contours_trace(const guint8 *labels, int nx, int ny, TcLabel label) {
  TcBox box = tc_label_box(labels, nx, ny, 0);
  int stride = box.width + 2, count = stride * (box.height + 2);
  g_autofree guint8 *cells = g_malloc0(count);
  TcLabel also = label == TC_LABEL_MYOCARDIUM ? TC_LABEL_LV : label;
  for (int y = 0; y < box.height; y++) {
    const guint8 *row = labels + (gsize)(box.y + y) * nx + box.x;
    for (int x = 0; x < box.width; x++)
      cells[(y + 1) * stride + x + 1] = row[x] == label || row[x] == also;
  }

  GPtrArray *loops = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  for (int cell = stride; cell < count; cell++)
    if (cells[cell] == INSIDE && !cells[cell - stride]) {
      GArray *loop = follow_edges(&(Region){box, stride, cells}, cell);
      smooth(loop);
      g_ptr_array_add(loops, loop);
    }
  return loops;
}

double tc_contour_area(const GArray *loop) {
  double area = 0;
  TcPoint before = g_array_index(loop, TcPoint, loop->len - 1);
  for (guint i = 0; i < loop->len; i++) {
    TcPoint here = g_array_index(loop, TcPoint, i);
    area += ((double)before.x * here.y - (double)here.x * before.y) / 2;
    before = here;
  }
  return area;
}

GArray *tc_contours_largest(const GPtrArray *loops) {
  GArray *largest = NULL;
  double most = 0;
  for (guint i = 0; i < loops->len; i++) {
    double area = tc_contour_area(loops->pdata[i]);
    if (area > most) {
      most = area;
      largest = loops->pdata[i];
    }
  }
  return largest;
}
