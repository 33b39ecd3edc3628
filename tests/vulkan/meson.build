vulkan_support = static_library('vulkan-support', 'tc-outcome.c', 'tc-pretend.c',
  '../support/tc-fixture.c',
  include_directories: test_include,
  dependencies: engine,
)
vulkan_env = test_env
vulkan_env.set('TRICINE_VALIDATE', '1')
vulkan_env.set('XDG_CACHE_HOME', meson.current_build_dir() / 'cache')
vulkan_env.set('LSAN_OPTIONS',
  'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'lsan.supp')

foreach name : ['operations', 'limits', 'cascade']
  program = executable('test-vulkan-' + name, 'test-@0@.c'.format(name),
    include_directories: test_include,
    link_with: vulkan_support,
    dependencies: [engine, operation_cases],
  )
  test('vulkan-' + name, program, env: vulkan_env, protocol: 'tap', timeout: 300, suite: 'c')
endforeach
