/* A ring of radii 25 and 33 mm under analytic motion, on pixels that are not square. The template
 * lies halfway through the motion, as the network's does, and ED is not the first frame. */
#include "measure/stack.h"

#include <math.h>

#define NX 91
#define NY 75
#define ED 1
#define ES 0

static const TcPoint pixel = {1.0F, 1.25F}, centre = {44.4F, 37.3F};

/* Moves a point, in mm from the centre, through `amount` of the way from ED to ES. */
typedef double complex (*Flow)(double complex point, double amount);

static double complex squeeze(double complex point, double amount) {
  double radius = cabs(point);
  return point / radius * sqrt(fmax(radius * radius - amount * (25 * 25 - 17 * 17), 0));
}

static double complex turn_and_shift(double complex point, double amount) {
  const double complex pivot = 9 - 6 * I;
  return pivot + (point - pivot) * cexp(0.3 * amount * I);
}

static void fill_field(float *field, Flow flow, double amount) {
  for (int y = 0; y < NY; y++)
    for (int x = 0; x < NX; x++) {
      double complex point = (x - centre.x) * pixel.x + I * (y - centre.y) * pixel.y;
      double complex shift = flow(point, amount) - point;
      *field++ = creal(shift) / pixel.x;
      *field++ = cimag(shift) / pixel.y;
    }
}

static Stack *ring_under(Flow flow) {
  Stack *stack = stack_new(NX, NY, 3, 2);
  stack->heart.geometry.spacing_mm[0] = pixel.x;
  stack->heart.geometry.spacing_mm[1] = pixel.y;
  stack->heart.landmarks = (TcLandmarks){250, 130, TC_BASE_FIRST};
  for (int slice = 0; slice < 3; slice++) {
    TcResult *result = stack->results[slice] = tc_result_new();
    result->motion = (TcMotion){.to_frame = tc_array_new(TC_F32, 2, NY, NX, 2),
                                .to_template = tc_array_new(TC_F32, 2, NY, NX, 2),
                                .step = 1};
    for (int frame = 0; frame < 2; frame++) {
      double amount = frame == ES;
      fill_field(tc_array_at(result->motion.to_frame, frame), flow, amount - 0.5);
      fill_field(tc_array_at(result->motion.to_template, frame), flow, 0.5 - amount);
      stack_paint_disc(stack, slice, frame, centre, cabs(squeeze(33, amount)), TC_LABEL_MYOCARDIUM);
      stack_paint_disc(stack, slice, frame, centre, cabs(squeeze(25, amount)), TC_LABEL_LV);
    }
  }
  return stack;
}

static void test_contraction(void) {
  double along = 0, across = 0;
  for (int ring = 0; ring < 800; ring++) {
    double radius = 25.005 + 0.01 * ring, stretch = cabs(squeeze(radius, 1)) / radius;
    along += 100 * (stretch - 1) * radius / (800 * 29);
    across += 100 * (1 / stretch - 1) * radius / (800 * 29);
  }
  g_autoptr(Stack) stack = ring_under(squeeze);
  g_autoptr(TcAnalysis) analysis = tc_analysis_new(&stack->heart);
  g_assert_cmpint(analysis->measurements.phases.ed, ==, ED);
  g_assert_cmpfloat(analysis->strain->global[TC_STRAIN_RADIAL][ED], ==, 0);
  g_assert_cmpfloat_with_epsilon(analysis->measurements.values[TC_LV_CIRCUMFERENTIAL_STRAIN], along,
                                 0.1);
  g_assert_cmpfloat_with_epsilon(analysis->measurements.values[TC_LV_RADIAL_STRAIN], across, 0.2);
  g_assert_false(tc_analysis_warns(analysis, TC_CHECK_FOLD));

  double thickening = 0;
  for (int segment = 0; segment < TC_N_SEGMENTS; segment++) {
    const TcRegional *regional = &analysis->regional;
    g_assert_cmpfloat_with_epsilon(regional->values[TC_REGIONAL_CIRCUMFERENTIAL][segment], along,
                                   0.5);
    g_assert_cmpfloat_with_epsilon(regional->values[TC_REGIONAL_RADIAL][segment], across, 0.5);
    /* A sixth of a pixel. */
    g_assert_cmpfloat_with_epsilon(regional->values[TC_REGIONAL_ED_THICKNESS][segment], 8, 0.2);
    thickening += regional->values[TC_REGIONAL_THICKENING][segment] / TC_N_SEGMENTS;
  }
  g_assert_cmpfloat_with_epsilon(thickening, 30.5, 1);
}

/* The tissue that was 29 mm out at ED has strains of -22.5 and 29.0. */
static void test_map(void) {
  g_autoptr(Stack) stack = ring_under(squeeze);
  const double expected[TC_N_STRAINS] = {-22.5, 29.0};
  for (int kind = 0; kind < TC_N_STRAINS; kind++) {
    g_autoptr(TcArray) map = tc_strain_map(&stack->heart.geometry, stack->labels[0],
                                           &stack->results[0]->motion, ED, ES, kind);
    for (int degrees = 0; degrees < 360; degrees += 25) {
      double complex at_es = squeeze(29 * cexp(I * degrees * G_PI / 180), 1);
      float value;
      tc_interpolate(
          map->f32, NX, NY, 1,
          (TcPoint){centre.x + creal(at_es) / pixel.x, centre.y + cimag(at_es) / pixel.y}, &value);
      g_assert_cmpfloat_with_epsilon(value, expected[kind], 0.5);
    }
    for (gsize i = 0; i < map->count; i++)
      g_assert_true(isnan(map->f32[i]) == (stack_mask(stack, 0, ES)[i] != TC_LABEL_MYOCARDIUM));
  }
}

static void test_rigid_motion(void) {
  g_autoptr(Stack) stack = ring_under(turn_and_shift);
  g_autoptr(TcAnalysis) analysis = tc_analysis_new(&stack->heart);
  for (int kind = TC_REGIONAL_CIRCUMFERENTIAL; kind <= TC_REGIONAL_RADIAL; kind++)
    for (int segment = 0; segment < TC_N_SEGMENTS; segment++)
      g_assert_cmpfloat_with_epsilon(analysis->regional.values[kind][segment], 0, 1e-3);
}

/* Rays from the centre would cross the straight sides of this wall at up to 50 degrees. */
static void test_thickness_at_a_slant(void) {
  g_autoptr(Stack) stack = stack_new(81, 41, 1, 1);
  for (TcLabel label = TC_LABEL_MYOCARDIUM; label <= TC_LABEL_LV; label++)
    for (int x = 20; x <= 60; x++)
      stack_paint_disc(stack, 0, 0, (TcPoint){x, 20}, label == TC_LABEL_LV ? 15.75 : 24.75, label);
  TcWall wall = tc_wall_measure(&stack->heart.geometry, stack_mask(stack, 0, 0));
  for (int degrees = 45; degrees <= 135; degrees += 15)
    g_assert_cmpfloat_with_epsilon(tc_wall_ray_at(&wall, degrees)->thickness, 9, 0.1);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/strain/contraction", test_contraction);
  g_test_add_func("/strain/map", test_map);
  g_test_add_func("/strain/rigid-motion", test_rigid_motion);
  g_test_add_func("/wall/thickness-at-a-slant", test_thickness_at_a_slant);
  return g_test_run();
}
