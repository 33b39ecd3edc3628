#include "draw/tc-plot.h"

#include "draw/tc-text.h"

#include <glib/gi18n.h>
#include <math.h>

/* Up to this many values, each is marked with a dot. */
#define MOST_DOTS 12

typedef struct {
  cairo_t *cr;
  const TcInk *ink;
  const TcPlot *plot;
  cairo_rectangle_t frame; /* where the curves go */
  double low, high, tick;
} Canvas;

static cairo_rectangle_t frame_in(const TcInk *ink, cairo_rectangle_t area, const TcPlot *plot) {
  double em = ink->font_size, left = 3.2 * em, below = (plot->x_title ? 2.9 : 1.6) * em;
  double above = (plot->marks[0].name || plot->marks[1].name ? 3 : 2.1) * em;
  return (cairo_rectangle_t){area.x + left, area.y + above, MAX(area.width - left - em, 1),
                             MAX(area.height - above - below, 1)};
}

int tc_plot_index_at(const TcInk *ink, cairo_rectangle_t area, const TcPlot *plot, double x) {
  cairo_rectangle_t frame = frame_in(ink, area, plot);
  double share = CLAMP((x - frame.x) / frame.width, 0, 1);
  return plot->count > 0 ? lround(share * (plot->count - 1)) : -1;
}

static double x_of(const Canvas *canvas, double index) {
  int steps = canvas->plot->count - 1;
  return canvas->frame.x + canvas->frame.width * (steps > 0 ? index / steps : 0.5);
}

static double y_of(const Canvas *canvas, double value) {
  return canvas->frame.y +
         canvas->frame.height * (canvas->high - value) / (canvas->high - canvas->low);
}

