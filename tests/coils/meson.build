c_tests += {'name': 'coils', 'sources': files('test-coils.c')}
