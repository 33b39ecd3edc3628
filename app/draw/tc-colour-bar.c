#include "draw/tc-colour-bar.h"

#include "draw/tc-text.h"

#define STEPS 16

void tc_draw_colour_bar(cairo_t *cr, const TcInk *ink, cairo_rectangle_t area,
                        const TcColourScale *scale, const char *title) {
  double right = area.x + area.width, height = area.height - 1.4 * ink->font_size;
  cairo_pattern_t *ramp = cairo_pattern_create_linear(area.x, 0, right, 0);
  for (int step = 0; step <= STEPS; step++) {
    double share = (double)step / STEPS;
    TcColour colour = tc_colour_of_value(scale, scale->low + share * (scale->high - scale->low));
    cairo_pattern_add_color_stop_rgb(ramp, share, colour.red, colour.green, colour.blue);
  }
  cairo_save(cr);
  cairo_rectangle(cr, area.x, area.y, area.width, height);
  cairo_set_source(cr, ramp);
  cairo_pattern_destroy(ramp);
  cairo_fill_preserve(cr);
  tc_set_colour(cr, ink->muted, 0.6);
  cairo_set_line_width(cr, ink->font_size / 18);
  cairo_stroke(cr);

  double bottom = area.y + area.height;
  TcTextStyle style = {.size = ink->font_size, .colour = ink->text, .align_y = 1};
  tc_draw_number(cr, &style, area.x, bottom, scale->low);
  style.align_x = 0.5;
  tc_draw_text(cr, &style, area.x + area.width / 2, bottom, title);
  style.align_x = 1;
  tc_draw_number(cr, &style, right, bottom, scale->high);
  cairo_restore(cr);
}
