/* The part of a pane that is made of pixels: its image, under the colour map if there is one. */
#pragma once

#include "draw/tc-colour.h"
#include "model/tc-panes.h"

/* An RGB24 surface over the pane's area, with `density` pixels to its unit. `missing`, unless it is
 * NULL, is set to whether the image is not there. */
cairo_surface_t *tc_pane_make_picture(const TcScene *scene, const TcPane *pane, double density,
                                      gboolean *missing);
