#include "measure/stack.h"

#include <math.h>

Stack *stack_new(int nx, int ny, int slices, int frames) {
  g_assert_cmpint(slices, <=, MOST_SLICES);
  Stack *stack = g_new0(Stack, 1);
  TcGeometry geometry = tc_geometry_of_size(nx, ny, slices, frames);
  geometry.spacing_mm[0] = geometry.spacing_mm[1] = 1.5;
  geometry.spacing_mm[2] = 10;
  for (int slice = 0; slice < slices; slice++)
    stack->labels[slice] = tc_array_new(TC_U8, frames, ny, nx);
  stack->heart = tc_heart_of_labels(&geometry, stack->labels);
  stack->heart.results = stack->results;
  return stack;
}

Stack *stack_of_phantom(TcPhantom phantom) {
  Stack *stack = stack_new(phantom.nx, phantom.ny, phantom.slices, phantom.frames);
  stack->heart.geometry = tc_phantom_geometry(&phantom);
  for (int slice = 0; slice < phantom.slices; slice++) {
    stack->results[slice] = tc_phantom_result(&phantom, slice);
    memcpy(stack->labels[slice]->u8, stack->results[slice]->labels->u8,
           stack->labels[slice]->count);
  }
  return stack;
}

void stack_free(Stack *stack) {
  for (int slice = 0; slice < MOST_SLICES; slice++) {
    g_clear_pointer(&stack->labels[slice], tc_array_unref);
    g_clear_pointer(&stack->results[slice], tc_result_unref);
  }
  g_free(stack);
}

guint8 *stack_mask(Stack *stack, int slice, int frame) {
  return tc_array_at(stack->labels[slice], frame);
}

void stack_paint_disc(Stack *stack, int slice, int frame, TcPoint centre, double radius_mm,
                      TcLabel label) {
  const TcGeometry *geometry = &stack->heart.geometry;
  TcPoint pixel = tc_pixel_size(geometry);
  guint8 *mask = stack_mask(stack, slice, frame);
  for (int y = 0; y < geometry->ny; y++)
    for (int x = 0; x < geometry->nx; x++)
      if (hypotf((x - centre.x) * pixel.x, (y - centre.y) * pixel.y) < radius_mm)
        mask[y * geometry->nx + x] = label;
}
