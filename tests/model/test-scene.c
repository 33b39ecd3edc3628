/* Known images and motions are drawn, and looked for in the picture. Pixels are 1 by 2 mm. */
#include "model/tc-flow.h"
#include "model/tc-pane-values.h"
#include "view/tc-scales.h"
#include "view/tc-scene-drawing.h"

#include <math.h>

#define NX 96
#define NY 64
#define ZOOM 8 /* picture pixels to a millimetre */

typedef struct {
  TcContents *contents;
  TcViewState *view;
  TcResult *result;
  cairo_surface_t *picture;
} Fixture;

static void set_up(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
  TcGeometry geometry = tc_geometry_of_size(NX, NY, 1, 2);
  geometry.spacing_mm[0] = 1;
  geometry.spacing_mm[1] = 2;
  TcResult *result = fixture->result = tc_result_new();
  result->images = tc_array_new(TC_F32, 2, NY, NX);
  result->labels = tc_array_new(TC_U8, 2, NY, NX);
  result->motion = (TcMotion){.to_frame = tc_array_new(TC_F32, 2, NY, NX, 2),
                              .to_template = tc_array_new(TC_F32, 2, NY, NX, 2),
                              .step = 1};
  fixture->contents = tc_contents_new(&geometry);
  fixture->contents->slices[0] =
      (TcSliceContents){.result = result, .labels = tc_array_ref(result->labels)};
  fixture->contents->phases = (TcPhases){0, 1};
  fixture->contents->white = 1;
  fixture->view = tc_view_state_new();
  g_object_set(fixture->view, "frame", 1, "grid-spacing", 16, NULL);
}

static void tear_down(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
  tc_contents_free(fixture->contents);
  g_object_unref(fixture->view);
  cairo_surface_destroy(fixture->picture);
}

/* In frame 1, what was at p in frame 0 is at centre + shift + scale (p - centre). */
static void move(Fixture *fixture, TcPoint centre, TcPoint shift, TcPoint scale) {
  float *forward = tc_array_at(fixture->result->motion.to_frame, 1);
  float *inverse = tc_array_at(fixture->result->motion.to_template, 1);
  for (int y = 0; y < NY; y++)
    for (int x = 0; x < NX; x++) {
      *forward++ = shift.x + (scale.x - 1) * (x - centre.x);
      *forward++ = shift.y + (scale.y - 1) * (y - centre.y);
      *inverse++ = centre.x + (x - centre.x - shift.x) / scale.x - x;
      *inverse++ = centre.y + (y - centre.y - shift.y) / scale.y - y;
    }
}

static void draw(Fixture *fixture) {
  cairo_surface_destroy(fixture->picture);
  fixture->picture = cairo_image_surface_create(CAIRO_FORMAT_RGB24, NX * ZOOM, 2 * NY * ZOOM);
  g_autoptr(cairo_t) cr = cairo_create(fixture->picture);
  tc_scene_draw(cr, &(TcScene){fixture->contents, fixture->view},
                &(TcTarget){NX * ZOOM, 2 * NY * ZOOM, 1, NULL, NULL});
  cairo_surface_flush(fixture->picture);
}

/* At a point of the image, found without the viewport. */
static guint32 look(const Fixture *fixture, double x, double y) {
  const guint32 *pixels = (const guint32 *)cairo_image_surface_get_data(fixture->picture);
  return pixels[(int)((y + 0.5) * 2 * ZOOM) * NX * ZOOM + (int)((x + 0.5) * ZOOM)] & 0xffffff;
}

static gboolean is_lit(const Fixture *fixture, double x, double y) {
  return look(fixture, x, y) != 0;
}

static float read_map(const Fixture *fixture, int x, int y) {
  TcScene scene = {fixture->contents, fixture->view};
  g_autoptr(GArray) panes = tc_panes_arrange(&scene, 100, 100);
  g_auto(TcPlane) map = tc_pane_read_map(&scene, (TcPane *)panes->data, (TcRect){x, y, 1, 1}, 1);
  return map.values->f32[0];
}

static void test_pixel_and_mask(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
  fixture->result->images->f32[(NY + 20) * NX + 30] = 1;
  g_object_set(fixture->view, "pixels", TRUE, NULL);
  draw(fixture);
  for (int side = -1; side <= 1; side += 2) {
    g_assert_cmphex(look(fixture, 30 + side * 0.45, 20 + side * 0.45), ==, 0xffffff);
    g_assert_false(is_lit(fixture, 30 + side * 0.55, 20) || is_lit(fixture, 30, 20 + side * 0.55));
  }
  g_object_set(fixture->view, "pixels", FALSE, NULL);
  for (int y = 30; y < 42; y++)
    memset(fixture->result->labels->u8 + (NY + y) * NX + 40, TC_LABEL_RV, 20);
  draw(fixture);
  g_assert_cmphex(look(fixture, 29.45, 20), ==, look(fixture, 30.55, 20));
  g_assert_true(is_lit(fixture, 39.5, 36) && is_lit(fixture, 59.5, 36));
  g_assert_true(is_lit(fixture, 50, 29.5) && is_lit(fixture, 50, 41.5));
  g_assert_false(is_lit(fixture, 39, 36) || is_lit(fixture, 40, 36) || is_lit(fixture, 50, 36));
}

