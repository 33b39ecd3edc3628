/* The words, scale bar and colour keys over the images. None of it names the patient. */
#pragma once

#include "draw/tc-colour.h"
#include "model/tc-panes.h"

#define TC_ACCENT_COLOUR 0x78AEED
#define TC_CAPTION_SIZE 12.0
#define TC_CAPTION_INSET 9.0

/* Light text on a plate, which reads on any image. For the alignment, see TcTextStyle. */
void tc_draw_caption(cairo_t *cr, double x, double y, double align_x, double align_y,
                     const char *text);

/* A dark plate to write on. */
void tc_draw_plate(cairo_t *cr, TcRect area);

void tc_draw_pane_captions(cairo_t *cr, const TcScene *scene, const TcPane *pane);

/* The keys to the colours in `panes`. */
void tc_draw_legends(cairo_t *cr, const TcScene *scene, GArray *panes);
