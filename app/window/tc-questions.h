/* The dialogs that ask the user something, and then act on the answer. */
#pragma once

#include "model/tc-inquiry.h"
#include "window/tc-window.h"

void tc_ask_series(TcWindow *window, const TcInquiry *inquiry);
void tc_ask_spacing(TcWindow *window, const TcInquiry *inquiry);

/* Of the study in view. */
void tc_ask_undersampling(TcWindow *window);
void tc_ask_flag(TcWindow *window);
