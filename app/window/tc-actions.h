/* The window's actions, which menus, buttons and keys share. Each property of the view is one too.
 */
#pragma once

#include "window/tc-window.h"

void tc_actions_install(TcWindow *window);

/* Works out which of them are enabled. */
void tc_actions_update(TcWindow *window);
