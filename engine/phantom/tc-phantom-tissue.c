#include "phantom/tc-phantom-tissue.h"

#include <math.h>

/* Brightness in bSSFP. */
#define LUNG 0.035F
#define MUSCLE 0.17F
#define MYOCARDIUM 0.2F
#define LIVER 0.27F
#define BLOOD 0.8F
#define FAT 0.9F

#define LATTICE 64

/* Tissues are painted one over another at a point, each where a signed depth in mm is positive. */
typedef struct {
  const TcPhantomShape *shape;
  float lattice[LATTICE][LATTICE];
  float blur_mm;
  float x, y;
  float value;
} Brush;

static float smooth_step(float t) {
  t = CLAMP(t, 0, 1);
  return t * t * (3 - 2 * t);
}

/* Smooth noise between -1 and 1 with features `size_mm` across, different in each slice. */
static float grain(const Brush *brush, float size_mm) {
  float u = (0.8F * brush->x + 0.6F * brush->y + 150 * brush->shape->depth) / size_mm + 1000;
  float v = (0.8F * brush->y - 0.6F * brush->x) / size_mm + 1000 + 7 * size_mm;
  guint i = (guint)u, j = (guint)v;
  float across = smooth_step(u - i), down = smooth_step(v - j), rows[2];
  for (int k = 0; k < 2; k++) {
    const float *row = brush->lattice[(j + k) % LATTICE];
    rows[k] = row[i % LATTICE] + across * (row[(i + 1) % LATTICE] - row[i % LATTICE]);
  }
  return rows[0] + down * (rows[1] - rows[0]);
}

static void cover(Brush *brush, float depth_mm, float value) {
  brush->value += smooth_step(0.5F + depth_mm / brush->blur_mm) * (value - brush->value);
}

/* Where fat meets water their signals cancel, which draws a dark line round the organ. */
static void cover_outlined(Brush *brush, float depth_mm, float value) {
  cover(brush, depth_mm + 0.6F, 0.08F);
  cover(brush, depth_mm - 0.6F, value);
}

/* Roughly the distance inside an ellipse. */
static float ellipse(const Brush *brush, float x, float y, float half_width, float half_height) {
  float u = (brush->x - x) / half_width, v = (brush->y - y) / half_height;
  float level = sqrtf(u * u + v * v) + 1e-6F;
  float slope = sqrtf(u * u / (half_width * half_width) + v * v / (half_height * half_height));
  return (1 - level) * level / (slope + 1e-6F / half_width);
}

static void paint_abdomen(Brush *brush, float depth_mm, float fine) {
  float wobble = 3 * grain(brush, 23), coarse = grain(brush, 13), apical = brush->shape->depth;
  float behind = brush->value;
  brush->value = FAT * (0.72F + 0.15F * coarse + 0.1F * fine);
  cover_outlined(brush, 9 * (grain(brush, 17) + 0.25F), 0.3F + 0.14F * coarse + 0.05F * fine);
  cover_outlined(brush, ellipse(brush, 92, 88, 22, 36) + wobble, 0.38F + 0.03F * fine);
  float stomach = ellipse(brush, 42, 76 - 10 * apical, 27, 22) + wobble;
  cover_outlined(brush, stomach, MUSCLE + 0.06F);
  cover(brush, stomach - 5 + 3 * coarse, 0.42F + 0.16F * grain(brush, 6));
  float liver = ellipse(brush, -48, 88 - 14 * apical, 68 - 14 * apical, 66 - 14 * apical) + wobble;
  cover_outlined(brush, liver, LIVER + 0.02F * coarse + 0.025F * fine);
  cover(brush, MIN(liver - 10, 7 * (grain(brush, 7) - 0.74F)), 0.62F);
  cover(brush, 3 - depth_mm, MUSCLE);
  cover(brush, -depth_mm, behind);
}

static void paint_lv_cavity(Brush *brush, float radius, float endocardium, float fine) {
  float apical = brush->shape->depth, blood = BLOOD * (1 + 0.05F * grain(brush, 11) + 0.02F * fine);
  float trabeculae = smooth_step(2.2F * grain(brush, 2.6F) - 0.2F) *
                     smooth_step((radius - endocardium) / 4 + 1.3F) *
                     smooth_step(0.6F + brush->x / endocardium) * MIN(1, 0.2F + apical);
  cover(brush, endocardium - radius, blood + 0.6F * trabeculae * (MYOCARDIUM - blood));

  float size = 4.6F * (1 - powf((apical - 0.48F) / 0.32F, 2));
  if (size < 1)
    return;
  float reach = endocardium - size - 2;
  cover(brush, ellipse(brush, 0.74F * reach, -0.67F * reach, size, 0.85F * size) + fine, 0.27F);
  cover(brush, ellipse(brush, 0.36F * reach, 0.93F * reach, 1.1F * size, 0.8F * size) + fine,
        0.27F);
}

