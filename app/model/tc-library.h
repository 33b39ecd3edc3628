/* The list of studies beside a session. It reads their summaries, computes the new ones one at a
 * time in the background, and follows the one in view. Main thread only.
 *
 * Signal: "listed", when the summaries of a new list have been read. */
#pragma once

#include "model/tc-entry.h"
#include "model/tc-session.h"

#define TC_TYPE_LIBRARY (tc_library_get_type())
G_DECLARE_FINAL_TYPE(TcLibrary, tc_library, TC, LIBRARY, GObject)

TcLibrary *tc_library_new(TcSession *session);

/* Of TcEntry, in no order. */
GListModel *tc_library_get_entries(TcLibrary *self);

/* Lists these TcRequest in place of what was listed. NULL empties it and stops the computing. */
void tc_library_list(TcLibrary *self, GPtrArray *requests);

void tc_library_open(TcLibrary *self, TcEntry *entry);

/* Of the approved studies: those listed, and the one in view. */
GStrv tc_library_get_approved(TcLibrary *self);
