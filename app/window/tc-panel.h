/* The right of the window: function, regional values, the cascade's scores, and the checks. */
#pragma once

#include "model/tc-session.h"

#include <gtk/gtk.h>

#define TC_TYPE_PANEL (tc_panel_get_type())
G_DECLARE_FINAL_TYPE(TcPanel, tc_panel, TC, PANEL, GtkBox)

void tc_panel_set_session(TcPanel *self, TcSession *session);
