engine_sources += files(
  'tc-checkpoint.c',
  'tc-course.c',
  'tc-losses.c',
  'tc-optimiser.c',
  'tc-recipe.c',
  'tc-sample-cine.c',
  'tc-sample-views.c',
  'tc-sample.c',
  'tc-subject.c',
  'tc-trainer.c',
)
