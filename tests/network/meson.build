c_tests += {'name': 'cascade', 'sources': files('test-cascade.c')}
c_tests += {'name': 'model-file', 'sources': files('test-model.c')}
