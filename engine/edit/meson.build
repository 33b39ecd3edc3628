engine_sources += files(
  'tc-ring.c',
  'tc-dataset.c',
  'tc-edit.c',
  'tc-import.c',
  'tc-shape.c',
  'tc-spread.c',
  'tc-stroke.c',
)
