# Drawing for screen and file alike: Cairo and Pango, no GTK.
draw_dependencies = [engine, dependency('pangocairo', include_type: 'system')]
draw = declare_dependency(
  link_with: static_library('draw',
    files('tc-bullseye.c', 'tc-charts.c', 'tc-colour.c', 'tc-colour-bar.c', 'tc-picture.c',
      'tc-plot.c', 'tc-text.c'),
    include_directories: app_include,
    dependencies: draw_dependencies,
  ),
  include_directories: app_include,
  dependencies: draw_dependencies,
)
app_dependencies += draw
