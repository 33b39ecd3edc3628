#include "view/tc-scene-drawing.h"

#include "draw/tc-picture.h"
#include "draw/tc-text.h"
#include "model/tc-long-axis.h"
#include "model/tc-pane-values.h"
#include "view/tc-captions.h"
#include "view/tc-motion-overlay.h"
#include "view/tc-pane-picture.h"
#include "view/tc-raster.h"
#include "view/tc-segment-overlay.h"

#include <math.h>

void tc_draw_masks(cairo_t *cr, const TcScene *scene, const TcPane *pane) {
  const TcContents *contents = scene->contents;
  const TcViewport *viewport = &pane->viewport;
  int shape = tc_pane_get_shape(scene, pane), nx = contents->geometry.nx,
      ny = contents->geometry.ny;
  const guint8 *labels = tc_pane_get_labels(scene, pane);
  if (!labels || !scene->view->contours)
    return;
  cairo_matrix_t to_pane = tc_viewport_get_matrix(viewport);
  double width = CLAMP(viewport->scale_x / 2, 0.7, 1.5);
  TcMaskKind kind = tc_iteration_is_recomputed(pane->iteration)
                        ? TC_MASK_PREDICTED
                        : tc_contents_get_kind(contents, pane->slice, shape);
  cairo_save(cr);
  if (scene->view->fill)
    tc_draw_fills(cr, &to_pane, labels, nx, ny, 0.3);
  if (kind == TC_MASK_CARRIED)
    cairo_set_dash(cr, (double[]){9, 3}, 2, 0);
  tc_draw_outlines(cr, &to_pane, labels, nx, ny, width);
  if (scene->view->prediction && kind != TC_MASK_PREDICTED) {
    cairo_set_dash(cr, (double[]){2, 3}, 2, 0);
    tc_draw_outlines(cr, &to_pane, tc_array_at(contents->slices[pane->slice].result->labels, shape),
                     nx, ny, width);
  }
  cairo_restore(cr);
}

static void draw_line(cairo_t *cr, const TcViewport *viewport, const TcPoint ends[2],
                      gboolean current) {
  for (int i = 0; i < 2; i++) {
    TcPoint point = tc_viewport_to_pane(viewport, ends[i]);
    cairo_line_to(cr, point.x, point.y);
  }
  tc_set_colour(cr, tc_colour(current ? TC_ACCENT_COLOUR : 0xFFFFFF), current ? 1 : 0.4);
  cairo_set_line_width(cr, current ? 2 : 1);
  cairo_stroke(cr);
}

static void draw_slice_lines(cairo_t *cr, const TcScene *scene, const TcPane *pane) {
  const TcGeometry *stack = &scene->contents->geometry;
  for (int slice = 0; slice < stack->slices; slice++) {
    TcPoint ends[2];
    if (tc_long_axis_get_line(&tc_scene_get_long_axis(scene)->geometry, stack,
                              scene->contents->heart, slice, ends))
      draw_line(cr, &pane->viewport, ends, slice == pane->slice);
  }
}

/* The dot marks the end that is at the top of the profile. */
static void draw_profile_line(cairo_t *cr, const TcScene *scene, const TcViewport *viewport) {
  TcPoint ends[2];
  tc_scene_get_line(scene, ends);
  draw_line(cr, viewport, ends, TRUE);
  TcPoint start = tc_viewport_to_pane(viewport, ends[0]);
  cairo_arc(cr, start.x, start.y, 4, 0, 2 * G_PI);
  cairo_fill(cr);
}

static void draw_frame_cursor(cairo_t *cr, const TcPane *pane) {
  TcRect area = pane->viewport.area;
  double x = tc_viewport_to_pane(&pane->viewport, (TcPoint){pane->frame, 0}).x;
  cairo_rectangle(cr, round(x), area.y, 1, area.height);
  tc_set_colour(cr, tc_colour(TC_ACCENT_COLOUR), 0.8);
  cairo_fill(cr);
}

