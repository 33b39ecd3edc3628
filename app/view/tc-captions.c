#include "view/tc-captions.h"

#include "draw/tc-colour-bar.h"
#include "draw/tc-text.h"
#include "model/tc-flow.h"
#include "model/tc-pane-values.h"
#include "view/tc-scales.h"

#include <glib/gi18n.h>
#include <math.h>

#define LINE (1.35 * TC_CAPTION_SIZE)
#define ROOMY 300.0 /* a pane this wide has room for more than its title */
#define LEGEND_WIDTH 186.0
#define LEGEND_HEIGHT 36.0

void tc_draw_caption(cairo_t *cr, double x, double y, double align_x, double align_y,
                     const char *text) {
  TcTextStyle style = {TC_CAPTION_SIZE, tc_colour(0xF2F2F2), .align_x = align_x,
                       .align_y = align_y};
  cairo_rectangle_t box = tc_measure_text(cr, &style, text);
  tc_draw_plate(cr, (TcRect){x - align_x * box.width - 3, y - align_y * box.height, box.width + 6,
                             box.height});
  tc_draw_text(cr, &style, x, y, text);
}

void tc_draw_plate(cairo_t *cr, TcRect area) {
  const double radius = 3;
  cairo_new_path(cr);
  for (int corner = 0; corner < 4; corner++)
    cairo_arc(cr, corner % 3 == 0 ? area.x + area.width - radius : area.x + radius,
              corner < 2 ? area.y + area.height - radius : area.y + radius, radius, corner * G_PI_2,
              (corner + 1) * G_PI_2);
  cairo_set_source_rgba(cr, 0, 0, 0, 0.6);
  cairo_fill(cr);
}

static char *describe_frame(const TcContents *contents, int frame) {
  GString *text = g_string_new(NULL);
  if (frame == contents->phases.ed || frame == contents->phases.es)
    g_string_append_printf(text, "%s · ", frame == contents->phases.ed ? _("ED") : _("ES"));
  g_string_append_printf(text, _("Frame %d/%d"), frame + 1, contents->geometry.frames);
  return g_string_free(text, FALSE);
}

static const char *describe_image(TcImageKind image) {
  static const char *const names[] = {NULL,           N_("Phase"),
                                      N_("k-space"),  N_("Motion-augmented"),
                                      N_("Template"), N_("Motion-corrected")};
  return names[image] ? _(names[image]) : NULL;
}

static const char *describe_mask(const TcScene *scene, const TcPane *pane) {
  static const char *const names[TC_N_MASK_KINDS] = {NULL, N_("Carried by motion"), N_("Corrected"),
                                                     N_("Kept from an earlier model")};
  int shape = tc_pane_get_shape(scene, pane);
  if (tc_iteration_is_recomputed(pane->iteration) || shape == TC_TEMPLATE ||
      !tc_pane_shows_anatomy(scene, pane) || !scene->view->contours)
    return NULL;
  TcMaskKind kind = tc_contents_get_kind(scene->contents, pane->slice, shape);
  return names[kind] ? _(names[kind]) : NULL;
}

static void add_line(GPtrArray *lines, const char *text) {
  if (text)
    g_ptr_array_add(lines, g_strdup(text));
}

/* What tells the pane from its neighbours comes first. */
static void list_image_titles(const TcScene *scene, const TcPane *pane, GPtrArray *lines) {
  TcPaneLayout layout = scene->view->layout;
  int iteration = tc_pane_get_iteration(scene, pane);
  gboolean by_iteration = layout == TC_PANES_COMPARE || layout == TC_PANES_ITERATIONS;
  if (by_iteration)
    g_ptr_array_add(lines, tc_contents_name_iteration(scene->contents, iteration));
  if (pane->principal || layout == TC_PANES_STACK)
    g_ptr_array_add(lines, g_strdup_printf(_("Slice %d/%d"), pane->slice + 1,
                                           scene->contents->geometry.slices));
  if (pane->principal && !by_iteration && iteration != TC_ITERATION_LAST)
    g_ptr_array_add(lines, tc_contents_name_iteration(scene->contents, iteration));
  if (pane->principal)
    add_line(lines, describe_image(scene->view->image));
  add_line(lines, describe_mask(scene, pane));
}