static void test_grid(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
  g_object_set(fixture->view, "grid", TRUE, NULL);
  move(fixture, (TcPoint){0, 0}, (TcPoint){3, -2}, (TcPoint){1, 1});
  draw(fixture);
  g_assert_true(is_lit(fixture, 35, 22) && is_lit(fixture, 40, 30));
  g_assert_false(is_lit(fixture, 32, 22) || is_lit(fixture, 29, 22) || is_lit(fixture, 40, 34));

  g_object_set(fixture->view, "inverse", TRUE, NULL);
  draw(fixture);
  g_assert_true(is_lit(fixture, 29, 22) && is_lit(fixture, 40, 34));
  g_assert_false(is_lit(fixture, 35, 22) || is_lit(fixture, 40, 30));

  g_object_set(fixture->view, "inverse", FALSE, NULL);
  move(fixture, (TcPoint){48, 32}, (TcPoint){0, 0}, (TcPoint){0.75f, 0.75f});
  draw(fixture);
  g_assert_true(is_lit(fixture, 36, 26) && is_lit(fixture, 60, 26) && is_lit(fixture, 42, 20));
  g_assert_false(is_lit(fixture, 32, 26) || is_lit(fixture, 64, 26) || is_lit(fixture, 42, 16));

  g_object_set(fixture->view, "origin", TC_ORIGIN_FRAME, "origin-frame", 1, NULL);
  draw(fixture);
  g_assert_true(is_lit(fixture, 32, 26) && !is_lit(fixture, 36, 26));
}

static void test_arrows(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
  g_object_set(fixture->view, "arrows", TRUE, NULL);
  move(fixture, (TcPoint){0, 0}, (TcPoint){6, -2}, (TcPoint){1, 1});
  draw(fixture);
  g_assert_true(is_lit(fixture, 35, 31) && is_lit(fixture, 37.7, 30.1));
  g_assert_false(is_lit(fixture, 29, 33) || is_lit(fixture, 35, 33) || is_lit(fixture, 38.6, 29.8));

  move(fixture, (TcPoint){48, 32}, (TcPoint){0, 0}, (TcPoint){0.75f, 0.75f});
  draw(fixture);
  g_assert_true(is_lit(fixture, 34, 32) && is_lit(fixture, 62, 32) && is_lit(fixture, 48, 18));
  g_assert_false(is_lit(fixture, 30, 32) || is_lit(fixture, 66, 32) || is_lit(fixture, 48, 14));
  /* The head is at the inner end. */
  g_assert_true(is_lit(fixture, 35.25, 32.1) && !is_lit(fixture, 32.75, 32.1));
}

static void test_displacement(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
  g_object_set(fixture->view, "map", TC_MAP_DISPLACEMENT, NULL);
  move(fixture, (TcPoint){0, 0}, (TcPoint){3, -2}, (TcPoint){1, 1});
  g_assert_cmpfloat_with_epsilon(read_map(fixture, 40, 30), 5, 1e-4);
  /* The tissue now at 36 came from 32. */
  move(fixture, (TcPoint){48, 32}, (TcPoint){0, 0}, (TcPoint){0.75f, 0.75f});
  g_assert_cmpfloat_with_epsilon(read_map(fixture, 36, 32), 4, 1e-4);
}

static gboolean is_blue(guint32 colour) {
  return (colour & 255) > (colour >> 16) + 20;
}

static void test_jacobian(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
  g_object_set(fixture->view, "map", TC_MAP_JACOBIAN, NULL);
  move(fixture, (TcPoint){48, 32}, (TcPoint){0, 0}, (TcPoint){0.75f, 0.8f});
  g_assert_cmpfloat_with_epsilon(read_map(fixture, 40, 30), 0.6, 1e-4);
  g_object_set(fixture->view, "inverse", TRUE, NULL);
  g_assert_cmpfloat_with_epsilon(read_map(fixture, 40, 30), 1 / 0.6, 1e-4);
  g_object_set(fixture->view, "inverse", FALSE, NULL);

  /* Only columns 20 to 40 shrink, to half, and they end up on 26 to 36. */
  float *forward = tc_array_at(fixture->result->motion.to_frame, 1);
  float *inverse = tc_array_at(fixture->result->motion.to_template, 1);
  for (int i = 0; i < NX * NY; i++) {
    forward[2 * i] = 6 - 0.5f * CLAMP(i % NX - 20, 0, 20);
    inverse[2 * i] = -6 + CLAMP(i % NX - 26, 0, 10);
    forward[2 * i + 1] = inverse[2 * i + 1] = 0;
  }
  draw(fixture);
  g_assert_true(is_blue(look(fixture, 27, 30)) && is_blue(look(fixture, 35, 30)));
  g_assert_false(is_blue(look(fixture, 23, 30)) || is_blue(look(fixture, 39, 30)));
}

