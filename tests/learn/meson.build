c_tests += [
  {'name': 'learning', 'sources': files('test-learning.c') + study_fixture},
  {'name': 'marker', 'sources': files('test-marker.c')},
  {'name': 'roster', 'sources': files('test-roster.c')},
]
python_tests += {'name': 'learn-commands', 'script': files('test_commands.py')}
