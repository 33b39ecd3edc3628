/* Finds a line among the samples of a TcLines. */
#pragma once

#include "base/tc-array.h"

/* I32 [frame][ky]: for each 1 of `mask` the index of its line, and -1 for each 0. */
static inline TcArray *tc_line_index_new(const TcArray *mask) {
  TcArray *index = tc_array_new_shaped(TC_I32, mask->rank, mask->dims);
  for (gsize cell = 0, line = 0; cell < mask->count; cell++)
    index->i32[cell] = mask->u8[cell] ? (gint32)line++ : -1;
  return index;
}
