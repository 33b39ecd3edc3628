engine_sources += files(
  'tc-area.c',
  'tc-dataset.c',
  'tc-edit.c',
  'tc-import.c',
  'tc-ring.c',
  'tc-spread.c',
  'tc-stroke.c',
)
