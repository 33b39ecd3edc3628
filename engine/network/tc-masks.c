#include "network/tc-masks.h"

#include "base/tc-geometry.h"

#include <math.h>
#include <string.h>

/* In ACDC's expert masks the LV is at most 12 mm from its axis, and has at least 160 mm². Of their
 * RVs, 99% have 50 mm². All touch the LV or, where there is none, are within 30 mm of the axis. */
TcMaskLimits tc_mask_limits(const TcSurvey *survey, double box_mm) {
  return (TcMaskLimits){.axis = survey->lv_centre,
                        .reach = 30 / box_mm,
                        .least_lv = 100 / (box_mm * box_mm),
                        .least_rv = 40 / (box_mm * box_mm),
                        .starts_at_ed = survey->starts_at_ed,
                        .rv_reach = 40 / box_mm,
                        .rv_gap = 3 / box_mm};
}

/* The part of a frame that may hold the heart. */
typedef struct {
  int left, top, nx, ny;
  float *shares;  /* [y][x][TC_N_LABELS] */
  guint8 *labels; /* [y][x] */
  int *pieces, *stack;
} Patch;

typedef struct {
  int at[4];
} Sides;

/* The pixels beside one; itself where the patch ends. */
static Sides sides_of(const Patch *patch, int at) {
  int x = at % patch->nx, y = at / patch->nx;
  return (Sides){{x > 0 ? at - 1 : at, x < patch->nx - 1 ? at + 1 : at, y > 0 ? at - patch->nx : at,
                  y < patch->ny - 1 ? at + patch->nx : at}};
}

/* Numbers the piece of labels in the set `members` that holds `start`, and gives its size. Pixels
 * join along their sides. */
