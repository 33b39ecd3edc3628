test_env = environment({
  'G_DEBUG': 'fatal-warnings',
  'LC_ALL': 'C.UTF-8',
  'OMP_WAIT_POLICY': 'passive', # tests run side by side, and spinning threads would starve them
  'PYTHONDONTWRITEBYTECODE': '1',
  'TRICINE': tricine.full_path(),
  'TRICINE_TESTS': meson.current_source_dir(),
  'TRICINE_DATA': meson.project_source_root() / '..' / 'shared' / 'data',
  'XDG_DATA_HOME': meson.current_build_dir() / 'data', # away from the user's adopted model
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'lsan.supp',
})
# Debian's own Python is the one that sees Debian's packages.
python = find_program('/usr/bin/python3', 'python3')
test_include = [app_include, include_directories('.')]

# Each folder adds {'name': ..., 'sources': files(...)} to c_tests, with 'dependencies' if it needs
# more than the engine, and {'name': ..., 'script': files(...)} to python_tests.
c_tests = []
python_tests = []
subdir('base')
subdir('graph')
subdir('vulkan')
subdir('mri')
subdir('network')
subdir('train')
subdir('coils')
subdir('io')
subdir('dicom')
subdir('fuzz')
subdir('measure')
subdir('report')
subdir('study')
subdir('edit')
subdir('learn')
subdir('model')
subdir('gui')
subdir('install')
subdir('languages')
subdir('bench')

foreach entry : c_tests
  program = executable('test-' + entry['name'], entry['sources'],
    include_directories: test_include,
    dependencies: [engine] + entry.get('dependencies', []),
  )
  test(entry['name'], program, env: test_env, protocol: 'tap', timeout: 300, suite: 'c')
endforeach
foreach entry : python_tests
  test(entry['name'], python, args: entry['script'], env: test_env, depends: tricine, timeout: 300,
    suite: 'command')
endforeach
