bench_cascade = executable('bench-cascade', 'bench-cascade.c',
  include_directories: test_include,
  dependencies: engine,
)
benchmark('peers', python, args: [files('peers.py'), bench_cascade], env: test_env, depends: tricine,
  timeout: 1800, verbose: true)
