python_tests += {'name': 'shell-help', 'script': files('test_shell_help.py')}

test('man-page', find_program('mandoc', required: false, disabler: true),
  args: ['-Tlint', '-Wwarning', man_page])
test('completion', find_program('shellcheck', required: false, disabler: true), args: completion)
