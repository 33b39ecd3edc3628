#include "measure/stack.h"
#include "measure/tc-contour.h"
#include "measure/tc-scores.h"

#include <math.h>

/* The expected values are scikit-image's for the same arrays. */
static void test_images(void) {
  g_autoptr(TcArray) truth = tc_array_new(TC_F32, 3, 19, 23);
  g_autoptr(TcArray) image = tc_array_copy(truth);
  for (gsize i = 0; i < truth->count; i++) {
    truth->f32[i] = i * 7 % 31 + i % 5;
    image->f32[i] = truth->f32[i] + i * 3 % 11 - 4;
  }
  TcBox box = {2, 3, 12, 10};
  g_assert_cmpfloat_with_epsilon(tc_psnr_db(truth, image, NULL), 20.217158, 1e-5);
  g_assert_cmpfloat_with_epsilon(tc_ssim(truth, image, NULL), 0.940228, 1e-5);
  g_assert_cmpfloat_with_epsilon(tc_psnr_db(truth, image, &box), 20.191591, 1e-5);
  g_assert_cmpfloat_with_epsilon(tc_ssim(truth, image, &box), 0.940885, 1e-5);
  g_assert_true(isnan(tc_ssim(truth, image, &(TcBox){0, 0, 6, 10})));
}

static void test_dice(void) {
  const guint8 a[] = {3, 3, 3, 0, 2}, b[] = {0, 3, 0, 0, 0};
  g_assert_cmpfloat(tc_dice(a, b, 5, TC_LABEL_LV), ==, 0.5);
  g_assert_cmpfloat(tc_dice(a, b, 5, TC_LABEL_MYOCARDIUM), ==, 0);
  g_assert_cmpfloat(tc_dice(a, b, 5, TC_LABEL_RV), ==, 1);
}

/* In two slices every voxel lies on the surface. */
static double plain_distance(const TcArray *from, const TcArray *to, const double *spacing) {
  double worst = 0;
  for (int i = 0; i < (int)from->count; i++) {
    double nearest = INFINITY;
    for (int j = 0; from->u8[i] && j < (int)to->count; j++) {
      int x = i % 11 - j % 11, y = i / 11 % 9 - j / 11 % 9, z = i / 99 - j / 99;
      if (to->u8[j])
        nearest = fmin(nearest, hypot(hypot(x * spacing[0], y * spacing[1]), z * spacing[2]));
    }
    worst = from->u8[i] ? fmax(worst, nearest) : worst;
  }
  return worst;
}

static void test_hausdorff(void) {
  const double spacing[] = {1.5, 1.1, 4};
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int trial = 0; trial < 20; trial++) {
    g_autoptr(TcArray) a = tc_array_new(TC_U8, 2, 9, 11);
    g_autoptr(TcArray) b = tc_array_copy(a);
    for (int i = 0; i <= trial; i++) {
      a->u8[g_rand_int_range(random, 0, a->count)] = TC_LABEL_LV;
      b->u8[g_rand_int_range(random, 0, b->count)] = TC_LABEL_LV;
    }
    g_assert_cmpfloat_with_epsilon(
        tc_hausdorff_mm(a, b, TC_LABEL_LV, spacing),
        fmax(plain_distance(a, b, spacing), plain_distance(b, a, spacing)), 1e-9);
    g_assert_true(isnan(tc_hausdorff_mm(a, b, TC_LABEL_RV, spacing)));
  }
}

static void test_jacobian(void) {
  g_autoptr(TcArray) field = tc_array_new(TC_F32, 5, 8, 2);
  for (int y = 0, i = 0; y < 5; y++)
    for (int x = 0; x < 8; x++) {
      field->f32[i++] = 0.5F * x + 0.25F * y;
      field->f32[i++] = x - 0.25F * y;
    }
  g_autoptr(TcArray) smooth = tc_jacobian(field);
  for (gsize i = 0; i < smooth->count; i++)
    g_assert_cmpfloat(smooth->f32[i], ==, 1.5 * 0.75 - 0.25);
  g_assert_cmpfloat(tc_folded_percent(smooth, NULL), ==, 0);

  field->f32[0] = 9;
  g_autoptr(TcArray) folded = tc_jacobian(field);
  const guint8 labels[40] = {[1] = TC_LABEL_LV, [39] = TC_LABEL_RV};
  g_assert_cmpfloat(tc_folded_percent(folded, NULL), ==, 2.5);
  g_assert_cmpfloat(tc_folded_percent(folded, labels), ==, 50);
}

static void test_round_contour(void) {
  g_autoptr(Stack) stack = stack_new(50, 47, 1, 1);
  TcPoint centre = {24.3F, 22.6F};
  stack_paint_disc(stack, 0, 0, centre, 27, TC_LABEL_LV);
  g_autoptr(GPtrArray) loops = tc_contours_trace(stack_mask(stack, 0, 0), 50, 47, TC_LABEL_LV);
  g_assert_cmpuint(loops->len, ==, 1);
  const GArray *loop = loops->pdata[0];
  for (guint i = 0; i < loop->len; i++) {
    TcPoint point = g_array_index(loop, TcPoint, i);
    g_assert_cmpfloat_with_epsilon(hypotf(point.x - centre.x, point.y - centre.y), 18, 0.3);
  }
}

/* Whatever the mask, up to the image's edges, each pixel edge between in and out gives one point.
 */
static void test_random_contours(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  for (int trial = 0; trial < 200; trial++) {
    int nx = g_rand_int_range(random, 1, 12), ny = g_rand_int_range(random, 1, 12), edges = 0;
    g_autofree guint8 *mask = g_malloc0((gsize)nx * ny);
    for (int i = 0; i < nx * ny; i++) {
      mask[i] = g_rand_boolean(random);
      if (mask[i])
        edges += 4 - 2 * (i % nx > 0 && mask[i - 1]) - 2 * (i >= nx && mask[i - nx]);
    }
    g_autoptr(GPtrArray) loops = tc_contours_trace(mask, nx, ny, TC_LABEL_RV);
    for (guint i = 0; i < loops->len; i++)
      edges -= ((GArray *)loops->pdata[i])->len;
    g_assert_cmpint(edges, ==, 0);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/scores/images", test_images);
  g_test_add_func("/scores/dice", test_dice);
  g_test_add_func("/scores/hausdorff", test_hausdorff);
  g_test_add_func("/scores/jacobian", test_jacobian);
  g_test_add_func("/contour/round", test_round_contour);
  g_test_add_func("/contour/random", test_random_contours);
  return g_test_run();
}
