test('languages', python, args: files('test_languages.py'), env: test_env,
  depends: [tricine, catalogues], timeout: 300, suite: 'command')
