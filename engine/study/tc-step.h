/* One step of the history, as a GVariant: when and what, the choices before and after, and for each
 * mask its kind before and after and a run-length difference.
 *
 * The difference is the exclusive-or of the person's own mask before and after, a predicted mask
 * counting as all zeros. So one difference serves undo and redo, and stays true when the
 * predictions are replaced. Each run is its length times four plus its value. */
#pragma once

#include "study/tc-review.h"

#define TC_CHOICES_TYPE "(iiddyyddd)"
#define TC_MASK_DIFFERENCE_TYPE "(iiyyau)"
#define TC_STEP_TYPE "(xy" TC_CHOICES_TYPE TC_CHOICES_TYPE "a" TC_MASK_DIFFERENCE_TYPE ")"

/* The masks that stand in for the predictions. */
typedef struct {
  TcArray *kinds;  /* U8 [slice][frame] */
  TcArray **masks; /* for each slice NULL or U8 [frame][y][x], zero where the kind is predicted */
} TcCorrections;

/* A floating reference, or NULL if the step would change nothing. */
GVariant *tc_step_new(TcAction action, const TcChoices *before, const TcChoices *after,
                      const TcGeometry *geometry, const TcCorrections *corrections,
                      const TcMaskChange *changes, int count);

/* Whether `step`, which may come from a damaged file, is safe to apply. */
gboolean tc_step_is_sound(GVariant *step, const TcGeometry *geometry);

/* Takes the step, or takes it back. Arrays that change are replaced by new ones. */
void tc_step_apply(GVariant *step, gboolean forward, const TcGeometry *geometry,
                   TcCorrections *corrections, TcChoices *choices);

TcStep tc_step_describe(GVariant *step);

gboolean tc_choices_check(const TcChoices *choices, const TcGeometry *geometry, GError **error);
