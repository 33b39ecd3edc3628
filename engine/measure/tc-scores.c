#include "measure/tc-scores.h"

#include <math.h>
#include <string.h>

#define WINDOW 7

TcBox tc_label_box(const guint8 *labels, int nx, int ny, int margin) {
  int left = nx, right = -1, top = ny, bottom = -1;
  for (int y = 0; y < ny; y++) {
    const guint8 *row = labels + (gsize)y * nx;
    if (row[0] == TC_LABEL_NONE && memcmp(row, row + 1, nx - 1) == 0)
      continue;
    top = MIN(top, y);
    bottom = y;
    for (int x = 0; x < nx; x++)
      if (row[x] != TC_LABEL_NONE) {
        left = MIN(left, x);
        right = MAX(right, x);
      }
  }
  if (right < 0)
    return (TcBox){0};
  left = MAX(left - margin, 0);
  top = MAX(top - margin, 0);
  return (TcBox){left, top, MIN(right + 1 + margin, nx) - left, MIN(bottom + 1 + margin, ny) - top};
}

static TcBox box_or_whole(const TcBox *box, const TcArray *cine) {
  return box ? *box : (TcBox){0, 0, cine->dims[2], cine->dims[1]};
}

static const float *box_row(const TcArray *cine, TcBox box, int frame, int y) {
  return (const float *)tc_array_at(cine, frame) + (gsize)(box.y + y) * cine->dims[2] + box.x;
}

static double brightest(const TcArray *cine, TcBox box) {
  float peak = 0;
  for (int frame = 0; frame < cine->dims[0]; frame++)
    for (int y = 0; y < box.height; y++) {
      const float *row = box_row(cine, box, frame, y);
      for (int x = 0; x < box.width; x++)
        peak = MAX(peak, row[x]);
    }
  return peak;
}

double tc_psnr_db(const TcArray *truth, const TcArray *image, const TcBox *box) {
  g_return_val_if_fail(tc_array_same_shape(truth, image), NAN);
  TcBox area = box_or_whole(box, truth);
  double squares = 0, peak = brightest(truth, area);
  for (int frame = 0; frame < truth->dims[0]; frame++)
    for (int y = 0; y < area.height; y++) {
      const float *a = box_row(truth, area, frame, y), *b = box_row(image, area, frame, y);
      for (int x = 0; x < area.width; x++)
        squares += ((double)a[x] - b[x]) * ((double)a[x] - b[x]);
    }
  double mean = squares / ((double)truth->dims[0] * area.height * area.width);
  return 10 * log10(peak * peak / fmax(mean, 1e-20));
}

/* Sums over a window of both images, of their squares together, and of their product. */
typedef struct {
  double a, b, squares, product;
} Moments;

static void accumulate(Moments *sum, Moments part, int sign) {
  sum->a += sign * part.a;
  sum->b += sign * part.b;
  sum->squares += sign * part.squares;
  sum->product += sign * part.product;
}

static void accumulate_row(Moments *columns, const float *a, const float *b, int width, int sign) {
  for (int x = 0; x < width; x++) {
    double p = a[x], q = b[x];
    accumulate(&columns[x], (Moments){p, q, p * p + q * q, p * q}, sign);
  }
}

static double similarity_along_row(const Moments *columns, int width, double peak) {
  const double n = WINDOW * WINDOW, c1 = pow(0.01 * peak, 2), c2 = pow(0.03 * peak, 2);
  Moments window = {0};
  double total = 0;
  for (int x = 0; x < width; x++) {
    accumulate(&window, columns[x], 1);
    if (x < WINDOW - 1)
      continue;
    double a = window.a / n, b = window.b / n;
    double variances = (window.squares - n * (a * a + b * b)) / (n - 1);
    double covariance = (window.product - n * a * b) / (n - 1);
    total += (2 * a * b + c1) * (2 * covariance + c2) / ((a * a + b * b + c1) * (variances + c2));
    accumulate(&window, columns[x - WINDOW + 1], -1);
  }
  return total;
}

double tc_ssim(const TcArray *truth, const TcArray *image, const TcBox *box) {
  g_return_val_if_fail(tc_array_same_shape(truth, image), NAN);
  TcBox area = box_or_whole(box, truth);
  if (area.width < WINDOW || area.height < WINDOW)
    return NAN;
  double total = 0, peak = brightest(truth, area);
  for (int frame = 0; frame < truth->dims[0]; frame++) {
    g_autofree Moments *columns = g_new0(Moments, area.width);
    for (int y = 0, oldest = 1 - WINDOW; y < area.height; y++, oldest++) {
      accumulate_row(columns, box_row(truth, area, frame, y), box_row(image, area, frame, y),
                     area.width, 1);
      if (oldest < 0)
        continue;
      total += similarity_along_row(columns, area.width, peak);
      accumulate_row(columns, box_row(truth, area, frame, oldest),
                     box_row(image, area, frame, oldest), area.width, -1);
    }
  }
  return total / ((double)truth->dims[0] * (area.height - WINDOW + 1) * (area.width - WINDOW + 1));
}

