# A study's PDF report and the CSV table of many: no GTK.
report = declare_dependency(
  link_with: static_library('report',
    files('tc-report.c', 'tc-report-file.c', 'tc-report-notes.c', 'tc-report-page.c',
      'tc-report-sheet.c', 'tc-report-values.c', 'tc-table.c'),
    dependencies: draw,
  ),
  dependencies: draw,
)
app_dependencies += report
