engine_sources += files(
  'tc-branch-images.c',
  'tc-branch-masks.c',
  'tc-branch-motion.c',
  'tc-builder.c',
  'tc-cascade.c',
  'tc-instance.c',
  'tc-layers.c',
  'tc-masks.c',
  'tc-model.c',
  'tc-registration.c',
  'tc-stack.c',
  'tc-survey.c',
  'tc-view.c',
  'tc-weights.c',
)
engine_sources += shipped_model
