/* The middle of the window: the canvas, with its tools and strips round it. */
#pragma once

#include "window/tc-canvas.h"

#define TC_TYPE_VIEWER (tc_viewer_get_type())
G_DECLARE_FINAL_TYPE(TcViewer, tc_viewer, TC, VIEWER, GtkBox)

void tc_viewer_set_session(TcViewer *self, TcSession *session);
TcCanvas *tc_viewer_get_canvas(TcViewer *self);
