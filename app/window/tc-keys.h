/* The keyboard: one table gives the shortcuts and the window that lists them. */
#pragma once

#include "window/tc-window.h"

void tc_keys_install(TcWindow *window);
