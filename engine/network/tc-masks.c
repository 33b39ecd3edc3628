#include "network/tc-masks.h"

#include "base/tc-geometry.h"

#include <math.h>
#include <string.h>

/* The part of a frame that the box covers. */
typedef struct {
  int left, top, nx, ny;
  float *shares;  /* [y][x][TC_N_LABELS] */
  guint8 *labels; /* [y][x] */
  int *pieces, *stack;
} Patch;

/* Numbers the piece of labels in the set `members` that holds `start`, and gives its size. Pixels
 * join along their sides. */
static int flood(const Patch *patch, guint members, int start, int piece) {
  int size = 0, depth = 0;
  patch->pieces[start] = piece;
  patch->stack[depth++] = start;
  for (; depth > 0; size++) {
    int at = patch->stack[--depth], x = at % patch->nx, y = at / patch->nx;
    const int sides[] = {x > 0 ? at - 1 : at, x < patch->nx - 1 ? at + 1 : at,
                         y > 0 ? at - patch->nx : at, y < patch->ny - 1 ? at + patch->nx : at};
    for (int side = 0; side < 4; side++)
      if (!patch->pieces[sides[side]] && members >> patch->labels[sides[side]] & 1) {
        patch->pieces[sides[side]] = piece;
        patch->stack[depth++] = sides[side];
      }
  }
  return size;
}

/* What the labels in the set `walls` enclose becomes `filling`. */
static void fill_holes(const Patch *patch, guint walls, TcLabel filling) {
  int pixels = patch->nx * patch->ny;
  memset(patch->pieces, 0, sizeof *patch->pieces * pixels);
  for (int y = 0, i = 0; y < patch->ny; y++)
    for (int x = 0; x < patch->nx; x++, i++)
      if ((x == 0 || y == 0 || x == patch->nx - 1 || y == patch->ny - 1) && !patch->pieces[i] &&
          !(walls >> patch->labels[i] & 1))
        flood(patch, ~walls, i, 1);
  for (int i = 0; i < pixels; i++)
    if (!patch->pieces[i] && !(walls >> patch->labels[i] & 1))
      patch->labels[i] = filling;
}

/* Of the labels in the set `members`, all but the largest piece become `otherwise`. */
static void keep_largest(const Patch *patch, guint members, TcLabel otherwise) {
  int pixels = patch->nx * patch->ny, count = 0, largest = 0, largest_size = 0;
  memset(patch->pieces, 0, sizeof *patch->pieces * pixels);
  for (int i = 0; i < pixels; i++)
    if (!patch->pieces[i] && members >> patch->labels[i] & 1) {
      int size = flood(patch, members, i, ++count);
      largest = size > largest_size ? count : largest;
      largest_size = MAX(size, largest_size);
    }
  for (int i = 0; i < pixels && count > 1; i++)
    if (patch->pieces[i] && patch->pieces[i] != largest)
      patch->labels[i] = otherwise;
}

/* Removes the pieces of LV that come nowhere near its axis: a vessel or the stomach, in a slice
 * beyond the ventricle. */
static void remove_far(const Patch *patch, guint lv, const TcView *box, TcAxisReach axis) {
  int pixels = patch->nx * patch->ny;
  TcPoint centre = tc_view_from_image(box, axis.centre);
  memset(patch->pieces, 0, sizeof *patch->pieces * pixels);
  for (int y = 0, i = 0; y < patch->ny; y++)
    for (int x = 0; x < patch->nx; x++, i++) {
      if (patch->pieces[i] || !(lv >> patch->labels[i] & 1))
        continue;
      TcPoint point = tc_view_from_image(box, (TcPoint){patch->left + x, patch->top + y});
      if (hypotf(point.x - centre.x, point.y - centre.y) <= axis.reach)
        flood(patch, lv, i, 1);
    }
  for (int i = 0; i < pixels; i++)
    if (!patch->pieces[i] && lv >> patch->labels[i] & 1)
      patch->labels[i] = TC_LABEL_NONE;
}

static void decide_frame(const Patch *patch, const float *shares, const TcView *box,
                         TcAxisReach axis) {
  for (int y = 0, i = 0; y < patch->ny; y++)
    for (int x = 0; x < patch->nx; x++, i++) {
      float *share = patch->shares + i * TC_N_LABELS;
      TcPoint point = tc_view_from_image(box, (TcPoint){patch->left + x, patch->top + y});
      tc_interpolate(shares, box->nx, box->ny, TC_N_LABELS, point, share);
      int best = 0;
      for (int label = 1; label < TC_N_LABELS; label++)
        best = share[label] > share[best] ? label : best;
      patch->labels[i] = best;
    }
  guint rv = 1 << TC_LABEL_RV, cavity = 1 << TC_LABEL_LV, lv = cavity | 1 << TC_LABEL_MYOCARDIUM;
  fill_holes(patch, rv, TC_LABEL_RV);
  fill_holes(patch, cavity, TC_LABEL_LV);
  fill_holes(patch, lv, TC_LABEL_MYOCARDIUM);
  remove_far(patch, lv, box, axis);
  keep_largest(patch, lv, TC_LABEL_NONE);
  keep_largest(patch, cavity, TC_LABEL_MYOCARDIUM);
  keep_largest(patch, rv, TC_LABEL_NONE);
}

static void write_frame(Patch patch, const float *shares, const TcView *box, TcAxisReach axis,
                        int frame, TcArray *labels, TcArray *confidence) {
  int ny = labels->dims[1], nx = labels->dims[2], pixels = patch.nx * patch.ny;
  g_autofree float *patch_shares = patch.shares = g_new(float, pixels *TC_N_LABELS);
  g_autofree guint8 *patch_labels = patch.labels = g_new0(guint8, pixels);
  g_autofree int *numbers = patch.pieces = g_new(int, 2 * pixels);
  patch.stack = numbers + pixels;
  decide_frame(&patch, shares + (gsize)frame * box->nx * box->ny * TC_N_LABELS, box, axis);
  for (int y = 0, i = 0; y < patch.ny; y++)
    for (int x = 0; x < patch.nx; x++, i++) {
      gsize at = ((gsize)frame * ny + patch.top + y) * nx + patch.left + x;
      labels->u8[at] = patch_labels[i];
      confidence->u8[at] =
          (guint8)(G_MAXUINT8 * patch_shares[i * TC_N_LABELS + patch_labels[i]] + 0.5F);
    }
}

void tc_masks_decide(const float *shares, const TcView *box, TcAxisReach axis, TcArray *labels,
                     TcArray *confidence) {
  int ny = labels->dims[1], nx = labels->dims[2];
  memset(labels->u8, TC_LABEL_NONE, labels->count);
  memset(confidence->u8, G_MAXUINT8, confidence->count);
  TcPoint low = tc_view_to_image(box, (TcPoint){0, 0});
  TcPoint high = tc_view_to_image(box, (TcPoint){box->nx - 1, box->ny - 1});
  Patch patch = {.left = (int)CLAMP(ceilf(low.x), 0, nx), .top = (int)CLAMP(ceilf(low.y), 0, ny)};
  patch.nx = (int)CLAMP(high.x + 1, 0, nx) - patch.left;
  patch.ny = (int)CLAMP(high.y + 1, 0, ny) - patch.top;
  if (!shares || patch.nx <= 0 || patch.ny <= 0)
    return;

#pragma omp parallel for schedule(dynamic)
  for (int frame = 0; frame < labels->dims[0]; frame++)
    write_frame(patch, shares, box, axis, frame, labels, confidence);
}
