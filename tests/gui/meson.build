if get_option('gui')
  foreach name : ['looking', 'reviewing']
    python_tests += {'name': 'window-' + name, 'script': files('test_@0@.py'.format(name))}
  endforeach

  test('desktop-file', find_program('desktop-file-validate', required: false, disabler: true),
    args: desktop_file)
  test('metainfo', find_program('appstreamcli', required: false, disabler: true),
    args: ['validate', '--no-net', metainfo])
  test('schema', find_program('glib-compile-schemas'),
    args: ['--strict', '--dry-run', meson.project_source_root() / 'resources'])

  benchmark('window', find_program('xvfb-run', required: false, disabler: true),
    args: ['-a', '-s', '-screen 0 1280x720x24',
      executable('bench-window', 'bench-window.c', dependencies: window),
      meson.project_source_root() / '../shared/data/sunnybrook/val/SCD0000301/dicom'],
    env: {'GSK_RENDERER': 'cairo', 'GTK_A11Y': 'none', 'GOMP_SPINCOUNT': '2000'},
    timeout: 600,
  )
endif
