/* The frames below the canvas, and the slices beside it. */
#pragma once

#include "window/tc-sketch.h"

extern const TcSketchKind tc_frame_strip;
extern const TcSketchKind tc_slice_strip;
