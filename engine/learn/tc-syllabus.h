/* The recipe by which a model learns from approved studies, and the subjects for each stage. */
#pragma once

#include "learn/tc-approved.h"
#include "train/tc-recipe.h"

typedef struct TcSyllabus TcSyllabus;

TcSyllabus *tc_syllabus_new(const TcModelViews *views);

gboolean tc_syllabus_add(TcSyllabus *syllabus, const TcApproved *approved, GError **error);

/* With the stages for which there are subjects. Those that train the masks take `steps` in all. */
TcRecipe *tc_syllabus_write_recipe(const TcSyllabus *syllabus, int steps, GError **error);

/* Of TcSubject; borrowed. */
GPtrArray *tc_syllabus_get_subjects(const TcSyllabus *syllabus, TcTrainingTask task);

void tc_syllabus_free(TcSyllabus *syllabus);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcSyllabus, tc_syllabus_free)
