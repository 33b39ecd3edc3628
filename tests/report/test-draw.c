/* Draws into an image, and reads back what a person would see and click. */
#include "draw/tc-bullseye.h"
#include "draw/tc-picture.h"
#include "draw/tc-plot.h"

#include <math.h>

#define SIDE 300

static const cairo_rectangle_t area = {10, 5, 280, 290};

static cairo_t *new_canvas(void) {
  g_autoptr(cairo_surface_t) surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, SIDE, SIDE);
  return cairo_create(surface);
}

static gboolean has_colour(cairo_t *cr, int x, int y, TcColour colour) {
  cairo_surface_flush(cairo_get_target(cr));
  const guint32 *pixels = (guint32 *)cairo_image_surface_get_data(cairo_get_target(cr));
  TcColour seen = tc_colour(pixels[y * SIDE + x] & 0xFFFFFF);
  return fabs(seen.red - colour.red) + fabs(seen.green - colour.green) +
             fabs(seen.blue - colour.blue) <
         0.02;
}

static void test_bullseye(void) {
  TcInk ink = tc_ink(TRUE, 10);
  /* Where the AHA puts them, in degrees anticlockwise from the right. */
  const int places[TC_N_SEGMENTS] = {90,  150, 210, 270, 330, 30,  90,  150,
                                     210, 270, 330, 30,  90,  180, 270, 0};
  for (int segment = 0; segment < TC_N_SEGMENTS; segment++) {
    double values[TC_N_SEGMENTS] = {0};
    values[segment] = 1;
    TcBullseye bullseye = {"", "", values, {TC_COLOURS_SEQUENTIAL, 0, 1}, 0, -1};
    g_autoptr(cairo_t) cr = new_canvas();
    tc_draw_bullseye(cr, &ink, area, &bullseye);
    double radius = segment < 6 ? 108 : segment < 12 ? 75 : 42;
    int x = 150 + radius * cos(places[segment] * G_PI / 180);
    int y = 147 - radius * sin(places[segment] * G_PI / 180);
    g_assert_true(has_colour(cr, x, y, tc_colour_of_value(&bullseye.scale, 1)));
    g_assert_cmpint(tc_bullseye_segment_at(&ink, area, x, y), ==, segment);
  }
  g_assert_cmpint(tc_bullseye_segment_at(&ink, area, 150, 147), ==, -1);
  g_assert_cmpint(tc_bullseye_segment_at(&ink, area, 12, 12), ==, -1);
}

static void test_plot_click(void) {
  TcInk ink = tc_ink(TRUE, 12);
  double values[20];
  for (int peak = 0; peak < 20; peak += 6) {
    for (int i = 0; i < 20; i++)
      values[i] = i == peak ? 40 : NAN;
    TcPlot plot = {.count = 20, .series = {{.values = values}}, .has_cursor = TRUE, .cursor = peak};
    g_autoptr(cairo_t) cr = new_canvas();
    tc_draw_plot(cr, &ink, area, &plot);
    int coloured = 0;
    for (int i = 0; i < SIDE * SIDE; i++)
      if (has_colour(cr, i % SIDE, i / SIDE, ink.series[0])) {
        g_assert_cmpint(tc_plot_index_at(&ink, area, &plot, i % SIDE), ==, peak);
        coloured++;
      }
    g_assert_cmpint(coloured, >, 10);
  }
}

static void test_awkward_plots(void) {
  TcInk ink = tc_ink(FALSE, 12);
  const double cases[][2] = {{0, 0},       {NAN, NAN},    {INFINITY, 1},
                             {1e-9, 2e-9}, {-3e30, 1e30}, {7, 7}};
  g_autoptr(cairo_t) cr = new_canvas();
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    for (int count = 0; count <= 2; count++) {
      TcPlot plot = {.title = "<b> & \xff", .count = count, .series = {{"a", cases[i]}}};
      tc_draw_plot(cr, &ink, count == 1 ? (cairo_rectangle_t){0} : area, &plot);
      g_assert_cmpint(cairo_status(cr), ==, CAIRO_STATUS_SUCCESS);
    }
}

static void test_fills_cover_their_pixels(void) {
  guint8 labels[10][15] = {{0}};
  for (int y = 2; y < 9; y++)
    for (int x = 1; x < 12; x++)
      labels[y][x] = x < 5                               ? TC_LABEL_RV
                     : x > 6 && x < 10 && y > 3 && y < 7 ? TC_LABEL_LV
                                                         : TC_LABEL_MYOCARDIUM;
  labels[0][14] = TC_LABEL_LV;
  g_autoptr(cairo_t) cr = new_canvas();
  tc_draw_fills(cr, &(cairo_matrix_t){.xx = 20, .yy = 30, .x0 = 10, .y0 = 15}, labels[0], 15, 10,
                1);
  for (int y = 0; y < 10; y++)
    for (int x = 0; x < 15; x++)
      g_assert_true(has_colour(cr, 20 * x + 10, 30 * y + 15,
                               labels[y][x] ? tc_label_colour(labels[y][x]) : tc_colour(0)));
}

static void test_grey(void) {
  const float image[] = {9, 9, 9, 9, 9, -5, 15, 99};
  g_autoptr(cairo_surface_t) surface = tc_grey_surface(image, 4, (TcBox){1, 1, 3, 1}, 10, 20);
  const guint32 expected[] = {0x000000, 0x808080, 0xFFFFFF};
  g_assert_cmpmem(cairo_image_surface_get_data(surface), sizeof expected, expected,
                  sizeof expected);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/draw/bullseye", test_bullseye);
  g_test_add_func("/draw/plot-click", test_plot_click);
  g_test_add_func("/draw/awkward-plots", test_awkward_plots);
  g_test_add_func("/draw/fills-cover-their-pixels", test_fills_cover_their_pixels);
  g_test_add_func("/draw/grey", test_grey);
  return g_test_run();
}