double tc_dice(const guint8 *a, const guint8 *b, gsize count, TcLabel label) {
  gsize both = 0, sizes = 0;
  for (gsize i = 0; i < count; i++) {
    both += (a[i] == label) & (b[i] == label);
    sizes += (a[i] == label) + (b[i] == label);
  }
  return sizes ? 2.0 * both / sizes : 1;
}

typedef struct {
  double x, y, z;
} Position;

/* The voxels of `label` with a face towards anything else. */
static GArray *surface_of(const TcArray *mask, TcLabel label, const double spacing_mm[3]) {
  GArray *surface = g_array_new(FALSE, FALSE, sizeof(Position));
  int slices = mask->dims[0], ny = mask->dims[1], nx = mask->dims[2];
  const guint8 *voxel = mask->u8;
  for (int z = 0; z < slices; z++)
    for (int y = 0; y < ny; y++)
      for (int x = 0; x < nx; x++, voxel++) {
        if (*voxel != label)
          continue;
        gboolean inside = x > 0 && x < nx - 1 && voxel[-1] == label && voxel[1] == label && y > 0 &&
                          y < ny - 1 && voxel[-nx] == label && voxel[nx] == label && z > 0 &&
                          z < slices - 1 && voxel[-nx * ny] == label && voxel[nx * ny] == label;
        Position position = {x * spacing_mm[0], y * spacing_mm[1], z * spacing_mm[2]};
        if (!inside)
          g_array_append_val(surface, position);
      }
  return surface;
}

/* Squared. A point is settled as soon as anything is nearer than the worst so far, and its
 * neighbour's match is the likeliest place for that, so each search starts there. */
static double farthest_from(const GArray *from, const GArray *to) {
  double worst = 0;
  guint match = 0;
  for (guint i = 0; i < from->len; i++) {
    Position p = g_array_index(from, Position, i);
    double nearest = INFINITY;
    for (guint j = 0, start = match; j < to->len && nearest > worst; j++) {
      Position q = g_array_index(to, Position, (start + j) % to->len);
      double distance = pow(p.x - q.x, 2) + pow(p.y - q.y, 2) + pow(p.z - q.z, 2);
      if (distance < nearest) {
        nearest = distance;
        match = (start + j) % to->len;
      }
    }
    worst = MAX(worst, nearest);
  }
  return worst;
}

double tc_hausdorff_mm(const TcArray *a, const TcArray *b, TcLabel label,
                       const double spacing_mm[3]) {
  g_autoptr(GArray) first = surface_of(a, label, spacing_mm);
  g_autoptr(GArray) second = surface_of(b, label, spacing_mm);
  if (first->len == 0 || second->len == 0 || isnan(spacing_mm[0] + spacing_mm[1] + spacing_mm[2]))
    return NAN;
  return sqrt(fmax(farthest_from(first, second), farthest_from(second, first)));
}

/* Along an axis of `n` points that lie `stride` floats apart; one-sided at its ends. */
static float derivative(const float *value, int position, int n, int stride) {
  int back = position > 0, ahead = position < n - 1;
  return (value[ahead * stride] - value[-back * stride]) / MAX(back + ahead, 1);
}

TcArray *tc_jacobian(const TcArray *displacement) {
  int ny = displacement->dims[0], nx = displacement->dims[1];
  TcArray *jacobian = tc_array_new(TC_F32, ny, nx);
  const float *shift = displacement->f32;
  for (int y = 0; y < ny; y++)
    for (int x = 0; x < nx; x++, shift += 2)
      jacobian->f32[y * nx + x] =
          (1 + derivative(shift, x, nx, 2)) * (1 + derivative(shift + 1, y, ny, 2 * nx)) -
          derivative(shift, y, ny, 2 * nx) * derivative(shift + 1, x, nx, 2);
  return jacobian;
}

double tc_folded_percent(const TcArray *jacobian, const guint8 *labels) {
  gsize folded = 0, counted = 0;
  for (gsize i = 0; i < jacobian->count; i++)
    if (!labels || labels[i] != TC_LABEL_NONE) {
      counted++;
      folded += !(jacobian->f32[i] > 0);
    }
  return counted ? 100.0 * folded / counted : NAN;
}
