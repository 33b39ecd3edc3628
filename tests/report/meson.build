c_tests += {'name': 'draw', 'sources': files('test-draw.c'), 'dependencies': [draw]}
