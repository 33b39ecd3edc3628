engine_sources += files(
  'tc-acdc.c',
  'tc-bart.c',
  'tc-bart-writer.c',
  'tc-kspace.c',
  'tc-nifti.c',
  'tc-nifti-header.c',
  'tc-nifti-writer.c',
  'tc-output.c',
  'tc-scan.c',
  'tc-scan-open.c',
  'tc-text.c',
)
if fs.exists('tc-hdf5.c')
  engine_sources += files('tc-hdf5.c')
endif

engine_dependencies += [
  cc.find_library('nifti2'),
  dependency('libisal', include_type: 'system'),
  dependency('zlib', include_type: 'system'),
]
# The NIfTI library has no pkg-config file, and its headers include each other by bare name.
engine_dependencies += declare_dependency(compile_args: '-isystem/usr/include/nifti')
