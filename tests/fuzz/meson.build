# The script `run` links the fuzzers with clang. Compiling them here keeps them in step with the
# engine.
static_library('fuzz-targets', 'fuzz-mrd.c', 'fuzz-nifti.c', 'fuzz-text.c', 'tc-fuzz.c',
  dependencies: engine,
)
