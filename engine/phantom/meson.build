engine_sources += files(
  'tc-phantom.c',
  'tc-phantom-shape.c',
  'tc-phantom-tissue.c',
)
