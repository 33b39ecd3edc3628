/* Each fault is planted in a phantom that passes every check, and must lead back to its slice. */
#include "measure/stack.h"

#include <math.h>

#define SIDE 80
#define AREA ((gsize)SIDE * SIDE)
#define SLICE 3
#define ES 4

static const TcPhantom phantom = {SIDE, SIDE, 7, 12};

static TcWall wall_at_ed(Stack *stack) {
  return tc_wall_measure(&stack->heart.geometry, stack_mask(stack, SLICE, 0));
}

static void drop_slice(Stack *stack) {
  memset(stack_mask(stack, SLICE, ES), 0, AREA);
}

static void shift_slice(Stack *stack) {
  guint8 *labels = stack->labels[SLICE]->u8;
  memmove(labels + 7 * SIDE, labels, stack->labels[SLICE]->count - 7 * SIDE);
}

static void break_ring(Stack *stack) {
  TcWall wall = wall_at_ed(stack);
  stack_paint_disc(stack, SLICE, 0, tc_wall_ray_at(&wall, 0)->epicardium, 11, TC_LABEL_NONE);
}

static void add_island(Stack *stack) {
  stack_mask(stack, SLICE, ES)[0] = TC_LABEL_LV;
}

static void flicker(Stack *stack) {
  memset(stack_mask(stack, SLICE, 9), 0, AREA);
}

static void fold(Stack *stack) {
  float *field = tc_array_at(stack->results[SLICE]->motion.to_frame, 6);
  for (gsize i = 0; i < AREA; i++)
    field[2 * i] -= 2.0F * (i % SIDE);
}

static void doubt_slice(Stack *stack) {
  memset(tc_array_at(stack->results[SLICE]->confidence, ES), 150, AREA);
}

static void doubt_all(Stack *stack) {
  for (int slice = 0; slice < phantom.slices; slice++)
    memset(stack->results[slice]->confidence->u8, 180, AREA * phantom.frames);
}

static void mistake_spacing(Stack *stack) {
  stack->heart.geometry.spacing_mm[0] = stack->heart.geometry.spacing_mm[1] = 0.2;
}

static void cut_stack(Stack *stack) {
  stack->heart.geometry.slices = 2;
}

static void swap_phases(Stack *stack) {
  stack->heart.phases = (TcPhases){ES, 0};
}

static void swell_wall(Stack *stack) {
  guint8 *mask = stack_mask(stack, SLICE, ES);
  for (gsize i = 0; i < AREA; i++)
    mask[i] = mask[i] ? mask[i] : TC_LABEL_MYOCARDIUM;
}

static void swell_basal_rv(Stack *stack) {
  memset(stack_mask(stack, 0, 0), TC_LABEL_RV, 20 * SIDE);
}

static void erase_heart(Stack *stack) {
  for (int slice = 0; slice < phantom.slices; slice++)
    memset(stack->labels[slice]->u8, 0, stack->labels[slice]->count);
}

typedef struct {
  const char *name;
  void (*plant)(Stack *stack);
  TcWarning expected;
} Fault;

static const Fault faults[] = {
    {"/checks/gap", drop_slice, {TC_CHECK_GAP, SLICE, ES}},
    {"/checks/shift", shift_slice, {TC_CHECK_SHIFT, SLICE, 0}},
    {"/checks/broken-ring", break_ring, {TC_CHECK_BROKEN_RING, SLICE, 0}},
    {"/checks/island", add_island, {TC_CHECK_ISLAND, SLICE, ES}},
    {"/checks/jump", flicker, {TC_CHECK_JUMP, SLICE, 9}},
    {"/checks/fold", fold, {TC_CHECK_FOLD, SLICE, 6}},
    {"/checks/low-confidence", doubt_slice, {TC_CHECK_LOW_CONFIDENCE, SLICE, ES}},
    {"/checks/unfamiliar-images", doubt_all, {TC_CHECK_UNFAMILIAR, -1, -1}},
    {"/checks/unfamiliar-size", mistake_spacing, {TC_CHECK_UNFAMILIAR, -1, -1}},
    {"/checks/partial-stack", cut_stack, {TC_CHECK_PARTIAL_STACK, -1, -1}},
    {"/checks/phases", swap_phases, {TC_CHECK_PHASES, -1, -1}},
    {"/checks/mass", swell_wall, {TC_CHECK_MASS, SLICE, ES}},
    {"/checks/stroke-volume", swell_basal_rv, {TC_CHECK_STROKE_VOLUME, 0, 0}},
    {"/checks/no-heart", erase_heart, {TC_CHECK_NO_HEART, -1, -1}},
};

