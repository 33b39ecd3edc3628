/* A scene as a file: a PNG, SVG or PDF picture, or a GIF film of the whole beat. */
#pragma once

#include "model/tc-panes.h"

typedef struct {
  int width, height; /* of the canvas, which sets the size of text and lines */
  int density;       /* pixels of the file, or of the images in it, to each of those */
} TcFigure;

/* Whether `path` ends as one of those formats does. */
gboolean tc_figure_check_path(const char *path, GError **error);

/* The file appears whole or not at all. Any thread may save a scene of its own. */
gboolean tc_figure_save(const TcScene *scene, const TcFigure *figure, const char *path,
                        GError **error);
