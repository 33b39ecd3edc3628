# Each folder adds its sources and libraries. A folder includes only those listed before it.
engine_sources = []
engine_dependencies = [gio, json, hdf5, fftw, openblas, libm]

foreach folder : ['base', 'graph', 'cpu', 'vulkan', 'coils', 'io', 'io/dicom', 'measure', 'phantom',
                  'mri', 'network', 'train', 'study', 'edit', 'learn']
  if fs.exists(folder / 'meson.build')
    subdir(folder)
  endif
endforeach

engine_include = [root_include, include_directories('.')]
engine = declare_dependency(
  link_with: static_library('engine', engine_sources,
    include_directories: engine_include,
    dependencies: engine_dependencies,
  ),
  include_directories: engine_include,
  dependencies: engine_dependencies,
)
