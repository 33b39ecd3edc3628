engine_sources += files(
  'tc-analysis.c',
  'tc-analysis-json.c',
  'tc-function.c',
  'tc-heart.c',
  'tc-quantity.c',
  'tc-scores.c',
  'tc-volumes.c',
)
