/* A small drawing that follows a session and answers to the pointer: a strip, a plot, a bull's-eye.
 */
#pragma once

#include "draw/tc-colour.h"
#include "model/tc-session.h"

#include <gtk/gtk.h>

/* The functions are only called while the session has a document. */
typedef struct {
  void (*draw)(cairo_t *cr, const TcInk *ink, cairo_rectangle_t area, const TcScene *scene,
               int variant);
  /* On a press, and as it is dragged. */
  void (*pick)(TcSession *session, const TcInk *ink, cairo_rectangle_t area, double x, double y,
               int variant);
  gboolean still; /* it is not redrawn for each frame of the film */
} TcSketchKind;

#define TC_TYPE_SKETCH (tc_sketch_get_type())
G_DECLARE_FINAL_TYPE(TcSketch, tc_sketch, TC, SKETCH, GtkWidget)

/* For the style in use. */
TcInk tc_sketch_get_ink(void);

/* `kind` outlives it. */
void tc_sketch_set_up(TcSketch *self, TcSession *session, const TcSketchKind *kind);
void tc_sketch_set_variant(TcSketch *self, int variant);
