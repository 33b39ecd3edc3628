# Each folder adds its sources and libraries. A folder includes only those listed before it.
engine_sources = []
engine_dependencies = [gio, json, hdf5, fftw, openblas, libm]

subdir('base')
subdir('graph')
subdir('cpu')
subdir('vulkan')
subdir('coils')
subdir('io')
subdir('io/dicom')
subdir('measure')
subdir('phantom')
subdir('mri')
subdir('network')
subdir('train')
subdir('study')
subdir('edit')
subdir('learn')

engine_include = [root_include, include_directories('.')]
engine = declare_dependency(
  link_with: static_library('engine', engine_sources,
    include_directories: engine_include,
    dependencies: engine_dependencies,
  ),
  include_directories: engine_include,
  dependencies: engine_dependencies,
)
