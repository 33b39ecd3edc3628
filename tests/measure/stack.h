/* Hearts for the tests to measure, which own their masks and motion. */
#pragma once

#include "measure/tc-analysis.h"
#include "phantom/tc-phantom.h"

#define MOST_SLICES 24

typedef struct {
  TcHeart heart;
  TcArray *labels[MOST_SLICES]; /* free to change: the results have their own copy */
  TcResult *results[MOST_SLICES];
} Stack;

/* With empty masks, no motion, and pixels of 1.5 mm that lie 10 mm apart. */
Stack *stack_new(int nx, int ny, int slices, int frames);
Stack *stack_of_phantom(TcPhantom phantom);
void stack_free(Stack *stack);

guint8 *stack_mask(Stack *stack, int slice, int frame);

/* Labels what lies within `radius_mm` of `centre`, which is in pixels. */
void stack_paint_disc(Stack *stack, int slice, int frame, TcPoint centre, double radius_mm,
                      TcLabel label);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stack, stack_free)
