io_probe = executable('io-probe', 'io-probe.c', dependencies: engine)

foreach name : ['bart', 'nifti', 'acdc', 'mrd', 'mat', 'info', 'pipeline']
  python_tests += {'name': 'io-' + name, 'script': [files('test_@0@.py'.format(name)), io_probe]}
endforeach
