/* A progress line with the time left, on standard error. On a terminal it is redrawn in place;
 * elsewhere a line is added at most every ten seconds, so that logs stay short. One thread. */
#pragma once

#include <glib.h>

typedef struct TcMeter TcMeter;

TcMeter *tc_meter_new(void);

/* `text` says what is going on, and `fraction` how much of the whole job is done. The time left
 * follows from the pace since the first call, so a resumed job may start anywhere. */
void tc_meter_show(TcMeter *meter, double fraction, const char *text);

/* Takes the line away until the next call, so that something else can be printed. */
void tc_meter_hide(TcMeter *meter);

void tc_meter_free(TcMeter *meter);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcMeter, tc_meter_free)
