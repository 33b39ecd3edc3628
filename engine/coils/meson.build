engine_sources += files(
  'tc-calibration.c',
  'tc-coils.c',
  'tc-matrix.c',
  'tc-whitening.c',
)
