#include "measure/stack.h"

#define SIDE 108
#define SLICES 9

/* The phantom with its mid inferolateral wall thickened, and a shear that makes each segment's
 * strain its own. Its septum is on the left and its anterior wall on top. */
static Stack *lopsided_heart(void) {
  Stack *stack = stack_of_phantom((TcPhantom){SIDE, SIDE, SLICES, 3});
  for (int slice = 3; slice < 6; slice++) {
    TcWall wall = tc_wall_measure(&stack->heart.geometry, stack_mask(stack, slice, 0));
    stack_paint_disc(stack, slice, 0, tc_wall_ray_at(&wall, 35)->epicardium, 7,
                     TC_LABEL_MYOCARDIUM);
  }
  for (int slice = 0; slice < SLICES; slice++) {
    float *field = tc_array_at(stack->results[slice]->motion.to_frame, 1);
    for (int y = 0; y < SIDE; y++)
      for (int x = 0; x < SIDE; x++, field += 2)
        field[0] += 0.0008F * x * y;
  }
  return stack;
}

enum {
  SWAP_AXES = 1,
  MIRROR = 2,
  APEX_FIRST = 4,
  N_POSES = 8,
};

/* Where pixel `index` of a stack of square planes goes. */
static gsize posed_index(gsize index, int pose) {
  int x = index % SIDE, y = index / SIDE % SIDE;
  x = pose & MIRROR ? SIDE - 1 - x : x;
  return index - index % (SIDE * SIDE) + (pose & SWAP_AXES ? x * SIDE + y : y * SIDE + x);
}

static TcArray *posed_field(const TcArray *field, int pose) {
  TcArray *posed = tc_array_copy(field);
  for (gsize i = 0; i < field->count / 2; i++) {
    float *vector = posed->f32 + 2 * posed_index(i, pose);
    vector[pose & SWAP_AXES] = pose & MIRROR ? -field->f32[2 * i] : field->f32[2 * i];
    vector[!(pose & SWAP_AXES)] = field->f32[2 * i + 1];
  }
  return posed;
}

static Stack *posed_stack(const Stack *stack, int pose) {
  Stack *posed = stack_new(SIDE, SIDE, SLICES, stack->heart.geometry.frames);
  for (int slice = 0; slice < SLICES; slice++) {
    int source = pose & APEX_FIRST ? SLICES - 1 - slice : slice;
    for (gsize i = 0; i < stack->labels[source]->count; i++)
      posed->labels[slice]->u8[posed_index(i, pose)] = stack->labels[source]->u8[i];
    const TcMotion *motion = &stack->results[source]->motion;
    posed->results[slice] = tc_result_new();
    posed->results[slice]->motion =
        (TcMotion){.to_frame = posed_field(motion->to_frame, pose),
                   .to_template = posed_field(motion->to_template, pose),
                   .step = 1};
  }
  return posed;
}

static int thickest_segment(const TcAnalysis *analysis) {
  const double *thickness = analysis->regional.values[TC_REGIONAL_ED_THICKNESS];
  int thickest = 0;
  for (int segment = 0; segment < TC_N_SEGMENTS; segment++)
    thickest = thickness[segment] > thickness[thickest] ? segment : thickest;
  return thickest;
}

static void test_any_pose(void) {
  g_autoptr(Stack) stack = lopsided_heart();
  g_autoptr(TcAnalysis) upright = tc_analysis_new(&stack->heart);
  g_assert_cmpstr(tc_segment_name(thickest_segment(upright)), ==, "Mid inferolateral");
  g_assert_cmpint(tc_anatomy_slice_of_segment(upright->anatomy, thickest_segment(upright)), ==, 4);
  for (int pose = 1; pose < N_POSES; pose++) {
    g_autoptr(Stack) posed = posed_stack(stack, pose);
    g_autoptr(TcAnalysis) analysis = tc_analysis_new(&posed->heart);
    g_assert_cmpint(analysis->anatomy->landmarks.base, ==,
                    pose & APEX_FIRST ? TC_BASE_LAST : TC_BASE_FIRST);
    for (int kind = 0; kind < TC_N_REGIONALS; kind++)
      for (int segment = 0; segment < TC_N_SEGMENTS; segment++)
        g_assert_cmpfloat_with_epsilon(analysis->regional.values[kind][segment],
                                       upright->regional.values[kind][segment], 0.05);
  }
}

