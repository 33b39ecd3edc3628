/* The view's geometry and state. */
#include "model/tc-long-axis.h"
#include "model/tc-panes.h"
#include "model/tc-player.h"

#include <math.h>

/* Pane coordinates are floats of up to some thousands. */
#define CLOSE 0.01

static TcViewport make_random_viewport(TcCamera *camera, double *aspect) {
  TcRect area = {g_test_rand_int_range(0, 300), g_test_rand_int_range(0, 300),
                 g_test_rand_int_range(50, 900), g_test_rand_int_range(50, 900)};
  *camera = (TcCamera){{g_test_rand_double_range(0, 200), g_test_rand_double_range(0, 200)},
                       g_test_rand_double_range(30, 300),
                       g_test_rand_double_range(30, 300)};
  *aspect = g_test_rand_double_range(0.5, 2);
  return tc_viewport_make(area, *camera, *aspect);
}

static void test_transform(void) {
  for (int i = 0; i < 200; i++) {
    TcCamera camera;
    double aspect;
    TcViewport viewport = make_random_viewport(&camera, &aspect);
    g_assert_cmpfloat_with_epsilon(viewport.scale_y / viewport.scale_x, aspect, 1e-9);
    double share = MAX(camera.width * viewport.scale_x / viewport.area.width,
                       camera.height * viewport.scale_y / viewport.area.height);
    g_assert_cmpfloat_with_epsilon(share, 1, 1e-9);

    TcPoint pixel = {g_test_rand_double_range(0, 200), g_test_rand_double_range(0, 200)};
    TcPoint pane = tc_viewport_to_pane(&viewport, pixel);
    TcPoint back = tc_viewport_to_image(&viewport, pane.x, pane.y);
    g_assert_cmpfloat(hypotf(back.x - pixel.x, back.y - pixel.y), <, CLOSE);

    tc_camera_zoom(&camera, g_test_rand_double_range(0.3, 3), pixel);
    viewport = tc_viewport_make(viewport.area, camera, aspect);
    TcPoint zoomed = tc_viewport_to_pane(&viewport, pixel);
    g_assert_cmpfloat(hypotf(zoomed.x - pane.x, zoomed.y - pane.y), <, CLOSE);
  }
}

static void test_stepping(void) {
  g_autoptr(TcViewState) view = tc_view_state_new();
  g_object_set(view, "playing", TRUE, NULL);
  tc_view_state_step_frame(view, -1, 20);
  g_assert_cmpint(view->frame, ==, 19);
  g_assert_false(view->playing);
  tc_view_state_step_frame(view, 1, 20);
  g_assert_cmpint(view->frame, ==, 0);
  tc_view_state_step_slice(view, -1, 9);
  g_assert_cmpint(view->slice, ==, 0);
  tc_view_state_step_slice(view, 20, 9);
  g_assert_cmpint(view->slice, ==, 8);
}

static void test_place(void) {
  TcGeometry geometry = tc_geometry_of_size(64, 64, 9, 20);
  g_autoptr(TcViewState) left = tc_view_state_new();
  g_object_set(left, "slice", 7, "frame", 11, NULL);
  tc_view_state_set_camera(left, (TcCamera){{10.5f, 20}, 30, 40});
  tc_view_state_adjust_grey(left, -0.2, 0.1);
  g_autofree char *place = tc_view_state_save_place(left);

  g_autoptr(TcViewState) view = tc_view_state_new();
  g_assert_true(tc_view_state_restore_place(view, place, &geometry));
  g_assert_true(view->slice == 7 && view->frame == 11 && view->framing == TC_FRAMING_FREE);
  g_assert_cmpmem(&view->camera, sizeof view->camera, &left->camera, sizeof left->camera);
  g_assert_true(view->black == left->black && view->white == left->white);

  g_assert_false(tc_view_state_restore_place(view, "something else", &geometry));
  g_assert_true(view->slice == 4 && view->frame == 0 && view->framing == TC_FRAMING_HEART);
  g_assert_true(
      tc_view_state_restore_place(view, "(99, -5, 7, (nan, 0.0, 0.0, 1.0), 2.0, 1.0)", &geometry));
  g_assert_true(view->slice == 8 && view->frame == 0 && view->framing == TC_FRAMING_HEART);
  g_assert_true(view->black == 0 && view->white == 1);
}

