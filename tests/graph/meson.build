# The one table of operation cases, for any back end to run.
operation_cases = declare_dependency(link_with: static_library('operation-cases',
  'tc-cases.c', 'tc-check.c', 'tc-reference.c',
  include_directories: test_include,
  dependencies: engine,
))

operations_test = executable('test-operations', 'test-operations.c',
  include_directories: test_include,
  dependencies: [engine, operation_cases],
)
foreach isa : ['ALL', 'AVX2', 'SSE41']
  test('operations-' + isa.to_lower(), operations_test,
    env: {'ONEDNN_MAX_CPU_ISA': isa, 'G_DEBUG': 'fatal-warnings'},
    protocol: 'tap', timeout: 300, suite: 'c',
  )
endforeach

c_tests += {'name': 'graph', 'sources': files('test-graph.c')}