static void test_fold(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
  g_object_set(fixture->view, "map", TC_MAP_JACOBIAN, NULL);
  move(fixture, (TcPoint){48, 32}, (TcPoint){0, 0}, (TcPoint){-0.2f, 1});
  draw(fixture);
  g_assert_cmphex(look(fixture, 48, 32), ==, TC_FOLD_COLOUR);
  move(fixture, (TcPoint){48, 32}, (TcPoint){0, 0}, (TcPoint){0.2f, 0.2f});
  draw(fixture);
  g_assert_true(is_blue(look(fixture, 48, 32)));
}

static void test_corrected_and_tracked(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
  move(fixture, (TcPoint){0, 0}, (TcPoint){6, -2}, (TcPoint){1, 1});
  fixture->result->images->f32[(NY + 18) * NX + 36] = 1;
  g_object_set(fixture->view, "image", TC_IMAGE_CORRECTED, "pixels", TRUE, NULL);
  draw(fixture);
  g_assert_true(look(fixture, 30, 20) == 0xffffff && !is_lit(fixture, 36, 18));

  g_object_set(fixture->view, "image", TC_IMAGE_MAGNITUDE, NULL);
  fixture->view->tracked = (TcMark){TRUE, 0, 0, {50, 40}};
  draw(fixture);
  g_assert_true(is_lit(fixture, 53, 39) && is_lit(fixture, 56.5, 38));
  g_assert_false(is_lit(fixture, 47, 41));
}

static void test_profile(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
  fixture->result->images->f32[20 * NX + 10] = 3;
  fixture->result->images->f32[(NY + 20) * NX + 40] = 5;
  TcViewState *view = fixture->view;
  view->profile = view->line_set = TRUE;
  view->line[0] = (TcPoint){10, 20};
  view->line[1] = (TcPoint){40, 20};
  TcScene scene = {fixture->contents, view};
  g_autoptr(GArray) panes = tc_panes_arrange(&scene, 600, 400);
  const TcPane *pane = &g_array_index(panes, TcPane, 1);
  g_auto(TcPlane) plane = tc_pane_read(&scene, pane, pane->viewport.area);
  const float *values = plane.values->f32, *last = values + plane.values->count - 2;
  g_assert_true(values[0] == 3 && values[1] == 0 && last[0] == 0 && last[1] == 5);
}

/* Under the sanitizers, this finds any reading past an edge. */
static void test_any_view(Fixture *fixture, G_GNUC_UNUSED gconstpointer data) {
  move(fixture, (TcPoint){48, 32}, (TcPoint){70, -90}, (TcPoint){3, 0.1f});
  for (int y = 0; y < 2 * NY; y++)
    for (int x = 0; x < 20; x++)
      fixture->result->labels->u8[y * NX + x] = y % NY > 14            ? 0
                                                : x < 10 && y % NY < 8 ? TC_LABEL_LV
                                                                       : TC_LABEL_MYOCARDIUM;
  TcViewState *view = fixture->view;
  for (int i = 0; i < 150; i++) {
    g_object_set(view, "layout", i % 5, "image", g_test_rand_int_range(0, 6), "map",
                 g_test_rand_int_range(0, 5), "grid", g_test_rand_bit(), "arrows",
                 g_test_rand_bit(), "profile", g_test_rand_bit(), "origin",
                 g_test_rand_int_range(0, 3), "grid-spacing", g_test_rand_int_range(2, 33), NULL);
    double field = 8 * pow(2, g_test_rand_double_range(0, 9));
    tc_view_state_set_camera(
        view, (TcCamera){{g_test_rand_int_range(-50, 150), g_test_rand_int_range(-50, 110)},
                         field,
                         field});
    int width = g_test_rand_int_range(20, 200), height = g_test_rand_int_range(20, 200);
    g_autoptr(cairo_surface_t) surface =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
    g_autoptr(cairo_t) cr = cairo_create(surface);
    tc_scene_draw(cr, &(TcScene){fixture->contents, view},
                  &(TcTarget){width, height, 1, NULL, NULL});
    g_assert_cmpint(cairo_status(cr), ==, CAIRO_STATUS_SUCCESS);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
#define ADD(name, test) g_test_add("/scene/" name, Fixture, NULL, set_up, test, tear_down)
  ADD("pixel-and-mask", test_pixel_and_mask);
  ADD("grid", test_grid);
  ADD("arrows", test_arrows);
  ADD("displacement", test_displacement);
  ADD("jacobian", test_jacobian);
  ADD("fold", test_fold);
  ADD("corrected-and-tracked", test_corrected_and_tracked);
  ADD("profile", test_profile);
  ADD("any-view", test_any_view);
  return g_test_run();
}
