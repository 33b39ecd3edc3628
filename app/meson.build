app_include = include_directories('.')
app_sources = files('main.c')
app_dependencies = [engine]

subdir('draw')
subdir('report')
subdir('model')
subdir('view')
subdir('cli')
if get_option('gui')
  subdir('window')
endif

tricine = executable('tricine', app_sources,
  include_directories: app_include,
  dependencies: app_dependencies,
  link_depends: built_data,
  install: true,
)
