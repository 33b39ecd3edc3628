engine_sources += files(
  'tc-acdc.c',
  'tc-bart.c',
  'tc-bart-writer.c',
  'tc-cmrxrecon.c',
  'tc-hdf5.c',
  'tc-kspace.c',
  'tc-mat-file.c',
  'tc-mrd.c',
  'tc-mrd-file.c',
  'tc-mrd-geometry.c',
  'tc-mrd-header.c',
  'tc-mrd-layout.c',
  'tc-mrd-series.c',
  'tc-nifti.c',
  'tc-nifti-header.c',
  'tc-nifti-writer.c',
  'tc-output.c',
  'tc-scan.c',
  'tc-scan-open.c',
  'tc-text.c',
)

engine_dependencies += [
  cc.find_library('nifti2'),
  dependency('libisal', include_type: 'system'),
  dependency('libxml-2.0', include_type: 'system'),
  dependency('matio', include_type: 'system'),
  dependency('zlib', include_type: 'system'),
]
# The NIfTI library has no pkg-config file, and its headers include each other by bare name.
engine_dependencies += declare_dependency(compile_args: '-isystem/usr/include/nifti')
