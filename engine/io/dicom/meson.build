engine_sources += files(
  'tc-dataset.cpp',
  'tc-dicom-catalogue.c',
  'tc-dicom-cine.c',
  'tc-dicom-export.c',
  'tc-dicom-files.c',
  'tc-dicom-image.c',
  'tc-dicom-mr.c',
  'tc-dicom-notes.c',
  'tc-dicom-patient.c',
  'tc-dicom-pixels.c',
  'tc-dicom-report.c',
  'tc-dicom-seg.c',
  'tc-dicom-source.c',
  'tc-dicom-stack.c',
  'tc-dicom-writer.c',
  'tc-dicom.c',
  'tc-jpeg2000.c',
  'tc-plane.c',
)

# DCMTK's pkg-config file would link all of its modules, networking included.
foreach module : ['dcmdata', 'dcmjpeg', 'dcmjpls', 'oflog', 'ofstd']
  engine_dependencies += meson.get_compiler('cpp').find_library(module)
endforeach
engine_dependencies += dependency('libopenjp2', include_type: 'system')
