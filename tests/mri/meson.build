c_tests += {'name': 'mri', 'sources': files('test-mri.c')}
