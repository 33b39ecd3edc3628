dicom_probe = executable('dicom-probe', 'dicom-probe.c', dependencies: engine)

c_tests += {'name': 'dicom-stacks', 'sources': files('test-stacks.c')}
python_tests += [
  {'name': 'dicom-reading', 'script': [files('test_reading.py'), dicom_probe]},
  {'name': 'dicom-writing', 'script': [files('test_writing.py'), dicom_probe]},
  {'name': 'dicom-commands', 'script': files('test_commands.py')},
]
