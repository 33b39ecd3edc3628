/* What follows the pointer: the tool's outline and the value under it. */
#pragma once

#include "draw/tc-colour.h"
#include "model/tc-pointer.h"

/* The part of the canvas that tc_draw_tool() draws on; its width is 0 if there is none. */
TcRect tc_tool_get_bounds(const TcPointer *pointer);
void tc_draw_tool(cairo_t *cr, const TcPointer *pointer);

/* "x 120, y 96 · 412 · LV · 4.2 mm", or NULL off the image. Pixels count from 1. */
char *tc_describe_pointer(const TcPointer *pointer);