static int flood(const Patch *patch, guint members, int start, int piece) {
  int size = 0, depth = 0;
  patch->pieces[start] = piece;
  patch->stack[depth++] = start;
  for (; depth > 0; size++) {
    Sides sides = sides_of(patch, patch->stack[--depth]);
    for (int side = 0; side < 4; side++)
      if (!patch->pieces[sides.at[side]] && members >> patch->labels[sides.at[side]] & 1) {
        patch->pieces[sides.at[side]] = piece;
        patch->stack[depth++] = sides.at[side];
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

/* Of the labels in the set `members`, all but the largest piece become `otherwise`; and that
 * too, if it has fewer than `least` pixels. */
static void keep_largest(const Patch *patch, guint members, float least, TcLabel otherwise) {
  int pixels = patch->nx * patch->ny, count = 0, largest = 0, largest_size = 0;
  memset(patch->pieces, 0, sizeof *patch->pieces * pixels);
  for (int i = 0; i < pixels; i++)
    if (!patch->pieces[i] && members >> patch->labels[i] & 1) {
      int size = flood(patch, members, i, ++count);
      largest = size > largest_size && size >= least ? count : largest;
      largest_size = MAX(size, largest_size);
    }
  for (int i = 0; i < pixels; i++)
    if (patch->pieces[i] && patch->pieces[i] != largest)
      patch->labels[i] = otherwise;
}

/* Removes the labels in the set `members` that no flood has reached. */
static void remove_unreached(const Patch *patch, guint members) {
  for (int i = 0; i < patch->nx * patch->ny; i++)
    if (!patch->pieces[i] && members >> patch->labels[i] & 1)
      patch->labels[i] = TC_LABEL_NONE;
}

/* Removes the pieces of `members` that come nowhere near the axis: a vessel or the stomach, in a
 * slice beyond the ventricle. Gives whether any is left. */
static gboolean remove_far(const Patch *patch, guint members, const TcView *box, TcPoint axis,
                           float reach) {
  TcPoint centre = tc_view_from_image(box, axis);
  int kept = 0;
  memset(patch->pieces, 0, sizeof *patch->pieces * patch->nx * patch->ny);
  for (int y = 0, i = 0; y < patch->ny; y++)
    for (int x = 0; x < patch->nx; x++, i++) {
      if (patch->pieces[i] || !(members >> patch->labels[i] & 1))
        continue;
      TcPoint point = tc_view_from_image(box, (TcPoint){patch->left + x, patch->top + y});
      if (hypotf(point.x - centre.x, point.y - centre.y) <= reach)
        kept += flood(patch, members, i, 1);
    }
  remove_unreached(patch, members);
  return kept > 0;
}

/* Removes the pieces of `members` that are more than `gap` pixels from any of `others`. A full
 * stomach can look like the RV, and be larger. */
static void remove_apart(const Patch *patch, guint members, guint others, int gap) {
  memset(patch->pieces, 0, sizeof *patch->pieces * patch->nx * patch->ny);
  for (int i = 0; i < patch->nx * patch->ny; i++)
    for (int side = 0; side < 4 && members >> patch->labels[i] & 1; side++)
      for (int step = 0, at = i; step < gap && !patch->pieces[i]; step++) {
        at = sides_of(patch, at).at[side];
        if (others >> patch->labels[at] & 1)
          flood(patch, members, i, 1);
      }
  remove_unreached(patch, members);
}

/* A frame's LV. */
typedef struct {
  gboolean present;
  int openness; /* the sides of its cavity's pixels that face no muscle, less those that do */
} Ventricle;

/* Where the image ends, nothing is known. */
static Ventricle examine(const Patch *patch) {
  Ventricle lv = {0};
  for (int i = 0; i < patch->nx * patch->ny; i++) {
    lv.present |= patch->labels[i] == TC_LABEL_LV || patch->labels[i] == TC_LABEL_MYOCARDIUM;
    if (patch->labels[i] != TC_LABEL_LV)
      continue;
    Sides sides = sides_of(patch, i);
    for (int side = 0; side < 4; side++) {
      TcLabel beside = patch->labels[sides.at[side]];
      lv.openness += beside == TC_LABEL_MYOCARDIUM ? -1 : beside != TC_LABEL_LV;
    }
  }
  return lv;
}

static void decide_frame(const Patch *patch, const float *shares, const TcView *box,
                         TcMaskLimits limits) {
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
  float pixels_per_cell = fabsf(box->across.x * box->down.y - box->across.y * box->down.x);
  if (remove_far(patch, lv, box, limits.axis, limits.reach))
    remove_apart(patch, rv, lv, (int)ceilf(limits.rv_gap * sqrtf(pixels_per_cell)));
  else
    remove_far(patch, rv, box, limits.axis, limits.rv_reach);
  keep_largest(patch, lv, limits.least_lv * pixels_per_cell, TC_LABEL_NONE);
  keep_largest(patch, cavity, 0, TC_LABEL_MYOCARDIUM);
  keep_largest(patch, rv, limits.least_rv * pixels_per_cell, TC_LABEL_NONE);
}

/* Beyond it the network is at least 99% sure of the background. It may be empty. */
static Patch find_patch(const float *shares, const TcView *box, int nx, int ny) {
  TcPoint low = {box->nx, box->ny}, high = {-1, -1};
  for (int y = 0; y < box->ny; y++)
    for (int x = 0; x < box->nx; x++, shares += TC_N_LABELS)
      if (shares[TC_LABEL_NONE] < 0.99F) {
        low = (TcPoint){MIN(low.x, x), MIN(low.y, y)};
        high = (TcPoint){MAX(high.x, x), y};
      }
  /* With a rim of background, within the box. */
  low = tc_view_to_image(box, (TcPoint){MAX(low.x - 4, 0), MAX(low.y - 4, 0)});
  high =
      tc_view_to_image(box, (TcPoint){MIN(high.x + 4, box->nx - 1), MIN(high.y + 4, box->ny - 1)});
  Patch patch = {.left = (int)CLAMP(ceilf(low.x), 0, nx), .top = (int)CLAMP(ceilf(low.y), 0, ny)};
  patch.nx = (int)CLAMP(high.x + 1, 0, nx) - patch.left;
  patch.ny = (int)CLAMP(high.y + 1, 0, ny) - patch.top;
  return patch;
}

static Ventricle write_frame(const float *shares, const TcView *box, TcMaskLimits limits, int frame,
                             TcArray *labels, TcArray *confidence) {
  int ny = labels->dims[1], nx = labels->dims[2];
  Patch patch = find_patch(shares, box, nx, ny);
  if (patch.nx <= 0 || patch.ny <= 0)
    return (Ventricle){0};
  int pixels = patch.nx * patch.ny;
  g_autofree float *patch_shares = patch.shares = g_new(float, pixels *TC_N_LABELS);
  g_autofree guint8 *patch_labels = patch.labels = g_new0(guint8, pixels);
  g_autofree int *numbers = patch.pieces = g_new(int, 2 * pixels);
  patch.stack = numbers + pixels;
  decide_frame(&patch, shares, box, limits);
  for (int y = 0, i = 0; y < patch.ny; y++)
    for (int x = 0; x < patch.nx; x++, i++) {
      gsize at = ((gsize)frame * ny + patch.top + y) * nx + patch.left + x;
      labels->u8[at] = patch_labels[i];
      confidence->u8[at] =
          (guint8)(G_MAXUINT8 * patch_shares[i * TC_N_LABELS + patch_labels[i]] + 0.5F);
    }
  return examine(&patch);
}

/* Readers count a basal slice if muscle surrounds half of the blood; else it is atrium or outflow
 * tract. A slice that passes over the beat as a whole keeps every frame. */
static void reject_open(Ventricle *lvs, int frames) {
  int openness = 0;
  for (int t = 0; t < frames; t++)
    openness += lvs[t].openness;
  for (int t = 0; t < frames && openness > 0; t++)
    lvs[t].present &= lvs[t].openness <= 0;
}

/* The ventricle is longest at ED, which is within a tenth of a beat of the start. What enters a
 * slice after that and leaves again is the atrium, which follows the valve down. */
static void reject_visitors(Ventricle *lvs, int frames) {
  int near = MAX(frames / 10, 1);
  for (int first = 0, end; first < frames; first = end + 1) {
    for (end = first; end < frames && lvs[end].present;)
      end++;
    if (first > near && end <= frames - near)
      memset(lvs + first, 0, sizeof *lvs * (end - first));
  }
}

void tc_masks_decide(const float *shares, const TcView *box, TcMaskLimits limits, TcArray *labels,
                     TcArray *confidence) {
  memset(labels->u8, TC_LABEL_NONE, labels->count);
  memset(confidence->u8, G_MAXUINT8, confidence->count);
  if (!shares)
    return;
  int frames = labels->dims[0];
  gsize stride = (gsize)box->nx * box->ny * TC_N_LABELS;
  g_autofree Ventricle *seen = g_new(Ventricle, frames);
#pragma omp parallel for schedule(dynamic)
  for (int t = 0; t < frames; t++)
    seen[t] = write_frame(shares + t * stride, box, limits, t, labels, confidence);
  g_autofree Ventricle *kept = g_memdup2(seen, sizeof *seen * frames);
  reject_open(kept, frames);
  if (limits.starts_at_ed)
    reject_visitors(kept, frames);
  limits.least_lv = INFINITY;
  for (int t = 0; t < frames; t++)
    if (seen[t].present && !kept[t].present)
      write_frame(shares + t * stride, box, limits, t, labels, confidence);
}
