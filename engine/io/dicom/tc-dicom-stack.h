/* Joins parallel cines into stacks, whatever series they are in. */
#pragma once

#include "io/dicom/tc-dicom-cine.h"

typedef struct {
  GPtrArray *cines;      /* of borrowed TcCine, from base to apex; never empty */
  const TcCine *typical; /* one of them, with the usual grid and number of frames */
  double step_mm;        /* NAN for one slice, and where the steps are not all the same */
  int uneven_after;      /* the slice before the first odd step, or -1 */
  int repeats;           /* other cines at the places of these */
  int off_grid;          /* parallel cines at other places, which do not fit the even steps */
} TcStack;

/* Of TcStack, which it owns; each of `cines`, as tc_cines_from_images() gives them, is in exactly
 * one. Where a place was scanned twice, the later cine is used and the other starts a new stack. */
GPtrArray *tc_stacks_from_cines(const GPtrArray *cines);

static inline const TcCine *tc_stack_cine(const TcStack *stack, int slice) {
  return stack->cines->pdata[slice];
}

/* The stack's common grid, at that slice. */
TcPlane tc_stack_plane(const TcStack *stack, int slice);

/* Between the centres of `slice` and the next. */
double tc_stack_gap_mm(const TcStack *stack, int slice);

TcGeometry tc_stack_geometry(const TcStack *stack);

/* The median over the slices, or NAN. */
double tc_stack_heart_rate_bpm(const TcStack *stack);

/* Positive if `a` is more likely than `b` to be the short-axis cine that a user wants. */
int tc_stack_compare(const TcStack *a, const TcStack *b);
