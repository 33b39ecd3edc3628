# Draws the panes for screen and file alike: Cairo, no GTK.
view_sources = files(
  'tc-captions.c',
  'tc-figure.c',
  'tc-film.c',
  'tc-motion-overlay.c',
  'tc-pane-picture.c',
  'tc-pointer-drawing.c',
  'tc-raster.c',
  'tc-scales.c',
  'tc-scene-drawing.c',
  'tc-segment-overlay.c',
)
view_dependencies = [model, draw, cc.find_library('gif', has_headers: 'gif_lib.h')]
view = declare_dependency(
  link_with: static_library('view', view_sources, dependencies: view_dependencies),
  dependencies: view_dependencies,
)
app_dependencies += view