static void test_overruled(void) {
  g_autoptr(Stack) stack = lopsided_heart();
  g_autoptr(TcAnalysis) found = tc_analysis_new(&stack->heart);
  TcLandmarks landmarks = found->anatomy->landmarks;
  /* The model's RV reaches from 121 to 258 degrees in its third and fourth slices. */
  g_assert_cmpfloat_with_epsilon(landmarks.anterior_deg, 258, 6);
  g_assert_cmpfloat_with_epsilon(landmarks.inferior_deg, 121, 6);

  stack->heart.landmarks =
      (TcLandmarks){landmarks.inferior_deg, landmarks.anterior_deg, TC_BASE_UNKNOWN};
  g_autoptr(TcAnalysis) swapped = tc_analysis_new(&stack->heart);
  g_assert_cmpstr(tc_segment_name(thickest_segment(swapped)), ==, "Mid anterolateral");

  stack->heart.landmarks = (TcLandmarks){195, 100, TC_BASE_LAST};
  g_autoptr(TcAnalysis) moved = tc_analysis_new(&stack->heart);
  g_assert_cmpstr(tc_segment_name(thickest_segment(moved)), ==, "Mid inferior");
  g_assert_cmpint(moved->anatomy->levels[0], ==, TC_LEVEL_APICAL);
}

/* A round RV says nothing by its shape. */
static void test_orientation_decides(void) {
  g_autoptr(Stack) stack = stack_new(81, 61, 3, 1);
  stack->heart.phases.ed = 0;
  for (int slice = 0; slice < 3; slice++) {
    stack_paint_disc(stack, slice, 0, (TcPoint){30, 30}, 30, TC_LABEL_RV);
    stack_paint_disc(stack, slice, 0, (TcPoint){50, 30}, 30, TC_LABEL_MYOCARDIUM);
    stack_paint_disc(stack, slice, 0, (TcPoint){50, 30}, 22, TC_LABEL_LV);
  }
  for (int down = -1; down <= 1; down += 2) {
    const double axes[3][3] = {{1, 0, 0}, {0, 0, down}, {0, 1, 0}};
    memcpy(stack->heart.geometry.axes, axes, sizeof axes);
    stack->heart.geometry.oriented = TRUE;
    g_autoptr(TcAnalysis) analysis = tc_analysis_new(&stack->heart);
    g_assert_cmpfloat_with_epsilon(analysis->anatomy->landmarks.anterior_deg, 180 - 60 * down, 4);
  }
}

static void test_numbering(void) {
  const int basal[] = {2, 3, 4, 5, 6, 1}, apical[] = {14, 15, 16, 13};
  for (int i = 0; i < 6; i++) {
    g_assert_cmpint(tc_segment_at(TC_LEVEL_BASAL, 60 * i + 1) + 1, ==, basal[i]);
    g_assert_cmpint(tc_segment_at(TC_LEVEL_MID, 60 * i + 59 - 720) + 1, ==, basal[i] + 6);
  }
  for (int i = 0; i < 4; i++) {
    g_assert_cmpint(tc_segment_at(TC_LEVEL_APICAL, 90 * i + 16) + 1, ==, apical[i]);
    g_assert_cmpint(tc_segment_at(TC_LEVEL_APICAL, 90 * i + 104) + 1, ==, apical[i]);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/anatomy/any-pose", test_any_pose);
  g_test_add_func("/anatomy/overruled", test_overruled);
  g_test_add_func("/anatomy/orientation-decides", test_orientation_decides);
  g_test_add_func("/anatomy/numbering", test_numbering);
  return g_test_run();
}
