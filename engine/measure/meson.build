engine_sources += files(
  'tc-analysis.c',
  'tc-analysis-json.c',
  'tc-contour.c',
  'tc-function.c',
  'tc-heart.c',
  'tc-quantity.c',
  'tc-scores.c',
  'tc-segments.c',
  'tc-volumes.c',
)
