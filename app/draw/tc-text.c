#include "draw/tc-text.h"

#include <math.h>
#include <pango/pangocairo.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cairo_font_options_t, cairo_font_options_destroy)

static PangoLayout *lay_out(cairo_t *cr, const TcTextStyle *style, const char *text) {
  /* Unhinted positions keep text the same width on screen, in a PDF and at any scale. */
  g_autoptr(PangoLayout) layout = pango_cairo_create_layout(cr);
  PangoContext *context = pango_layout_get_context(layout);
  g_autoptr(cairo_font_options_t) options = cairo_font_options_create();
  cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
  pango_cairo_context_set_font_options(context, options);
  pango_context_set_round_glyph_positions(context, FALSE);

  g_autoptr(PangoFontDescription) font = pango_font_description_from_string("Sans");
  pango_font_description_set_absolute_size(font, style->size * PANGO_SCALE);
  pango_font_description_set_weight(font, style->bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
  pango_layout_set_font_description(layout, font);
  if (style->width > 0) {
    pango_layout_set_width(layout, pango_units_from_double(style->width));
    pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
  }
  if (style->lines > 0) {
    pango_layout_set_single_paragraph_mode(layout, TRUE);
    pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
    pango_layout_set_height(layout, -style->lines);
  }
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  pango_layout_set_text(layout, valid, -1);
  return g_steal_pointer(&layout);
}

static cairo_rectangle_t extents_of(PangoLayout *layout) {
  PangoRectangle box;
  pango_layout_get_extents(layout, NULL, &box);
  return (cairo_rectangle_t){pango_units_to_double(box.x), pango_units_to_double(box.y),
                             pango_units_to_double(box.width), pango_units_to_double(box.height)};
}

cairo_rectangle_t tc_measure_text(cairo_t *cr, const TcTextStyle *style, const char *text) {
  g_autoptr(PangoLayout) layout = lay_out(cr, style, text);
  return extents_of(layout);
}

cairo_rectangle_t tc_draw_text(cairo_t *cr, const TcTextStyle *style, double x, double y,
                               const char *text) {
  g_autoptr(PangoLayout) layout = lay_out(cr, style, text);
  cairo_rectangle_t box = extents_of(layout);
  double left = x - style->align_x * box.width, top = y - style->align_y * box.height;
  tc_set_colour(cr, style->colour, 1);
  cairo_move_to(cr, left - box.x, top - box.y);
  pango_cairo_show_layout(cr, layout);
  cairo_new_path(cr);
  return (cairo_rectangle_t){left, top, box.width, box.height};
}

cairo_rectangle_t tc_draw_number(cairo_t *cr, const TcTextStyle *style, double x, double y,
                                 double value) {
  g_autofree char *text = g_strdup_printf("%s%g", value < 0 ? "−" : "", fabs(value));
  return tc_draw_text(cr, style, x, y, text);
}
