/* One drag of a tool over one mask. Points are in pixels, as in tc-geometry.h. One thread.
 *
 * The anatomy rule: erasing leaves no hole in the left ventricle. Cavity erased inside the wall
 * becomes muscle, and muscle erased from the cavity's side becomes cavity. */
#pragma once

#include "study/tc-review.h"

typedef enum {
  TC_TOOL_BRUSH, /* every pixel whose centre the disc passes over */
  TC_TOOL_LASSO, /* every pixel whose centre the path encloses; it spares the cavity */
  TC_TOOL_NUDGE, /* the disc pushes the structure's edge: out if it starts inside, else in */
} TcTool;

typedef struct {
  TcTool tool;
  TcLabel label;
  gboolean erase;   /* takes `label` away, and leaves the other structures alone */
  double radius_mm; /* in pixels if the spacing is unknown */
} TcToolSettings;

typedef struct TcStroke TcStroke;

TcStroke *tc_stroke_new(TcStudy *study, int slice, int frame, const TcToolSettings *settings,
                        GError **error);

/* The press, and then each move. */
void tc_stroke_add_point(TcStroke *stroke, TcPoint point);

/* U8 [y][x]: the mask if the stroke ended now, as a new reference. */
TcArray *tc_stroke_preview(TcStroke *stroke);

/* Makes it one step of the history. To cancel a stroke, free it unfinished. */
gboolean tc_stroke_finish(TcStroke *stroke, GError **error);

void tc_stroke_free(TcStroke *stroke);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcStroke, tc_stroke_free)
