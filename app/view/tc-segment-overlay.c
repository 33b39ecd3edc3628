#include "view/tc-segment-overlay.h"

#include "draw/tc-text.h"
#include "model/tc-insertion-points.h"
#include "view/tc-captions.h"

#include <glib/gi18n.h>

#define SMALLEST_SCALE 2.5 /* pane pixels to an image pixel, under which numbers would crowd */
#define ARC_STEPS 16

static void line_to(cairo_t *cr, const TcInsertionPoints *points, const TcViewport *viewport,
                    double angle_deg, double depth) {
  TcPoint point = tc_wall_get_pane_point(
      &points->wall, viewport, tc_anatomy_direction_deg(&points->anatomy, angle_deg), depth, 0);
  cairo_line_to(cr, point.x, point.y);
}

static void draw_segment(cairo_t *cr, const TcInsertionPoints *points, const TcViewport *viewport,
                         int segment, gboolean picked) {
  TcSector sector = tc_segment_sector(segment);
  for (int i = 0; picked && i <= 2 * ARC_STEPS + 1; i++) {
    int step = i <= ARC_STEPS ? i : 2 * ARC_STEPS + 1 - i;
    line_to(cr, points, viewport, sector.start_deg + sector.width_deg * step / ARC_STEPS,
            i > ARC_STEPS);
  }
  tc_set_colour(cr, tc_colour(TC_ACCENT_COLOUR), 0.45);
  cairo_fill(cr);

  line_to(cr, points, viewport, sector.start_deg, 0);
  line_to(cr, points, viewport, sector.start_deg, 1);
  cairo_set_source_rgb(cr, 1, 1, 1);
  cairo_set_line_width(cr, 1.3);
  cairo_stroke(cr);
  if (viewport->scale_x < SMALLEST_SCALE)
    return;
  double middle =
      tc_anatomy_direction_deg(&points->anatomy, sector.start_deg + sector.width_deg / 2);
  TcPoint place = tc_wall_get_pane_point(&points->wall, viewport, middle, 0.5, 0);
  g_autofree char *number = g_strdup_printf("%d", segment + 1);
  tc_draw_caption(cr, place.x, place.y, 0.5, 0.5, number);
}

static void draw_handle(cairo_t *cr, TcPoint place, const char *letter) {
  cairo_arc(cr, place.x, place.y, 8.5, 0, 2 * G_PI);
  cairo_set_source_rgb(cr, 1, 1, 1);
  cairo_fill_preserve(cr);
  cairo_set_source_rgba(cr, 0, 0, 0, 0.7);
  cairo_set_line_width(cr, 1);
  cairo_stroke(cr);
  tc_draw_text(cr, &(TcTextStyle){11, tc_colour(0), .bold = TRUE, .align_x = 0.5, .align_y = 0.5},
               place.x, place.y, letter);
}

void tc_draw_segments(cairo_t *cr, const TcScene *scene, const TcPane *pane) {
  TcInsertionPoints points;
  if (!tc_pane_get_insertion_points(scene, pane, &points))
    return;
  for (int segment = 0; points.anatomy.turn != 0 && segment < TC_N_SEGMENTS; segment++)
    if ((int)tc_segment_sector(segment).level == points.anatomy.levels[pane->slice])
      draw_segment(cr, &points, &pane->viewport, segment, segment == scene->view->segment);
  draw_handle(cr, points.handles[0], C_("anterior insertion point", "A"));
  draw_handle(cr, points.handles[1], C_("inferior insertion point", "I"));
}
