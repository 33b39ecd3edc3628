/* Brings back the earlier iterations of the slices in view, one at a time on a worker, and keeps as
 * many as a fixed amount of memory holds. Main thread only.
 *
 * Signals: "recomputed", when the contents have changed; "failed" (const char *message). */
#pragma once

#include "model/tc-contents.h"

#define TC_TYPE_RECOMPUTER (tc_recomputer_get_type())
G_DECLARE_FINAL_TYPE(TcRecomputer, tc_recomputer, TC, RECOMPUTER, GObject)

/* It writes to `contents`, which outlives it. */
TcRecomputer *tc_recomputer_new(TcStudy *study, TcContents *contents);

/* Asks for `slice` in place of what was asked before, and with `others` for the rest after it.
 * -1 asks for nothing. */
void tc_recomputer_ask(TcRecomputer *self, int slice, gboolean others);
