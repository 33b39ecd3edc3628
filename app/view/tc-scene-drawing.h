/* Draws the panes, with the same code for screen and file. Any thread may draw a scene of its own.
 */
#pragma once

#include "draw/tc-colour.h"
#include "model/tc-panes.h"

#define TC_GUTTER_COLOUR 0x1C1C1E

/* Puts one pane's picture in its place; it may keep a reference. */
typedef void (*TcPictureFunc)(cairo_surface_t *picture, TcRect area, gpointer data);

/* The window takes the pictures as textures, under the rest. Where `show_picture` is NULL, they and
 * the ground are drawn with `cr` too. `density` is their pixels to a unit of `cr`. */
typedef struct {
  double width, height, density;
  TcPictureFunc show_picture;
  gpointer data;
} TcTarget;

void tc_scene_draw(cairo_t *cr, const TcScene *scene, const TcTarget *target);

/* Paints a picture over `area`. `data` is the cairo_t. */
void tc_paint_picture(cairo_surface_t *picture, TcRect area, gpointer data);

/* The frame round the one that is chosen. */
void tc_draw_choice(cairo_t *cr, TcRect area);

/* The masks of one pane, without clipping. */
void tc_draw_masks(cairo_t *cr, const TcScene *scene, const TcPane *pane);
