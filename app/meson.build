app_include = include_directories('.')
app_sources = files('main.c')
app_dependencies = [engine]

foreach folder : ['draw', 'report', 'model', 'view', 'cli']
  if fs.exists(folder / 'meson.build')
    subdir(folder)
  endif
endforeach
have_window = get_option('gui') and fs.exists('window/meson.build')
if have_window
  subdir('window')
endif

tricine = executable('tricine', app_sources,
  c_args: have_window ? ['-DTC_WINDOW_LANDED'] : [],
  include_directories: app_include,
  dependencies: app_dependencies,
  install: true,
)
