/* Takes a model through the stages of a recipe, with checkpoints and logs. */
#pragma once

#include "train/tc-trainer.h"

typedef struct {
  const TcRecipe *recipe;
  const TcModel *parent;   /* see tc_recipe_has_parent() */
  const char *data_folder; /* below which the recipe's folders lie */
  const char *work_folder; /* for STAGE.h5, the checkpoint, and STAGE.csv, the log */
  TcBackend *backend;
  TcFallBack fall_back;
  gpointer fall_back_data;

  /* After each step. `validation` is set when one has just been run. */
  void (*report)(gpointer data, const TcTrainer *trainer, const TcLossValues *recent,
                 const TcLossValues *validation);
  gpointer data;
} TcCourse;

/* From its checkpoint, if it has one, to its end. The stages that it comes after are finished. */
gboolean tc_course_run_stage(TcCourse *course, const TcTrainingStage *stage, GError **error);

/* The file of the model as far as all checkpoints have taken it. */
GBytes *tc_course_assemble(const TcCourse *course, GError **error);

/* The file of a model that `recipe` has trained, from `parent` unless that is NULL. `record` is
 * lines that say on what. */
GBytes *tc_course_serialise(const TcModel *model, const TcRecipe *recipe, const TcModel *parent,
                            const char *record, GError **error);
