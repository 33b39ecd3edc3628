#include "window/tc-strips.h"

#include "draw/tc-text.h"
#include "view/tc-captions.h"
#include "view/tc-pane-picture.h"
#include "view/tc-scene-drawing.h"

#include <glib/gi18n.h>
#include <math.h>

#define CHOSEN_COLOUR 0x3584E4
#define WARNING_COLOUR 0xF8E45C
#define EDIT_COLOUR 0x2EC27E
#define NARROWEST_NUMBERED_CELL 19

/* A dot for a corrected mask, and a ring for a carried one. */
static void draw_edit_mark(cairo_t *cr, double x, double y, TcMaskKind kind) {
  if (kind != TC_MASK_CORRECTED && kind != TC_MASK_CARRIED)
    return;
  cairo_new_path(cr);
  cairo_arc(cr, x, y, 2.5, 0, 2 * G_PI);
  tc_set_colour(cr, tc_colour(EDIT_COLOUR), 1);
  if (kind == TC_MASK_CORRECTED)
    cairo_fill_preserve(cr);
  cairo_set_line_width(cr, 1.2);
  cairo_stroke(cr);
}

static void draw_frames(cairo_t *cr, const TcInk *ink, cairo_rectangle_t area, const TcScene *scene,
                        G_GNUC_UNUSED int variant) {
  const TcContents *contents = scene->contents;
  double pitch = area.width / contents->geometry.frames, top = 5, height = area.height - 12;
  for (int frame = 0; frame < contents->geometry.frames; frame++) {
    gboolean current = frame == scene->view->frame;
    gboolean phase = frame == contents->phases.ed || frame == contents->phases.es;
    double left = round(frame * pitch), width = round((frame + 1) * pitch) - left - (pitch >= 4);
    cairo_rectangle(cr, left, top, width, height);
    tc_set_colour(cr, current ? tc_colour(CHOSEN_COLOUR) : ink->text,
                  current ? 1
                  : phase ? 0.26
                          : 0.09);
    cairo_fill(cr);
    draw_edit_mark(cr, left + width / 2, area.height - 3.2,
                   tc_contents_get_kind(contents, scene->view->slice, frame));
  }
  for (int frame = 0; frame < contents->geometry.frames; frame++) {
    const char *phase = frame == contents->phases.ed   ? _("ED")
                        : frame == contents->phases.es ? _("ES")
                                                       : NULL;
    gboolean current = frame == scene->view->frame;
    if (!phase && (pitch < NARROWEST_NUMBERED_CELL || !(current || frame % 5 == 4)))
      continue;
    g_autofree char *number = g_strdup_printf("%d", frame + 1);
    TcTextStyle style = {ink->font_size - 1,
                         current ? tc_colour(0xFFFFFF)
                         : phase ? ink->text
                                 : ink->muted,
                         .bold = phase != NULL, .align_x = 0.5, .align_y = 0.5};
    tc_draw_text(cr, &style, CLAMP((frame + 0.5) * pitch - 0.5, 8, area.width - 8),
                 top + height / 2, phase ? phase : number);
  }
}

static void pick_frame(TcSession *session, G_GNUC_UNUSED const TcInk *ink, cairo_rectangle_t area,
                       double x, G_GNUC_UNUSED double y, G_GNUC_UNUSED int variant) {
  int frames = session->document->contents->geometry.frames;
  g_object_set(session->view, "playing", FALSE, "frame",
               (int)CLAMP(x / area.width * frames, 0, frames - 1), NULL);
}

const TcSketchKind tc_frame_strip = {draw_frames, pick_frame, FALSE};

static double get_slice_pitch(const TcContents *contents, cairo_rectangle_t area) {
  return MIN(area.height / contents->geometry.slices, area.width);
}

/* The base is at the top. */
static int get_slice_at(const TcContents *contents, int place) {
  return tc_contents_get_apex_step(contents) > 0 ? place : contents->geometry.slices - 1 - place;
}

static gboolean has_warning(const TcContents *contents, int slice) {
  for (guint i = 0; contents->analysis && i < contents->analysis->warnings->len; i++)
    if (g_array_index(contents->analysis->warnings, TcWarning, i).slice == slice)
      return TRUE;
  return FALSE;
}

static void draw_thumbnail(cairo_t *cr, const TcScene *scene, const TcPane *pane) {
  TcRect area = pane->viewport.area;
  g_autoptr(cairo_surface_t) picture = tc_pane_make_picture(scene, pane, 2, NULL);
  cairo_save(cr);
  cairo_rectangle(cr, area.x, area.y, area.width, area.height);
  cairo_clip(cr);
  tc_paint_picture(picture, area, cr);
  if (!scene->view->hide_overlays)
    tc_draw_masks(cr, scene, pane);
  g_autofree char *number = g_strdup_printf("%d", pane->slice + 1);
  tc_draw_caption(cr, area.x + 5, area.y + 3, 0, 0, number);
  draw_edit_mark(cr, area.x + area.width - 7, area.y + area.height - 7,
                 tc_contents_get_kind(scene->contents, pane->slice, pane->frame));
  if (has_warning(scene->contents, pane->slice))
    tc_draw_text(cr, &(TcTextStyle){11, tc_colour(WARNING_COLOUR), .align_x = 1},
                 area.x + area.width - 3, area.y + 1, "▲");
  cairo_restore(cr);
}

static void draw_slices(cairo_t *cr, G_GNUC_UNUSED const TcInk *ink, cairo_rectangle_t area,
                        const TcScene *scene, G_GNUC_UNUSED int variant) {
  const TcContents *contents = scene->contents;
  g_autoptr(TcViewState) plain = tc_view_state_new();
  plain->black = scene->view->black;
  plain->white = scene->view->white;
  plain->hide_overlays = scene->view->hide_overlays || !scene->view->contours;
  double pitch = get_slice_pitch(contents, area);
  for (int place = 0; place < contents->geometry.slices; place++) {
    TcRect cell = {4, round(place * pitch), area.width - 4,
                   MAX(round((place + 1) * pitch) - round(place * pitch) - 2, 1)};
    TcPane pane = {
        .viewport = tc_viewport_make(cell, contents->heart, tc_pixel_aspect(&contents->geometry)),
        .slice = get_slice_at(contents, place),
        .frame = scene->view->playing ? MAX(contents->phases.ed, 0) : scene->view->frame,
        .iteration = TC_ITERATION_LAST,
    };
    draw_thumbnail(cr, &(TcScene){contents, plain}, &pane);
    if (pane.slice == scene->view->slice)
      tc_draw_choice(cr, cell);
  }
}

static void pick_slice(TcSession *session, G_GNUC_UNUSED const TcInk *ink, cairo_rectangle_t area,
                       G_GNUC_UNUSED double x, double y, G_GNUC_UNUSED int variant) {
  const TcContents *contents = session->document->contents;
  int place = (int)CLAMP(y / get_slice_pitch(contents, area), 0, contents->geometry.slices - 1);
  g_object_set(session->view, "slice", get_slice_at(contents, place), NULL);
}

const TcSketchKind tc_slice_strip = {draw_slices, pick_slice, TRUE};