/* The scanner's description is free text, so only a well-known name of a view is taken from it. */
static void list_long_axis_titles(const TcScene *scene, GPtrArray *lines) {
  guint count = scene->contents->long_axes->len;
  g_ptr_array_add(lines, g_strdup_printf(_("Long axis %u/%u"),
                                         scene->view->long_axis_index % count + 1, count));
  const char *description = tc_scene_get_long_axis(scene)->description;
  g_autoptr(GRegex) view =
      g_regex_new("(?<![a-z0-9])([234] ?ch|[lr]vot|[hv]la)(?![a-z])", G_REGEX_CASELESS, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  if (description && g_regex_match(view, description, 0, &match))
    g_ptr_array_add(lines, g_match_info_fetch(match, 0));
}

static GPtrArray *list_titles(const TcScene *scene, const TcPane *pane) {
  GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
  switch (pane->kind) {
  case TC_PANE_IMAGE:
    list_image_titles(scene, pane, lines);
    break;
  case TC_PANE_DIFFERENCE:
    add_line(lines, _("Absolute difference"));
    break;
  case TC_PANE_LONG_AXIS:
    list_long_axis_titles(scene, lines);
    break;
  case TC_PANE_PROFILE:
    add_line(lines, _("Line ↓ against time →"));
    if (scene->view->layout == TC_PANES_COMPARE)
      g_ptr_array_add(
          lines, tc_contents_name_iteration(scene->contents, tc_pane_get_iteration(scene, pane)));
    break;
  case TC_PANE_SAMPLING:
    add_line(lines, _("Acquired lines ↓ against time →"));
    break;
  }
  return lines;
}

static void draw_scale_bar(cairo_t *cr, const TcViewport *viewport, double pixel_mm) {
  TcRect area = viewport->area;
  double per_mm = viewport->scale_x / pixel_mm, most = MIN(area.width / 3, 130) / per_mm;
  if (!isfinite(most))
    return;
  double power = pow(10, floor(log10(most)));
  double mm = power * (most >= 5 * power ? 5 : most >= 2 * power ? 2 : 1);
  double x = area.x + TC_CAPTION_INSET + 0.5, y = area.y + area.height - TC_CAPTION_INSET - 0.5;
  for (int shadow = 1; shadow >= 0; shadow--) {
    cairo_move_to(cr, x + shadow, y - 5 + shadow);
    cairo_rel_line_to(cr, 0, 5);
    cairo_rel_line_to(cr, round(mm * per_mm), 0);
    cairo_rel_line_to(cr, 0, -5);
    tc_set_colour(cr, tc_colour(shadow ? 0 : 0xF2F2F2), 1);
    cairo_set_line_width(cr, 1);
    cairo_stroke(cr);
  }
  g_autofree char *text = g_strdup_printf(_("%g mm"), mm);
  tc_draw_caption(cr, x + mm * per_mm / 2, y - 4, 0.5, 1, text);
}

/* The one or two directions of the body that an LPS vector mostly points in. */
static char *name_direction(const double axis[3], int sign) {
  /* Translators: one letter each for right, left, anterior, posterior, foot and head. */
  const char *letters[3][2] = {{C_("direction", "R"), C_("direction", "L")},
                               {C_("direction", "A"), C_("direction", "P")},
                               {C_("direction", "F"), C_("direction", "H")}};
  int first = 0;
  for (int i = 1; i < 3; i++)
    first = fabs(axis[i]) > fabs(axis[first]) ? i : first;
  int second = (first + 1) % 3, third = (first + 2) % 3;
  second = fabs(axis[third]) > fabs(axis[second]) ? third : second;
  return g_strconcat(letters[first][sign * axis[first] > 0],
                     fabs(axis[second]) > 0.25 ? letters[second][sign * axis[second] > 0] : "",
                     NULL);
}

static void draw_directions(cairo_t *cr, TcRect area, const TcGeometry *geometry) {
  for (int side = 0; geometry->oriented && side < 4; side++) {
    int axis = side / 2, end = side % 2;
    double across = axis == 0 ? end : 0.5, down = axis == 1 ? end : 0.5;
    g_autofree char *letters = name_direction(geometry->axes[axis], 2 * end - 1);
    tc_draw_caption(cr, area.x + TC_CAPTION_INSET + across * (area.width - 2 * TC_CAPTION_INSET),
                    area.y + TC_CAPTION_INSET + down * (area.height - 2 * TC_CAPTION_INSET), across,
                    down, letters);
  }
}

static GPtrArray *list_details(const TcScene *scene, const TcPane *pane) {
  const TcContents *contents = scene->contents;
  GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
  if (pane->kind == TC_PANE_IMAGE && (pane->principal || scene->view->layout == TC_PANES_PHASES))
    g_ptr_array_add(lines, describe_frame(contents, pane->frame));
  if (lines->len > 0 && isfinite(contents->geometry.frame_ms) && pane->viewport.area.width >= ROOMY)
    g_ptr_array_add(lines,
                    g_strdup_printf(_("%.0f ms"), pane->frame * contents->geometry.frame_ms));
  if (pane->credited && contents->synthetic)
    add_line(lines, _("Synthetic"));
  if (pane->credited && tc_contents_is_undersampled(contents))
    g_ptr_array_add(
        lines, g_strdup_printf(contents->simulated ? _("Simulated %.0f×") : _("Accelerated %.0f×"),
                               contents->acceleration));
  return lines;
}

void tc_draw_pane_captions(cairo_t *cr, const TcScene *scene, const TcPane *pane) {
  TcRect area = pane->viewport.area;
  double inset = area.width >= ROOMY ? TC_CAPTION_INSET : TC_CAPTION_INSET / 2;
  g_autoptr(GPtrArray) titles = list_titles(scene, pane);
  g_autoptr(GPtrArray) details = list_details(scene, pane);
  for (guint i = 0; i < titles->len; i++)
    tc_draw_caption(cr, area.x + inset, area.y + inset + i * LINE, 0, 0, titles->pdata[i]);
  /* In a small pane the two corners would meet, so the details go to the foot. */
  for (guint i = 0; i < details->len; i++)
    tc_draw_caption(cr, area.x + area.width - inset,
                    area.width >= ROOMY ? area.y + inset + i * LINE
                                        : area.y + area.height - inset - (details->len - i) * LINE,
                    1, 0, details->pdata[i]);

  const TcGeometry *geometry =
      pane->kind == TC_PANE_LONG_AXIS ? &tc_scene_get_long_axis(scene)->geometry
      : pane->principal && tc_pane_shows_anatomy(scene, pane) ? &scene->contents->geometry
                                                              : NULL;
  if (geometry)
    draw_scale_bar(cr, &pane->viewport, geometry->spacing_mm[0]);
  if (geometry && area.width >= ROOMY)
    draw_directions(cr, area, geometry);
}

/* Each takes its place from the foot of `room`. */
static TcRect take_plate(cairo_t *cr, TcRect *room, double height) {
  double width = MIN(LEGEND_WIDTH, room->width - 8);
  room->height -= height + 4;
  TcRect plate = {room->x + room->width - width - 4, room->y + room->height, width, height};
  tc_draw_plate(cr, plate);
  return plate;
}

static void draw_legend(cairo_t *cr, TcRect *room, TcLegend legend) {
  if (!legend.title)
    return;
  TcRect plate = take_plate(cr, room, LEGEND_HEIGHT);
  TcInk ink = tc_ink(TRUE, 10.5);
  tc_draw_colour_bar(
      cr, &ink, (cairo_rectangle_t){plate.x + 8, plate.y + 8, plate.width - 16, plate.height - 12},
      &legend.scale, legend.title);
}

static void draw_note(cairo_t *cr, TcRect *room, const char *text, guint32 colour) {
  TcRect plate = take_plate(cr, room, 20);
  TcTextStyle style = {10.5, tc_colour(colour), .align_x = 0.5, .align_y = 0.5};
  tc_draw_text(cr, &style, plate.x + plate.width / 2, plate.y + plate.height / 2, text);
}

static char *describe_origin(const TcScene *scene) {
  const TcViewState *view = scene->view;
  if (view->origin == TC_ORIGIN_TEMPLATE)
    return g_strdup(view->inverse ? _("Motion to the template") : _("Motion from the template"));
  if (view->origin == TC_ORIGIN_ED && scene->contents->phases.ed >= 0)
    return g_strdup(view->inverse ? _("Motion to ED") : _("Motion from ED"));
  return g_strdup_printf(view->inverse ? _("Motion to frame %d") : _("Motion from frame %d"),
                         tc_view_state_get_origin(view, scene->contents->phases.ed) + 1);
}

static void draw_motion_legends(cairo_t *cr, const TcScene *scene, TcRect *room) {
  const TcViewState *view = scene->view;
  gboolean lines = view->grid || view->arrows;
  if (lines || view->map == TC_MAP_DISPLACEMENT)
    draw_legend(cr, room, tc_legend_of_map(scene, TC_MAP_DISPLACEMENT));
  if (view->map > TC_MAP_DISPLACEMENT)
    draw_legend(cr, room, tc_legend_of_map(scene, view->map));
  if (view->map == TC_MAP_JACOBIAN)
    draw_note(cr, room, _("■ Folded, at 0 or below"), TC_FOLD_COLOUR);
  g_autofree char *origin = describe_origin(scene);
  if (lines || view->map == TC_MAP_DISPLACEMENT || view->map == TC_MAP_JACOBIAN)
    draw_note(cr, room, origin, 0xF2F2F2);
}

void tc_draw_legends(cairo_t *cr, const TcScene *scene, GArray *panes) {
  const TcPane *principal = &g_array_index(panes, TcPane, 0);
  TcRect room = principal->viewport.area;
  for (guint i = 1; i < panes->len; i++) {
    const TcPane *pane = &g_array_index(panes, TcPane, i);
    TcRect area = pane->viewport.area;
    if (pane->kind == TC_PANE_DIFFERENCE) {
      draw_legend(cr, &area, tc_legend_of_pane(scene, pane));
    } else if (pane->kind == TC_PANE_IMAGE) {
      room.width = MAX(room.width, area.x + area.width);
      room.height = MAX(room.height, area.y + area.height);
    }
  }
  if (scene->view->layout == TC_PANES_COMPARE)
    room = g_array_index(panes, TcPane, 1).viewport.area;
  draw_legend(cr, &room, tc_legend_of_pane(scene, principal));
  if (!scene->view->hide_overlays && tc_pane_shows_anatomy(scene, principal))
    draw_motion_legends(cr, scene, &room);
}
