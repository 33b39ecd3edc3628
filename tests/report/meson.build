c_tests += {'name': 'draw', 'sources': files('test-draw.c'), 'dependencies': [draw]}
c_tests += {
  'name': 'report-pages',
  'sources': files('test-pages.c', '../measure/stack.c'),
  'dependencies': [report],
}
python_tests += {'name': 'report', 'script': files('test_report.py')}
