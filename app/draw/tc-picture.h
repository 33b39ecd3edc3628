/* An image and the outlines of its mask. `to_user` takes image pixels, whose centres are whole
 * numbers, to the units of the Cairo context; line widths are in the latter. */
#pragma once

#include "draw/tc-colour.h"
#include "measure/tc-scores.h"

/* An RGB24 surface of `box` of an image with rows of `nx`, one pixel for each. */
cairo_surface_t *tc_grey_surface(const float *image, int nx, TcBox box, double black, double white);

/* Adds the outline of `label` in a [y][x] mask to the path; the myocardium's is the epicardium. */
void tc_outline_path(cairo_t *cr, const cairo_matrix_t *to_user, const guint8 *labels, int nx,
                     int ny, TcLabel label);

/* Each structure in its colour. The outlines follow the context's dash pattern. */
void tc_draw_outlines(cairo_t *cr, const cairo_matrix_t *to_user, const guint8 *labels, int nx,
                      int ny, double line_width);
void tc_draw_fills(cairo_t *cr, const cairo_matrix_t *to_user, const guint8 *labels, int nx, int ny,
                   double alpha);
