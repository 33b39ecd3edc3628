/* The numbers behind a pane's picture, in the pixels of its viewport. */
#pragma once

#include "model/tc-panes.h"
#include "model/tc-plane.h"

/* The iteration whose images the pane shows, which flicking changes. */
int tc_pane_get_iteration(const TcScene *scene, const TcPane *pane);

/* What lies within `window`, a part of the pane. Magnitudes are on the input's scale, phase is in
 * degrees, k-space is in dB below its peak, and sampling is 0 or 1. */
TcPlane tc_pane_read(const TcScene *scene, const TcPane *pane, TcRect window);

/* Why tc_pane_read() gives nothing, as a translated sentence. */
const char *tc_pane_explain(const TcScene *scene, const TcPane *pane);
