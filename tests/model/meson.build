c_tests += [
  {'name': 'view', 'sources': files('test-view.c'), 'dependencies': [model]},
  {'name': 'scene', 'sources': files('test-scene.c'), 'dependencies': [view]},
  {'name': 'session', 'sources': files('test-session.c') + study_fixture, 'dependencies': [model]},
]
python_tests += {'name': 'render', 'script': files('test_render.py')}
