#include "network/tc-stack.h"

#define MOST_KEPT_BYTES (24 << 20)

struct TcStack {
  int count, ny;
  TcSliceReader read;
  gpointer data;
  TcSlice *slices;
  gsize kept_bytes;
  TcSlice *passing; /* the last one that there was no room to keep, or NULL */
};

TcStack *tc_stack_new(const TcGeometry *geometry, TcSliceReader read, gpointer data) {
  TcStack *stack = g_new(TcStack, 1);
  *stack = (TcStack){
      geometry->slices, geometry->ny, read, data, g_new0(TcSlice, geometry->slices), 0, NULL};
  return stack;
}

static void clear_slice(TcSlice *slice) {
  g_clear_pointer(&slice->acquisition, tc_acquisition_free);
  g_clear_pointer(&slice->images, tc_array_unref);
}

static gsize bytes_of(const TcSlice *slice) {
  const TcAcquisition *acquisition = slice->acquisition;
  return acquisition ? tc_array_bytes(acquisition->lines) + 2 * tc_array_bytes(acquisition->maps)
                     : tc_array_bytes(slice->images);
}

static gboolean prepare(const TcStack *stack, int slice, GError **error) {
  TcSlice *wanted = &stack->slices[slice];
  g_autoptr(TcLines) lines = NULL;
  gboolean read;
#pragma omp critical(tc_stack_read)
  read = stack->read(stack->data, slice, &lines, &wanted->images, error);
  if (!read)
    return FALSE;
  if (lines && tc_lines_are_full(lines))
    wanted->images = tc_reconstruct_full(lines, stack->ny);
  else if (lines)
    wanted->acquisition = tc_acquisition_new(lines, 0);
  return TRUE;
}

/* Side by side, as many slices from `first` as there is room for if each takes `bytes`. One that
 * fails is read again when it is wanted, and gives its error then. */
static void prepare_ahead(TcStack *stack, int first, gsize bytes) {
  int end = (int)MIN((gsize)stack->count, first + (MOST_KEPT_BYTES - stack->kept_bytes) / bytes);
  gsize added = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : added) if (end > first + 1)
  for (int slice = first; slice < end; slice++)
    if (prepare(stack, slice, NULL))
      added += bytes_of(&stack->slices[slice]);
  stack->kept_bytes += added;
}

const TcSlice *tc_stack_get(TcStack *stack, int slice, GError **error) {
  TcSlice *wanted = &stack->slices[slice];
  if (wanted->acquisition || wanted->images)
    return wanted;
  g_clear_pointer(&stack->passing, clear_slice);
  if (!prepare(stack, slice, error))
    return NULL;
  gsize bytes = bytes_of(wanted);
  if (stack->kept_bytes + bytes > MOST_KEPT_BYTES) {
    stack->passing = wanted;
    return wanted;
  }
  gboolean first_kept = stack->kept_bytes == 0;
  stack->kept_bytes += bytes;
  if (first_kept)
    prepare_ahead(stack, slice + 1, bytes);
  return wanted;
}

void tc_stack_free(TcStack *stack) {
  for (int slice = 0; slice < stack->count; slice++)
    clear_slice(&stack->slices[slice]);
  g_free(stack->slices);
  g_free(stack);
}
