# Thin GTK widgets over app/model and app/view.
window_sources = files(
  'tc-actions.c',
  'tc-application.c',
  'tc-canvas.c',
  'tc-file-actions.c',
  'tc-keys.c',
  'tc-learning-window.c',
  'tc-panel-charts.c',
  'tc-panel.c',
  'tc-patient-form.c',
  'tc-questions.c',
  'tc-settings.c',
  'tc-sketch.c',
  'tc-start-page.c',
  'tc-strips.c',
  'tc-study-list.c',
  'tc-value-table.c',
  'tc-viewer.c',
  'tc-window.c',
)
window_dependencies = [
  view,
  report,
  dependency('gtk4', version: '>= 4.8', include_type: 'system'),
  dependency('libadwaita-1', version: '>= 1.2', include_type: 'system'),
]
window = declare_dependency(
  link_with: static_library('window', window_sources, ui_resources, window_resources,
    c_args: [
      '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
      '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
    ],
    dependencies: window_dependencies,
  ),
  dependencies: window_dependencies,
)
app_dependencies += window