static void draw_overlays(cairo_t *cr, const TcScene *scene, const TcPane *pane) {
  if (pane->kind == TC_PANE_LONG_AXIS) {
    draw_slice_lines(cr, scene, pane);
  } else if (pane->kind == TC_PANE_PROFILE || pane->kind == TC_PANE_SAMPLING) {
    draw_frame_cursor(cr, pane);
  } else if (pane->kind == TC_PANE_IMAGE && tc_pane_shows_anatomy(scene, pane)) {
    tc_draw_motion(cr, scene, pane);
    tc_draw_masks(cr, scene, pane);
    tc_draw_segments(cr, scene, pane);
    if (scene->view->profile && pane->slice == scene->view->slice)
      draw_profile_line(cr, scene, &pane->viewport);
  }
}

/* Among several panes, the one that keys and commands act on. */
static gboolean is_chosen(const TcScene *scene, const TcPane *pane) {
  const TcViewState *view = scene->view;
  return pane->kind == TC_PANE_IMAGE && view->layout != TC_PANES_SLICE &&
         view->layout != TC_PANES_COMPARE && pane->slice == view->slice &&
         pane->frame == view->frame && !(view->layout == TC_PANES_PHASES && view->playing) &&
         pane->iteration == tc_contents_clamp_iteration(scene->contents, view->iteration);
}

void tc_draw_choice(cairo_t *cr, TcRect area) {
  cairo_rectangle(cr, area.x + 1, area.y + 1, area.width - 2, area.height - 2);
  tc_set_colour(cr, tc_colour(TC_ACCENT_COLOUR), 1);
  cairo_set_line_width(cr, 2);
  cairo_stroke(cr);
}

void tc_paint_picture(cairo_surface_t *picture, TcRect area, gpointer data) {
  cairo_t *cr = data;
  cairo_save(cr);
  cairo_translate(cr, area.x, area.y);
  cairo_scale(cr, area.width / cairo_image_surface_get_width(picture),
              area.height / cairo_image_surface_get_height(picture));
  cairo_set_source_surface(cr, picture, 0, 0);
  cairo_paint(cr);
  cairo_restore(cr);
}

static void draw_pane(cairo_t *cr, const TcScene *scene, const TcPane *pane,
                      const TcTarget *target) {
  TcRect area = pane->viewport.area;
  gboolean missing;
  g_autoptr(cairo_surface_t) picture = tc_pane_make_picture(scene, pane, target->density, &missing);
  cairo_save(cr);
  cairo_rectangle(cr, area.x, area.y, area.width, area.height);
  cairo_clip(cr);
  if (target->show_picture)
    target->show_picture(picture, area, target->data);
  else
    tc_paint_picture(picture, area, cr);
  if (missing) {
    TcTextStyle style = {TC_CAPTION_SIZE, tc_colour(0xC0C0C0), .align_x = 0.5, .align_y = 0.5,
                         .width = MAX(area.width - 2 * TC_CAPTION_INSET, 1)};
    tc_draw_text(cr, &style, area.x + area.width / 2, area.y + area.height / 2,
                 tc_pane_explain(scene, pane));
  } else if (!scene->view->hide_overlays) {
    draw_overlays(cr, scene, pane);
  }
  tc_draw_pane_captions(cr, scene, pane);
  if (target->show_picture && is_chosen(scene, pane))
    tc_draw_choice(cr, area);
  cairo_restore(cr);
}

void tc_scene_draw(cairo_t *cr, const TcScene *scene, const TcTarget *target) {
  if (!target->show_picture) {
    tc_set_colour(cr, tc_colour(TC_GUTTER_COLOUR), 1);
    cairo_paint(cr);
  }
  g_autoptr(GArray) panes = tc_panes_arrange(scene, target->width, target->height);
  for (guint i = 0; i < panes->len; i++)
    draw_pane(cr, scene, &g_array_index(panes, TcPane, i), target);
  tc_draw_legends(cr, scene, panes);
}
