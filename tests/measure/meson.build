foreach name : ['function', 'scores', 'strain', 'anatomy', 'checks', 'phantom']
  c_tests += {'name': 'measure-' + name, 'sources': files('test-@0@.c'.format(name), 'stack.c')}
endforeach
