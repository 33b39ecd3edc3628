c_tests += [
  {'name': 'tools', 'sources': files('test-tools.c') + study_fixture},
  {'name': 'spread', 'sources': files('test-spread.c') + study_fixture},
]
python_tests += {'name': 'review', 'script': files('test_review.py')}
