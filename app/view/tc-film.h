/* A looping film, as an animated GIF: slides and browsers play it with no codec. */
#pragma once

#include <cairo.h>
#include <gio/gio.h>

/* `frames` holds opaque image surfaces of one size. Any thread may call. */
GBytes *tc_film_encode(GPtrArray *frames, double frame_ms, GError **error);