static void paint_heart(Brush *brush, float fine) {
  float squares[TC_N_BORDERS], radius = sqrtf(brush->x * brush->x + brush->y * brush->y);
  if (radius > TC_PHANTOM_REACH_MM)
    return;
  tc_phantom_borders(brush->shape, (TcPoint){brush->x, brush->y}, 0, squares);
  float epicardium = sqrtf(squares[TC_BORDER_EPICARDIUM]);
  float rv_cavity = sqrtf(squares[TC_BORDER_RV_CAVITY]),
        outside = sqrtf(squares[TC_BORDER_RV_WALL]);

  /* Fat lies thickest in the two grooves between the ventricles. */
  float fat = outside + 1.8F + 1.6F * grain(brush, 19) - radius;
  fat = MAX(fat, ellipse(brush, -0.2F * epicardium, -0.9F * epicardium, 0.6F * epicardium,
                         0.36F * epicardium));
  fat = MAX(fat, ellipse(brush, -0.42F * epicardium, 0.9F * epicardium, 0.4F * epicardium,
                         0.2F * epicardium));
  cover(brush, fat + 1.5F, 0.1F);
  cover(brush, fat, FAT * (0.72F + 0.12F * fine));
  cover_outlined(brush, outside - radius, MYOCARDIUM + 0.05F);

  float blood = 0.9F * BLOOD * (1 + 0.07F * grain(brush, 12) + 0.03F * fine);
  float trabeculae =
      smooth_step(2.5F * grain(brush, 3.4F) - 0.7F) * smooth_step((radius - rv_cavity) / 9 + 1.3F);
  if (rv_cavity > epicardium)
    cover(brush, rv_cavity - radius, blood + 0.65F * trabeculae * (MYOCARDIUM - blood));
  cover(brush, epicardium - radius, MYOCARDIUM + 0.025F * fine + 0.02F * grain(brush, 8));

  /* Towards the apex the wall runs obliquely through the slice, which softens its edge. */
  float blur_mm = brush->blur_mm;
  brush->blur_mm += 3 * powf(brush->shape->depth, 3);
  paint_lv_cavity(brush, radius, sqrtf(squares[TC_BORDER_ENDOCARDIUM]), fine);
  brush->blur_mm = blur_mm;
}

static void paint_chest(Brush *brush) {
  float apical = brush->shape->depth, fine = grain(brush, 3.1F), wobble = grain(brush, 37);
  float skin =
      ellipse(brush, 10 + 16 * apical, 50, 126 - 22 * apical, 212 - 20 * apical) + 2 * wobble;
  brush->value = 0;
  if (skin < -brush->blur_mm)
    return;
  float chest =
      MIN(skin - 23, ellipse(brush, 4 + 16 * apical, 40, 112 - 18 * apical, 146 - 32 * apical));
  cover(brush, skin, FAT * (1 + 0.08F * fine));
  cover_outlined(brush, skin - 8 - 2.5F * grain(brush, 29), MUSCLE + 0.03F * fine);
  cover(brush, MIN(skin - 13, 1.1F - fabsf(chest + 19 + 9 * wobble)), 0.7F * FAT);
  float rib = 5.5F * sinf(atan2f(brush->y - 30, brush->x - 10) * 24 + 5 * apical);
  cover_outlined(brush, rib - 1.5F - 0.3F * powf(chest + 6, 2), 0.3F + 0.06F * fine);
  cover(brush, chest + 1.5F, FAT * (0.5F + 0.25F * wobble));
  if (chest < -brush->blur_mm)
    return;

  float wall = brush->value;
  brush->value = LUNG * (1 + 0.4F * fine) + 0.4F * smooth_step(3.5F * (grain(brush, 5.2F) - 0.72F));
  float diaphragm = brush->y - 39 + 15 * apical * apical - 0.0022F * powf(brush->x + 8, 2);
  if (diaphragm > -brush->blur_mm)
    paint_abdomen(brush, diaphragm, fine);
  paint_heart(brush, fine);
  cover(brush, -chest, wall);
}

TcArray *tc_phantom_paint(const TcPhantomShape *shape, int nx, int ny, TcPoint origin,
                          float step_mm, float pixel_mm) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  Brush brush = {.shape = shape, .blur_mm = 2 * pixel_mm};
  for (int i = 0; i < LATTICE * LATTICE; i++)
    brush.lattice[i / LATTICE][i % LATTICE] = g_rand_double_range(random, -1, 1);
  TcArray *image = tc_array_new(TC_F32, ny, nx);
  for (int i = 0; i < nx * ny; i++) {
    div_t pixel = div(i, nx);
    brush.x = origin.x + pixel.rem * step_mm;
    brush.y = origin.y + pixel.quot * step_mm;
    paint_chest(&brush);
    image->f32[i] = brush.value;
  }
  return image;
}
