/* How far images, masks and motion are from a reference. */
#pragma once

#include "base/tc-array.h"
#include "base/tc-geometry.h"

/* Whole pixels: columns x to x + width - 1. */
typedef struct {
  int x, y, width, height;
} TcBox;

/* Round what is labelled in one [y][x] mask, `margin` pixels wider but within the image. Its width
 * is 0 if nothing is. */
TcBox tc_label_box(const guint8 *labels, int nx, int ny, int margin);

/* Of one slice's F32 [frame][y][x] magnitudes over all frames, within `box` unless that is NULL.
 * The peak is the truth's brightest pixel there. SSIM uses 7 x 7 windows, as scikit-image does, and
 * is NAN in less. */
double tc_psnr_db(const TcArray *truth, const TcArray *image, const TcBox *box);
double tc_ssim(const TcArray *truth, const TcArray *image, const TcBox *box);

/* The overlap of `label` in two masks of `count` voxels; 1 if neither has it. */
double tc_dice(const guint8 *a, const guint8 *b, gsize count, TcLabel label);

/* The largest distance from the surface of `label` in one U8 [slice][y][x] mask to its surface in
 * the other. NAN if either lacks it. */
double tc_hausdorff_mm(const TcArray *a, const TcArray *b, TcLabel label,
                       const double spacing_mm[3]);

/* F32 [y][x]: the area ratio under an F32 [y][x][2] displacement, by central differences. */
TcArray *tc_jacobian(const TcArray *displacement);

/* The percentage of pixels whose Jacobian is not positive: among those with a label, or among all
 * if `labels` is NULL. */
double tc_folded_percent(const TcArray *jacobian, const guint8 *labels);
