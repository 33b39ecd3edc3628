/* The left of the window: a library's entries, sorted and searched. A row keeps its place when its
 * study changes, so that going on to the next one skips none. */
#pragma once

#include "model/tc-library.h"

#include <gtk/gtk.h>

#define TC_TYPE_STUDY_LIST (tc_study_list_get_type())
G_DECLARE_FINAL_TYPE(TcStudyList, tc_study_list, TC, STUDY_LIST, GtkBox)

void tc_study_list_set_library(TcStudyList *self, TcLibrary *library, TcSession *session);

/* Sorts the list, and opens its first study. */
void tc_study_list_open_first(TcStudyList *self);

/* Opens the study so many rows on. FALSE if there is none. */
gboolean tc_study_list_step(TcStudyList *self, int step);

/* Words and colours a GtkLabel as a badge. */
void tc_status_label_show(GtkWidget *label, TcStatus status);
