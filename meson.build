project('tricine', 'c', 'cpp',
  version: '0.1.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'cpp_std=c++17', 'warning_level=2', 'buildtype=release'],
)

cc = meson.get_compiler('c')
gnome = import('gnome')
i18n = import('i18n')

config = configuration_data()
config.set_quoted('TC_VERSION', meson.project_version())
config.set_quoted('TC_APPLICATION_ID', 'org.tricine.Tricine')
config.set_quoted('TC_LOCALE_DIR', get_option('prefix') / get_option('localedir'))
config.set_quoted('TC_SCHEMA_DIR', get_option('prefix') / get_option('datadir') / 'glib-2.0/schemas')
config.set10('TC_HAVE_GUI', get_option('gui'))
configure_file(output: 'config.h', configuration: config)

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DGETTEXT_PACKAGE="tricine"',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-Wshadow', '-Wformat=2', '-Wno-format-nonliteral', '-Wvla', '-fno-math-errno',
  language: ['c', 'cpp'],
)
add_project_arguments('-Wmissing-prototypes', '-Wstrict-prototypes', language: 'c')

root_include = include_directories('.')
gio = dependency('gio-2.0', version: '>= 2.74', include_type: 'system')
json = dependency('json-glib-1.0', include_type: 'system')
hdf5 = dependency('hdf5', language: 'c', include_type: 'system')
fftw = dependency('fftw3f', include_type: 'system')
openblas = dependency('openblas', include_type: 'system')
libm = cc.find_library('m')

subdir('shaders')
subdir('po')
subdir('resources/model')
subdir('resources')
subdir('ui')
subdir('engine')
subdir('app')
subdir('tests')
