/* Teaches the model from the approved studies, compares old and new, and adopts or goes back.
 * Closing it cancels the learning. */
#pragma once

#include "model/tc-library.h"

#include <adwaita.h>

#define TC_TYPE_LEARNING_WINDOW (tc_learning_window_get_type())
G_DECLARE_FINAL_TYPE(TcLearningWindow, tc_learning_window, TC, LEARNING_WINDOW, AdwWindow)

GtkWindow *tc_learning_window_new(GtkWindow *parent, TcLibrary *library);
