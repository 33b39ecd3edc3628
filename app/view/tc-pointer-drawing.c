#include "view/tc-pointer-drawing.h"

#include "model/tc-flow.h"
#include "model/tc-pane-values.h"
#include "view/tc-scales.h"

#include <glib/gi18n.h>
#include <math.h>

static gboolean get_tool_pane(const TcPointer *pointer, TcPane *pane) {
  TcScene scene = tc_session_get_scene(pointer->session);
  *pane = pointer->pane;
  return tc_mode_edits(scene.view->tool) &&
         (pointer->drag == TC_DRAG_STROKE ||
          (pointer->drag == TC_DRAG_NONE && tc_pointer_get_pane(pointer, pane) &&
           pane->kind == TC_PANE_IMAGE && tc_pane_shows_anatomy(&scene, pane)));
}

static double get_radius(const TcPointer *pointer, const TcPane *pane) {
  TcScene scene = tc_session_get_scene(pointer->session);
  double pixel_mm = scene.contents->geometry.spacing_mm[0];
  return scene.view->brush_size / 2.0 / (isfinite(pixel_mm) ? pixel_mm : 1) *
         pane->viewport.scale_x;
}

TcRect tc_tool_get_bounds(const TcPointer *pointer) {
  TcPane pane;
  if (!get_tool_pane(pointer, &pane))
    return (TcRect){0};
  if (pointer->session->view->tool == TC_MODE_LASSO)
    return pointer->drag == TC_DRAG_STROKE ? pane.viewport.area : (TcRect){0};
  double reach = ceil(get_radius(pointer, &pane)) + 3;
  return (TcRect){floor(pointer->x) - reach, floor(pointer->y) - reach, 2 * reach, 2 * reach};
}

void tc_draw_tool(cairo_t *cr, const TcPointer *pointer) {
  const TcViewState *view = pointer->session->view;
  TcPane pane;
  if (!get_tool_pane(pointer, &pane))
    return;
  for (guint i = 0; view->tool == TC_MODE_LASSO && i < pointer->path->len; i++) {
    TcPoint point = tc_viewport_to_pane(&pane.viewport, g_array_index(pointer->path, TcPoint, i));
    cairo_line_to(cr, point.x, point.y);
  }
  if (view->tool != TC_MODE_LASSO)
    cairo_arc(cr, pointer->x, pointer->y, get_radius(pointer, &pane), 0, 2 * G_PI);
  cairo_close_path(cr);
  cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
  cairo_set_line_width(cr, 3);
  cairo_set_source_rgba(cr, 0, 0, 0, 0.55);
  cairo_stroke_preserve(cr);
  if (view->tool == TC_MODE_ERASER)
    cairo_set_dash(cr, (double[]){4}, 1, 0);
  cairo_set_line_width(cr, 1.3);
  tc_set_colour(cr, tc_label_colour(view->label), 1);
  cairo_stroke(cr);
}

static void describe_overlays(GString *text, const TcScene *scene, const TcPane *pane,
                              TcPoint pixel) {
  const guint8 *labels = tc_pane_get_labels(scene, pane);
  TcLabel label = labels ? labels[(int)pixel.y * scene->contents->geometry.nx + (int)pixel.x] : 0;
  if (label != TC_LABEL_NONE)
    g_string_append_printf(text, " · %s", tc_label_name(label));

  g_autoptr(TcViewState) view = tc_view_state_copy(scene->view);
  if (view->map == TC_MAP_NONE && (view->grid || view->arrows))
    view->map = TC_MAP_DISPLACEMENT;
  g_auto(TcPlane) map = tc_pane_read_map(&(TcScene){scene->contents, view}, pane,
                                         (TcRect){pixel.x, pixel.y, 1, 1}, 1);
  if (map.values && isfinite(map.values->f32[0]))
    g_string_append_printf(text, " · %s %.*f", tc_legend_of_map(scene, view->map).title,
                           view->map == TC_MAP_JACOBIAN ? 2 : 1, map.values->f32[0]);
}

char *tc_describe_pointer(const TcPointer *pointer) {
  TcScene scene = tc_session_get_scene(pointer->session);
  TcPane pane;
  if (pointer->drag == TC_DRAG_GREY) {
    double white = scene.contents->white;
    return g_strdup_printf(_("Window %.4g · Level %.4g"),
                           (scene.view->white - scene.view->black) * white,
                           (scene.view->white + scene.view->black) / 2 * white);
  }
  if (!tc_pointer_get_pane(pointer, &pane) ||
      (pane.kind != TC_PANE_IMAGE && pane.kind != TC_PANE_DIFFERENCE))
    return NULL;
  TcPoint point = tc_viewport_to_image(&pane.viewport, pointer->x, pointer->y);
  TcPoint pixel = {floorf(point.x + 0.5f), floorf(point.y + 0.5f)};
  TcRect image = {0, 0, scene.contents->geometry.nx, scene.contents->geometry.ny};
  g_auto(TcPlane) plane = tc_pane_read(&scene, &pane, (TcRect){pointer->x, pointer->y, 0, 0});
  if (!plane.values || !tc_rect_contains(image, pixel.x, pixel.y))
    return NULL;
  GString *text = g_string_new(NULL);
  g_string_append_printf(text, _("x %.0f, y %.0f · Value %.4g"), pixel.x + 1, pixel.y + 1,
                         tc_plane_read(&plane, pixel));
  if (pane.kind == TC_PANE_IMAGE && tc_pane_shows_anatomy(&scene, &pane))
    describe_overlays(text, &scene, &pane, pixel);
  return g_string_free(text, FALSE);
}
