#include "view/tc-pane-picture.h"

#include "draw/tc-picture.h"
#include "model/tc-flow.h"
#include "model/tc-pane-values.h"
#include "view/tc-raster.h"
#include "view/tc-scales.h"

#include <math.h>

#define MAP_PITCH 6.0 /* the motion is smooth: a value every so many pane pixels is enough */

static guint32 pack(TcColour colour, double alpha) {
  return (guint32)lround(255 * alpha) << 24 | (guint32)(255 * alpha * colour.red + 0.5) << 16 |
         (guint32)(255 * alpha * colour.green + 0.5) << 8 |
         (guint32)(255 * alpha * colour.blue + 0.5);
}

static TcShading make_shading(TcColourScale scale, double alpha) {
  TcShading shading = {.low = scale.low, .high = scale.high, .smooth = TRUE};
  TcColourScale by_index = {scale.map, 0, 255};
  for (int i = 0; i < 256; i++)
    shading.colours[i] = pack(tc_colour_of_value(&by_index, i), alpha);
  return shading;
}

static TcShading shade_image(const TcScene *scene, const TcPane *pane) {
  TcColourScale scale = tc_legend_of_pane(scene, pane).scale;
  TcShading shading = make_shading(scale, 1);
  if (pane->kind == TC_PANE_DIFFERENCE)
    shading.high *= scene->contents->white / 100;
  gboolean kspace = scene->view->image == TC_IMAGE_KSPACE && pane->kind != TC_PANE_DIFFERENCE;
  shading.smooth = !scene->view->pixels && !kspace && scale.map != TC_COLOURS_CYCLIC;
  return shading;
}

/* Tissue that does next to nothing is left nearly clear, so that the anatomy shows through. */
static TcShading shade_map(const TcScene *scene) {
  TcMapKind map = scene->view->map;
  TcColourScale scale = tc_legend_of_map(scene, map).scale;
  if (tc_map_is_strain(map))
    return make_shading(scale, 1);
  TcShading shading = {.low = scale.low, .high = scale.high, .smooth = TRUE};
  TcColourScale by_index = {scale.map, 0, 255};
  for (int i = 0; i < 256; i++) {
    double activity = map == TC_MAP_JACOBIAN ? fabs(i - 127.5) / 50 : i / 70.0;
    shading.colours[i] = pack(tc_colour_of_value(&by_index, i), 0.72 * MIN(activity, 1));
  }
  if (map == TC_MAP_JACOBIAN) {
    /* The first colour then takes exactly what is not above zero. */
    shading.low = -shading.high / 255;
    shading.colours[0] = pack(tc_colour(TC_FOLD_COLOUR), 1);
  }
  return shading;
}

/* Gives each empty pixel beside a value the mean of its neighbours. */
static void widen(TcPlane *plane) {
  g_autoptr(TcArray) before = plane->values;
  plane->values = tc_array_copy(before);
  int nx = before->dims[1], ny = before->dims[0];
  g_autofree guint8 *counts = g_malloc0(before->count);
  for (int i = 0; i < nx * ny; i++) {
    if (isnan(before->f32[i]))
      continue;
    for (int y = MAX(i / nx - 2, 0); y <= MIN(i / nx + 2, ny - 1); y++)
      for (int x = MAX(i % nx - 2, 0); x <= MIN(i % nx + 2, nx - 1); x++) {
        int j = y * nx + x;
        float *mean = &plane->values->f32[j];
        if (isnan(before->f32[j]))
          *mean = ++counts[j] == 1 ? before->f32[i] : *mean + (before->f32[i] - *mean) / counts[j];
      }
  }
}

/* The colours are spread past the muscle and then cut to its outline, for a smooth edge. */
static void paint_muscle(cairo_surface_t *picture, const TcScene *scene, const TcPane *pane,
                         TcPlane *map, const TcShading *shading) {
  int width = cairo_image_surface_get_width(picture),
      height = cairo_image_surface_get_height(picture);
  g_autoptr(cairo_surface_t) colours =
      cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width, height);
  widen(map);
  tc_raster_paint(colours, &pane->viewport, map, shading);

  g_autoptr(cairo_t) cr = cairo_create(picture);
  TcRect area = pane->viewport.area;
  cairo_set_source_surface(cr, colours, 0, 0);
  cairo_scale(cr, width / area.width, height / area.height);
  cairo_translate(cr, -area.x, -area.y);
  cairo_matrix_t to_pane = tc_viewport_get_matrix(&pane->viewport);
  for (TcLabel label = TC_LABEL_MYOCARDIUM; label <= TC_LABEL_LV; label++)
    tc_outline_path(cr, &to_pane, tc_pane_get_labels(scene, pane), scene->contents->geometry.nx,
                    scene->contents->geometry.ny, label);
  cairo_set_fill_rule(cr, CAIRO_FILL_RULE_EVEN_ODD);
  cairo_fill(cr);
}

static void paint_map(cairo_surface_t *picture, const TcScene *scene, const TcPane *pane) {
  const TcViewport *viewport = &pane->viewport;
  const TcGeometry *geometry = &scene->contents->geometry;
  TcRect region = tc_viewport_get_visible(viewport, geometry->nx, geometry->ny);
  int step = CLAMP((int)lround(MAP_PITCH / viewport->scale_x), 1, 4);
  g_auto(TcPlane) map = tc_pane_read_map(scene, pane, region, step);
  if (!map.values)
    return;
  TcShading shading = shade_map(scene);
  if (tc_map_is_strain(scene->view->map))
    paint_muscle(picture, scene, pane, &map, &shading);
  else
    tc_raster_paint(picture, viewport, &map, &shading);
}

/* The result, dimmed, holds the place of an image that is on its way. */
static void paint_stand_in(cairo_surface_t *picture, const TcScene *scene, const TcPane *pane) {
  const TcArray *images = tc_contents_get_images(scene->contents, pane->slice, TC_ITERATION_LAST);
  TcRect region = tc_viewport_get_visible(&pane->viewport, scene->contents->geometry.nx,
                                          scene->contents->geometry.ny);
  if (!images || !tc_pane_shows_anatomy(scene, pane) || region.width == 0 || region.height == 0)
    return;
  g_auto(TcPlane) plane = tc_plane_of_magnitude(images, pane->frame, region);
  TcShading shading =
      make_shading((TcColourScale){TC_COLOURS_GREY, 0, scene->contents->white}, 0.2);
  tc_raster_paint(picture, &pane->viewport, &plane, &shading);
}

cairo_surface_t *tc_pane_make_picture(const TcScene *scene, const TcPane *pane, double density,
                                      gboolean *missing) {
  TcRect area = pane->viewport.area;
  cairo_surface_t *picture =
      cairo_image_surface_create(CAIRO_FORMAT_RGB24, MAX(lround(area.width * density), 1),
                                 MAX(lround(area.height * density), 1));
  g_auto(TcPlane) plane = tc_pane_read(scene, pane, area);
  if (missing)
    *missing = !plane.values;
  if (!plane.values) {
    paint_stand_in(picture, scene, pane);
    return picture;
  }
  TcShading shading = shade_image(scene, pane);
  tc_raster_paint(picture, &pane->viewport, &plane, &shading);
  if (!scene->view->hide_overlays)
    paint_map(picture, scene, pane);
  return picture;
}
