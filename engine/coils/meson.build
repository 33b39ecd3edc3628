engine_sources += files(
  'tc-coils.c',
  'tc-matrix.c',
  'tc-whitening.c',
)
