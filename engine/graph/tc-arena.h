/* Hands out offsets in one block of memory, to tensors that each live for a span of steps. */
#pragma once

#include <glib.h>

typedef struct TcArena TcArena;

/* The block is cut into pieces of `piece_bytes`, a multiple of `alignment` or G_MAXSIZE. No tensor
 * crosses a cut, unless it is larger than a piece. */
TcArena *tc_arena_new(gsize alignment, gsize piece_bytes);

/* The first gap that is free from step `now` to step `last`. `now` never decreases. */
gsize tc_arena_take(TcArena *arena, gsize bytes, int now, int last);

gsize tc_arena_get_size(const TcArena *arena);
void tc_arena_free(TcArena *arena);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcArena, tc_arena_free)
