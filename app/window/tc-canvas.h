/* The panes on screen. It passes the pointer on to a TcPointer, and draws what app/view gives. */
#pragma once

#include "model/tc-session.h"

#include <gtk/gtk.h>

#define TC_TYPE_CANVAS (tc_canvas_get_type())
G_DECLARE_FINAL_TYPE(TcCanvas, tc_canvas, TC, CANVAS, GtkWidget)

void tc_canvas_set_session(TcCanvas *self, TcSession *session);

/* See tc_pointer_cancel() and tc_pointer_zoom(). */
gboolean tc_canvas_cancel(TcCanvas *self);
void tc_canvas_zoom(TcCanvas *self, double factor);
