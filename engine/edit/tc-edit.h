/* Commands that change masks, each as one step of the history (see study/tc-review.h). */
#pragma once

#include "study/tc-review.h"

/* Stands for every slice or every frame where the comment allows it. */
#define TC_EVERY (-1)

/* U8 [y][x]: one mask as it now is. */
TcArray *tc_edit_copy(TcStudy *study, int slice, int frame, GError **error);

/* Makes `labels`, [y][x], the corrected mask. If the mask is that already, nothing happens, so a
 * tool that touched nothing does not turn a prediction into a correction. */
gboolean tc_edit_replace(TcStudy *study, TcAction action, int slice, int frame,
                         const guint8 *labels, GError **error);

/* Rounds off the outlines of all structures, and keeps their size. */
gboolean tc_edit_smooth(TcStudy *study, int slice, int frame, GError **error);

/* Replaces the mask with `labels`, [y][x]: from tc_edit_copy(), say. */
gboolean tc_edit_paste(TcStudy *study, int slice, int frame, const guint8 *labels, GError **error);

/* Takes one structure out of the mask, or with TC_LABEL_NONE all three. */
gboolean tc_edit_clear(TcStudy *study, int slice, int frame, TcLabel label, GError **error);

/* Goes back to the prediction. `slice` and `frame` may be TC_EVERY. */
gboolean tc_edit_restore(TcStudy *study, int slice, int frame, GError **error);

/* Carries the corrections along the motion to the other frames, fading towards the next frame that
 * is ED, ES or corrected. Those frames stay as they are. `slice` may be TC_EVERY. */
gboolean tc_edit_spread(TcStudy *study, int slice, GError **error);

/* Takes one frame's masks from a NIfTI file, after checking its grid and its label ids. */
gboolean tc_edit_import(TcStudy *study, const char *path, int frame, GError **error);

/* The slice of which the network was least sure in `frame`, leaving out corrected and surely
 * empty ones; or -1. */
int tc_edit_find_least_confident(TcStudy *study, int frame);