static Stack *original;

/* A copy is much quicker than drawing the phantom again. */
static Stack *sound_heart(void) {
  Stack *stack = stack_new(SIDE, SIDE, phantom.slices, phantom.frames);
  stack->heart.geometry = original->heart.geometry;
  for (int slice = 0; slice < phantom.slices; slice++) {
    const TcResult *source = original->results[slice];
    TcResult *result = stack->results[slice] = tc_result_new();
    memcpy(stack->labels[slice]->u8, source->labels->u8, source->labels->count);
    result->labels = tc_array_ref(source->labels);
    result->confidence = tc_array_copy(source->confidence);
    result->motion = (TcMotion){.to_frame = tc_array_copy(source->motion.to_frame),
                                .to_template = tc_array_ref(source->motion.to_template),
                                .step = 1};
  }
  stack->heart.phases = (TcPhases){0, ES};
  return stack;
}

static void test_fault(gconstpointer data) {
  const Fault *fault = data;
  g_autoptr(Stack) stack = sound_heart();
  fault->plant(stack);
  g_autoptr(TcAnalysis) analysis = tc_analysis_new(&stack->heart);
  int found = 0;
  for (guint i = 0; i < analysis->warnings->len; i++) {
    TcWarning warning = g_array_index(analysis->warnings, TcWarning, i);
    if (warning.check == fault->expected.check) {
      g_assert_cmpint(warning.slice, ==, fault->expected.slice);
      g_assert_cmpint(warning.frame, ==, fault->expected.frame);
      found++;
    }
  }
  g_assert_cmpint(found, ==, 1);
}

static void test_sound_heart(void) {
  g_autoptr(Stack) stack = sound_heart();
  /* The model's doubt about a mask ends when a person corrects it. */
  doubt_slice(stack);
  stack_paint_disc(stack, SLICE, ES, wall_at_ed(stack).centre, 19, TC_LABEL_LV);
  g_autoptr(TcAnalysis) analysis = tc_analysis_new(&stack->heart);
  g_assert_cmpuint(analysis->warnings->len, ==, 0);
}

/* Masks of noise, down to one pixel, must give numbers or unknowns and never a crash. */
static void test_noise(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  for (int trial = 0; trial < 150; trial++) {
    int sizes[4];
    for (int i = 0; i < 4; i++)
      sizes[i] = g_rand_int_range(random, 1, i < 2 ? 14 : 5);
    g_autoptr(Stack) stack = stack_new(sizes[0], sizes[1], sizes[2], sizes[3]);
    for (int slice = 0; slice < sizes[2]; slice++)
      for (gsize i = 0; i < stack->labels[slice]->count; i++)
        stack->labels[slice]->u8[i] = g_rand_int_range(random, 0, TC_N_LABELS);
    g_autoptr(TcAnalysis) analysis = tc_analysis_new(&stack->heart);
    for (int i = 0; i < TC_N_QUANTITIES; i++)
      g_assert_false(isinf(analysis->measurements.values[i]));
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_autoptr(Stack) drawn = stack_of_phantom(phantom);
  original = drawn;
  g_test_add_func("/checks/sound-heart", test_sound_heart);
  g_test_add_func("/checks/noise", test_noise);
  for (gsize i = 0; i < G_N_ELEMENTS(faults); i++)
    g_test_add_data_func(faults[i].name, &faults[i], test_fault);
  return g_test_run();
}
