/* Turns the frames of a view while it is playing. Frames follow the clock, so a slow redraw drops
 * some and never slows the heart. Runs on the default main context. */
#pragma once

#include "model/tc-view-state.h"

#define TC_TYPE_PLAYER (tc_player_get_type())
G_DECLARE_FINAL_TYPE(TcPlayer, tc_player, TC, PLAYER, GObject)

TcPlayer *tc_player_new(TcViewState *view);

/* With `frame_ms` unknown, a beat is played in a second. */
void tc_player_set_beat(TcPlayer *self, int frames, double frame_ms);

/* How long a frame is shown for at `speed` per cent. */
double tc_player_frame_ms(int frames, double frame_ms, int speed);