/* The least of 1, 2, 5, 10, ... that is not below `step`. */
static double round_step(double step) {
  double decade = pow(10, floor(log10(step))), digit = step / decade;
  return decade * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

/* FALSE if there is no value to show. */
static gboolean choose_range(Canvas *canvas) {
  const TcPlot *plot = canvas->plot;
  double low = INFINITY, high = -INFINITY;
  for (int s = 0; s < TC_PLOT_MAX_SERIES; s++)
    for (int i = 0; plot->series[s].values && i < plot->count; i++)
      if (isfinite(plot->series[s].values[i])) {
        low = MIN(low, plot->series[s].values[i]);
        high = MAX(high, plot->series[s].values[i]);
      }
  if (low > high)
    return FALSE;
  if (plot->from_zero) {
    low = MIN(low, 0);
    high = MAX(high, 0);
  }
  if (high - low <= 1e-6 * fabs(high))
    high += MAX(0.1 * fabs(high), 1e-3);
  double ticks = CLAMP(canvas->frame.height / (1.7 * canvas->ink->font_size), 2, 8);
  canvas->tick = round_step((high - low) / ticks);
  canvas->low = floor(low / canvas->tick) * canvas->tick;
  canvas->high = ceil(high / canvas->tick) * canvas->tick;
  return TRUE;
}

static void draw_line(const Canvas *canvas, TcColour colour, double x0, double y0, double x1,
                      double y1) {
  tc_set_colour(canvas->cr, colour, 1);
  cairo_set_line_width(canvas->cr, canvas->ink->font_size / 13);
  cairo_move_to(canvas->cr, x0, y0);
  cairo_line_to(canvas->cr, x1, y1);
  cairo_stroke(canvas->cr);
}

static void draw_axes(const Canvas *canvas) {
  const TcInk *ink = canvas->ink;
  const TcPlot *plot = canvas->plot;
  cairo_rectangle_t frame = canvas->frame;
  double em = ink->font_size, bottom = frame.y + frame.height;
  TcTextStyle style = {.size = 0.92 * em, .colour = ink->muted, .align_x = 1, .align_y = 0.5};
  for (long i = lround(canvas->low / canvas->tick); i <= lround(canvas->high / canvas->tick); i++) {
    double y = y_of(canvas, i * canvas->tick);
    draw_line(canvas, i == 0 ? ink->muted : ink->rule, frame.x, y, frame.x + frame.width, y);
    tc_draw_number(canvas->cr, &style, frame.x - 0.4 * em, y, i * canvas->tick);
  }

  style.align_x = 0.5;
  style.align_y = 0;
  double step = plot->step_x > 0 ? plot->step_x : 1, span = step * (plot->count - 1);
  double tick = round_step(MAX(step, span * 3.4 * em / frame.width));
  for (long i = (long)ceil(plot->first_x / tick); i * tick <= plot->first_x + span; i++) {
    double x = x_of(canvas, (i * tick - plot->first_x) / step);
    draw_line(canvas, ink->muted, x, bottom, x, bottom + 0.25 * em);
    tc_draw_number(canvas->cr, &style, x, bottom + 0.35 * em, i * tick);
  }
  if (plot->x_title)
    tc_draw_text(canvas->cr, &style, frame.x + frame.width / 2, bottom + 1.6 * em, plot->x_title);
}

static void draw_upright(const Canvas *canvas, TcColour colour, int index) {
  double x = x_of(canvas, index);
  draw_line(canvas, colour, x, canvas->frame.y, x, canvas->frame.y + canvas->frame.height);
}

static void draw_marks(const Canvas *canvas) {
  const TcInk *ink = canvas->ink;
  TcTextStyle style = {0.85 * ink->font_size, ink->muted, .align_y = 1};
  cairo_set_dash(canvas->cr, (double[]){ink->font_size / 4}, 1, 0);
  for (int i = 0; i < TC_PLOT_MAX_MARKS; i++) {
    TcPlotMark mark = canvas->plot->marks[i];
    if (!mark.name || mark.index < 0)
      continue;
    draw_upright(canvas, ink->muted, mark.index);
    style.align_x = mark.index == 0 ? 0 : 0.5; /* clear of the axis */
    tc_draw_text(canvas->cr, &style, x_of(canvas, mark.index), canvas->frame.y, mark.name);
  }
  cairo_set_dash(canvas->cr, NULL, 0, 0);
  if (canvas->plot->has_cursor)
    draw_upright(canvas, ink->text, canvas->plot->cursor);
}

static void draw_series(const Canvas *canvas, const double *values, TcColour colour) {
  cairo_t *cr = canvas->cr;
  const TcPlot *plot = canvas->plot;
  double em = canvas->ink->font_size;
  tc_set_colour(cr, colour, 1);
  cairo_set_line_width(cr, em / 6);
  for (int i = 0; i < plot->count; i++)
    if (isfinite(values[i]))
      cairo_line_to(cr, x_of(canvas, i), y_of(canvas, values[i]));
    else
      cairo_new_sub_path(cr);
  cairo_stroke(cr);
  for (int i = 0; i < plot->count; i++) {
    gboolean in_view = plot->has_cursor && i == plot->cursor;
    if (!isfinite(values[i]) || !(in_view || plot->count <= MOST_DOTS))
      continue;
    cairo_arc(cr, x_of(canvas, i), y_of(canvas, values[i]), em * (in_view ? 0.32 : 0.2), 0,
              2 * G_PI);
    cairo_fill(cr);
  }
}

/* The legend takes the room that it needs from the right, and the title has the rest. */
static void draw_heading(const Canvas *canvas, cairo_rectangle_t area) {
  const TcInk *ink = canvas->ink;
  double em = ink->font_size, right = area.x + area.width, middle = area.y + 0.7 * em;
  TcTextStyle style = {.size = em, .colour = ink->text, .align_x = 1, .align_y = 0.5};
  for (int s = TC_PLOT_MAX_SERIES - 1; s >= 0; s--) {
    TcSeries series = canvas->plot->series[s];
    if (!series.name || !series.values)
      continue;
    right = tc_draw_text(canvas->cr, &style, right, middle, series.name).x - 1.2 * em;
    tc_set_colour(canvas->cr, ink->series[s], 1);
    cairo_rectangle(canvas->cr, right, middle - em / 8, 0.9 * em, em / 4);
    cairo_fill(canvas->cr);
    right -= 0.7 * em;
  }
  style = (TcTextStyle){em, ink->text, TRUE, 0, 0.5, .width = MAX(right - area.x, em), .lines = 1};
  if (canvas->plot->title)
    tc_draw_text(canvas->cr, &style, area.x, middle, canvas->plot->title);
}

void tc_draw_plot(cairo_t *cr, const TcInk *ink, cairo_rectangle_t area, const TcPlot *plot) {
  Canvas canvas = {.cr = cr, .ink = ink, .plot = plot, .frame = frame_in(ink, area, plot)};
  cairo_save(cr);
  cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
  draw_heading(&canvas, area);
  if (choose_range(&canvas)) {
    draw_axes(&canvas);
    draw_marks(&canvas);
    for (int s = TC_PLOT_MAX_SERIES - 1; s >= 0; s--)
      if (plot->series[s].values)
        draw_series(&canvas, plot->series[s].values, ink->series[s]);
  } else {
    TcTextStyle style = {ink->font_size, ink->muted, .align_x = 0.5, .align_y = 0.5};
    tc_draw_text(cr, &style, area.x + area.width / 2, area.y + area.height / 2, _("Not available"));
  }
  cairo_restore(cr);
}
