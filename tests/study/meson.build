study_fixture = files('../support/tc-fixture.c')
test_env.prepend('PYTHONPATH', meson.project_source_root() / 'tests' / 'support')

c_tests += [
  {'name': 'history', 'sources': files('test-history.c') + study_fixture},
  {'name': 'safety', 'sources': files('test-safety.c') + study_fixture},
]
python_tests += [
  {'name': 'run', 'script': files('test_run.py')},
  {'name': 'stored-study', 'script': files('test_stored.py')},
]

benchmark('study', executable('bench-study', 'bench-study.c', study_fixture,
  include_directories: test_include,
  dependencies: engine,
), timeout: 300)
