/* The commands that change the study in view. They act on the view's slice, frame and label, tell
 * the user of a failure through the session, and need an editable document. */
#pragma once

#include "model/tc-session.h"

void tc_session_undo(TcSession *session);
void tc_session_redo(TcSession *session);

void tc_session_smooth(TcSession *session);
void tc_session_clear(TcSession *session);
void tc_session_clear_all(TcSession *session);
void tc_session_restore(TcSession *session);
void tc_session_restore_all(TcSession *session);
void tc_session_spread(TcSession *session);

/* Copying needs no editable document. */
void tc_session_copy(TcSession *session);
void tc_session_paste(TcSession *session);

/* Takes the mask of the slice so many steps towards the apex, and so many frames on. */
void tc_session_copy_neighbour(TcSession *session, int slices, int frames);

void tc_session_make_ed(TcSession *session);
void tc_session_make_es(TcSession *session);
void tc_session_choose_insertions(TcSession *session, double anterior_deg, double inferior_deg);
void tc_session_swap_insertions(TcSession *session);
void tc_session_find_insertions(TcSession *session);
void tc_session_swap_base(TcSession *session);
void tc_session_choose(TcSession *session, const TcChoices *choices);

/* Says whether it succeeded. */
gboolean tc_session_approve(TcSession *session);
void tc_session_flag(TcSession *session, const char *comment);
void tc_session_reopen(TcSession *session);
