#include "graph/tc-arena.h"

typedef struct {
  gsize start, end;
  int last;
} Span;

struct TcArena {
  gsize alignment, piece_bytes, size;
  GArray *taken; /* of Span, by address */
};

TcArena *tc_arena_new(gsize alignment, gsize piece_bytes) {
  TcArena *arena = g_new(TcArena, 1);
  *arena = (TcArena){alignment, piece_bytes, 0, g_array_new(FALSE, FALSE, sizeof(Span))};
  return arena;
}

/* `start`, or the next cut if `bytes` from there would cross it. */
static gsize clear_of_cuts(const TcArena *arena, gsize start, gsize bytes) {
  gsize left = arena->piece_bytes - start % arena->piece_bytes;
  return bytes > left && bytes <= arena->piece_bytes ? start + left : start;
}

gsize tc_arena_take(TcArena *arena, gsize bytes, int now, int last) {
  bytes = (bytes + arena->alignment - 1) / arena->alignment * arena->alignment;
  Span *taken = (Span *)(void *)arena->taken->data;
  guint kept = 0, position = 0;
  for (guint i = 0; i < arena->taken->len; i++)
    if (taken[i].last >= now)
      taken[kept++] = taken[i];
  g_array_set_size(arena->taken, kept);

  gsize start = 0;
  while (position < kept && taken[position].start < start + bytes)
    start = clear_of_cuts(arena, taken[position++].end, bytes);
  Span span = {start, start + bytes, last};
  g_array_insert_val(arena->taken, position, span);
  arena->size = MAX(arena->size, span.end);
  return start;
}

gsize tc_arena_get_size(const TcArena *arena) {
  return arena->size;
}

void tc_arena_free(TcArena *arena) {
  g_array_unref(arena->taken);
  g_free(arena);
}
