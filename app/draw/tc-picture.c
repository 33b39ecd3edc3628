#include "draw/tc-picture.h"

#include "measure/tc-contour.h"

#include <math.h>

cairo_surface_t *tc_grey_surface(const float *image, int nx, TcBox box, double black,
                                 double white) {
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, box.width, box.height);
  guint32 *pixels = (guint32 *)cairo_image_surface_get_data(surface);
  int stride = cairo_image_surface_get_stride(surface) / sizeof *pixels;
  for (int y = 0; pixels && y < box.height; y++)
    for (int x = 0; x < box.width; x++) {
      double share = (image[(gsize)(box.y + y) * nx + box.x + x] - black) / (white - black);
      pixels[y * stride + x] = 0x010101 * (guint32)lround(255 * fmin(fmax(share, 0), 1));
    }
  cairo_surface_mark_dirty(surface);
  return surface;
}

/* Parabolas from the middle of each edge to the next keep the loop smooth at any zoom. */
static void add_loop(cairo_t *cr, const GArray *loop) {
  const TcPoint *points = &g_array_index(loop, TcPoint, 0);
  TcPoint before = points[loop->len - 1];
  cairo_move_to(cr, (before.x + points[0].x) / 2, (before.y + points[0].y) / 2);
  for (guint i = 0; i < loop->len; i++) {
    TcPoint here = points[i], after = points[(i + 1) % loop->len];
    cairo_curve_to(cr, (before.x + 5 * here.x) / 6, (before.y + 5 * here.y) / 6,
                   (after.x + 5 * here.x) / 6, (after.y + 5 * here.y) / 6, (here.x + after.x) / 2,
                   (here.y + after.y) / 2);
    before = here;
  }
  cairo_close_path(cr);
}

void tc_outline_path(cairo_t *cr, const cairo_matrix_t *to_user, const guint8 *labels, int nx,
                     int ny, TcLabel label) {
  g_autoptr(GPtrArray) loops = tc_contours_trace(labels, nx, ny, label);
  cairo_save(cr);
  cairo_transform(cr, to_user);
  for (guint i = 0; i < loops->len; i++)
    add_loop(cr, loops->pdata[i]);
  cairo_restore(cr);
}

void tc_draw_outlines(cairo_t *cr, const cairo_matrix_t *to_user, const guint8 *labels, int nx,
                      int ny, double line_width) {
  cairo_save(cr);
  cairo_set_line_width(cr, line_width);
  cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
  for (TcLabel label = TC_LABEL_RV; label < TC_N_LABELS; label++) {
    tc_outline_path(cr, to_user, labels, nx, ny, label);
    tc_set_colour(cr, tc_label_colour(label), 1);
    cairo_stroke(cr);
  }
  cairo_restore(cr);
}

void tc_draw_fills(cairo_t *cr, const cairo_matrix_t *to_user, const guint8 *labels, int nx, int ny,
                   double alpha) {
  cairo_save(cr);
  cairo_set_fill_rule(cr, CAIRO_FILL_RULE_EVEN_ODD);
  for (TcLabel label = TC_LABEL_RV; label < TC_N_LABELS; label++) {
    tc_outline_path(cr, to_user, labels, nx, ny, label);
    if (label == TC_LABEL_MYOCARDIUM)
      tc_outline_path(cr, to_user, labels, nx, ny, TC_LABEL_LV);
    tc_set_colour(cr, tc_label_colour(label), alpha);
    cairo_fill(cr);
  }
  cairo_restore(cr);
}
