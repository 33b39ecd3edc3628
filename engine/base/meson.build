engine_sources += files(
  'tc-array.c',
  'tc-blur.c',
  'tc-error.c',
  'tc-fft.c',
  'tc-folders.c',
  'tc-geometry.c',
  'tc-lines.c',
  'tc-motion.c',
  'tc-note.c',
  'tc-random.c',
  'tc-result.c',
)
