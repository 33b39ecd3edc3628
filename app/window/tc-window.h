/* The one window: the study list, the images and the measurements. */
#pragma once

#include "model/tc-library.h"
#include "window/tc-viewer.h"

#include <adwaita.h>

#define TC_TYPE_WINDOW (tc_window_get_type())
G_DECLARE_FINAL_TYPE(TcWindow, tc_window, TC, WINDOW, AdwApplicationWindow)

/* The fields are for the files of this folder. */
struct _TcWindow {
  AdwApplicationWindow parent;

  TcSession *session;
  TcLibrary *library;
  gpointer inquiry; /* the one under way, or NULL */

  GtkWindow *learning; /* while it is open */

  AdwWindowTitle *title;
  AdwToastOverlay *toasts;
  AdwToast *toast; /* the last one, while it lives */
  GtkStack *pages;
  GtkProgressBar *progress;
  GtkWidget *cancel_button, *review_box, *status_label, *list_button, *panel_button;
  GtkWidget *start_page, *study_list, *panel;
  TcViewer *viewer;
  GMenu *recent_menu;
};

TcWindow *tc_window_new(GtkApplication *application);

/* Opens a file or folder, after asking what has to be asked. */
void tc_window_open_path(TcWindow *self, const char *path);
void tc_window_inquire(TcWindow *self, const TcRequest *request);
void tc_window_cancel(TcWindow *self);

/* A passing message, and one that has to be read. Both are plain text. */
void tc_window_tell(TcWindow *self, const char *message);
void tc_window_report(TcWindow *self, const char *heading, const char *message);
