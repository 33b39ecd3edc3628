#include "draw/tc-bullseye.h"

#include "draw/tc-colour-bar.h"
#include "draw/tc-text.h"
#include "measure/tc-quantity.h"

#include <glib/gi18n.h>
#include <math.h>

/* Shares of the radius. The hole in the middle is the apex, which has no cavity to measure from. */
#define HOLE 0.13
#define RING ((1 - HOLE) / TC_N_LEVELS)

/* Cairo's angles run clockwise from the right. The anterior insertion point is at 11 o'clock, and
 * the septum follows it anticlockwise. */
#define ANTERIOR_DEG 240.0

typedef struct {
  double x, y, radius;
} Disc;

static Disc disc_in(const TcInk *ink, cairo_rectangle_t area) {
  double em = ink->font_size, height = area.height - 6.4 * em;
  double radius = MAX(MIN(area.width - 2.2 * em, height) / 2, 1);
  return (Disc){area.x + area.width / 2, area.y + 2.9 * em + height / 2, radius};
}

int tc_bullseye_segment_at(const TcInk *ink, cairo_rectangle_t area, double x, double y) {
  Disc disc = disc_in(ink, area);
  double share = hypot(x - disc.x, y - disc.y) / disc.radius;
  if (share <= HOLE || share >= 1)
    return -1;
  return tc_segment_at((TcLevel)((1 - share) / RING),
                       ANTERIOR_DEG - atan2(y - disc.y, x - disc.x) * 180 / G_PI);
}

/* Makes the segment the path, and gives its middle. */
static TcPoint trace_segment(cairo_t *cr, Disc disc, int segment) {
  TcSector sector = tc_segment_sector(segment);
  double outer = disc.radius * (1 - RING * sector.level), inner = outer - disc.radius * RING;
  double end = (ANTERIOR_DEG - sector.start_deg) * G_PI / 180;
  double start = end - sector.width_deg * G_PI / 180;
  cairo_new_path(cr);
  cairo_arc(cr, disc.x, disc.y, outer, start, end);
  cairo_arc_negative(cr, disc.x, disc.y, inner, end, start);
  cairo_close_path(cr);
  return (TcPoint){disc.x + (inner + outer) / 2 * cos((start + end) / 2),
                   disc.y + (inner + outer) / 2 * sin((start + end) / 2)};
}

static void draw_segment(cairo_t *cr, const TcInk *ink, Disc disc, const TcBullseye *bullseye,
                         int segment) {
  double value = bullseye->values[segment];
  gboolean known = isfinite(value);
  TcColour fill = known ? tc_colour_of_value(&bullseye->scale, value) : ink->rule;
  TcPoint middle = trace_segment(cr, disc, segment);
  tc_set_colour(cr, fill, known ? 1 : 0.35);
  cairo_fill_preserve(cr);
  tc_set_colour(cr, ink->rule, 1);
  cairo_set_line_width(cr, ink->font_size / 10);
  cairo_stroke(cr);

  TcTextStyle style = {MIN(ink->font_size, 0.43 * RING * disc.radius),
                       known ? tc_colour_against(fill) : ink->muted,
                       FALSE,
                       0.5,
                       0.5,
                       0,
                       0};
  g_autofree char *text = tc_number_format(value, bullseye->decimals);
  tc_draw_text(cr, &style, middle.x, middle.y, text);
}

static void draw_bearings(cairo_t *cr, const TcInk *ink, Disc disc) {
  TcTextStyle style = {0.8 * ink->font_size, ink->muted, .align_x = 0.5, .align_y = 1};
  const char *names[] = {_("septal"), _("anterior"), _("lateral")};
  for (int side = 0; side < 3; side++) {
    cairo_save(cr);
    cairo_translate(cr, disc.x, disc.y);
    cairo_rotate(cr, (side - 1) * G_PI / 2);
    tc_draw_text(cr, &style, 0, -disc.radius - 0.1 * ink->font_size, names[side]);
    cairo_restore(cr);
  }
  style.align_y = 0;
  tc_draw_text(cr, &style, disc.x, disc.y + disc.radius + 0.1 * ink->font_size, _("inferior"));
}

void tc_draw_bullseye(cairo_t *cr, const TcInk *ink, cairo_rectangle_t area,
                      const TcBullseye *bullseye) {
  double em = ink->font_size;
  Disc disc = disc_in(ink, area);
  cairo_save(cr);
  TcTextStyle style = {em, ink->text, TRUE, .align_x = 0.5, .width = area.width, .lines = 1};
  tc_draw_text(cr, &style, disc.x, area.y, bullseye->title);
  for (int segment = 0; segment < TC_N_SEGMENTS; segment++)
    draw_segment(cr, ink, disc, bullseye, segment);
  if (bullseye->selected >= 0) {
    trace_segment(cr, disc, bullseye->selected);
    tc_set_colour(cr, ink->series[0], 1);
    cairo_set_line_width(cr, em / 4);
    cairo_stroke(cr);
  }
  draw_bearings(cr, ink, disc);
  cairo_rectangle_t bar = {disc.x - 0.8 * disc.radius, area.y + area.height - 2 * em,
                           1.6 * disc.radius, 2 * em};
  tc_draw_colour_bar(cr, ink, bar, &bullseye->scale, bullseye->unit);
  cairo_restore(cr);
}
