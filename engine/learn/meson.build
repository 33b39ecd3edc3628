engine_sources += files(
  'tc-adoption.c',
  'tc-approved.c',
  'tc-evaluation.c',
  'tc-learn.c',
  'tc-marker.c',
  'tc-restraint.c',
  'tc-roster.c',
  'tc-scorecard.c',
  'tc-syllabus.c',
)