/* However late the main loop comes, the frame is the clock's. */
static void test_playback(void) {
  g_autoptr(TcViewState) view = tc_view_state_new();
  g_autoptr(TcPlayer) player = tc_player_new(view);
  tc_player_set_beat(player, 100000, 2);
  gint64 before = g_get_monotonic_time();
  g_object_set(view, "playing", TRUE, NULL);
  g_usleep(20000);
  g_main_context_iteration(NULL, TRUE);
  g_assert_cmpint(view->frame, >=, 10);
  g_assert_cmpint(view->frame, <=, (g_get_monotonic_time() - before) / 2000);
  g_object_set(view, "playing", FALSE, NULL);
  g_usleep(5000);
  g_assert_false(g_main_context_pending(NULL));
  g_assert_cmpfloat(tc_player_frame_ms(25, NAN, 50), ==, 80);
}

static void test_panes_tile_the_canvas(void) {
  TcGeometry geometry = tc_geometry_of_size(64, 80, 11, 20);
  g_autoptr(TcContents) contents = tc_contents_new(&geometry);
  contents->acceleration = 8;
  contents->iterations = 6;
  contents->has_reference = TRUE;
  contents->phases = (TcPhases){0, 7};
  const guint counts[] = {1, 11, 2, 3, 9};
  g_autoptr(TcViewState) view = tc_view_state_new();
  for (int i = 0; i < 200; i++) {
    view->layout = i % G_N_ELEMENTS(counts);
    view->profile = i % 2 && view->layout != TC_PANES_COMPARE;
    int width = g_test_rand_int_range(200, 2000), height = g_test_rand_int_range(200, 2000);
    g_autoptr(GArray) panes = tc_panes_arrange(&(TcScene){contents, view}, width, height);
    g_assert_cmpuint(panes->len, ==, counts[view->layout] + view->profile);
    for (guint j = 0; j < panes->len; j++) {
      const TcPane *pane = &g_array_index(panes, TcPane, j);
      TcRect area = pane->viewport.area;
      g_assert_true(area.x + area.width <= width && area.y + area.height <= height);
      g_assert_true(tc_panes_find(panes, area.x, area.y) == pane);
      g_assert_true(tc_panes_find(panes, area.x + area.width - 1, area.y + area.height - 1) ==
                    pane);
    }
  }
}

static void test_slice_lines(void) {
  TcGeometry stack = {
      100, 100, 8, 20, {1.5, 2, 10}, {-70, -90, 5}, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, TRUE, 40};
  /* Upright through the stack's middle, and turned by 30° in its own plane. */
  double c = cos(G_PI / 6), s = sin(G_PI / 6);
  TcGeometry plane = {
      120,  90, 1, 30, {1.2, 1.7, NAN}, {-40, 10, -60}, {{c, 0, s}, {-s, 0, c}, {0, -1, 0}},
      TRUE, 27};
  for (int slice = 0; slice < stack.slices; slice++) {
    TcPoint ends[2];
    g_assert_true(tc_long_axis_get_line(&plane, &stack, (TcCamera){{50, 50}, 60, 60}, slice, ends));
    for (int i = 0; i < 2; i++) {
      double z = -60 + ends[i].x * 1.2 * s + ends[i].y * 1.7 * c;
      g_assert_cmpfloat_with_epsilon(z, 5 + 10 * slice, CLOSE);
      g_assert_cmpfloat_with_epsilon(tc_long_axis_get_slice(&plane, &stack, ends[i]), slice, CLOSE);
    }
  }
  g_assert_cmpint(tc_long_axis_get_frame(&plane, &stack, 10), ==, 15);
  TcPoint ends[2];
  plane.oriented = FALSE;
  g_assert_false(tc_long_axis_get_line(&plane, &stack, (TcCamera){{50, 50}, 60, 60}, 0, ends));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/view/transform", test_transform);
  g_test_add_func("/view/stepping", test_stepping);
  g_test_add_func("/view/place", test_place);
  g_test_add_func("/view/playback", test_playback);
  g_test_add_func("/view/panes-tile-the-canvas", test_panes_tile_the_canvas);
  g_test_add_func("/view/slice-lines", test_slice_lines);
  return g_test_run();
}
