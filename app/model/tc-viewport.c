#include "model/tc-viewport.h"

#include <math.h>

#define NARROWEST_FIELD 8.0 /* image pixels */
#define WIDEST_FIELD 4096.0

gboolean tc_rect_contains(TcRect rect, double x, double y) {
  return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

double tc_pixel_aspect(const TcGeometry *geometry) {
  double aspect = geometry->spacing_mm[1] / geometry->spacing_mm[0];
  return isfinite(aspect) ? aspect : 1;
}

TcCamera tc_camera_of_image(int nx, int ny) {
  return (TcCamera){{(nx - 1) / 2.0f, (ny - 1) / 2.0f}, nx, ny};
}

void tc_camera_zoom(TcCamera *camera, double factor, TcPoint anchor) {
  double field = MAX(camera->width, camera->height);
  double shrink = CLAMP(field / factor, NARROWEST_FIELD, WIDEST_FIELD) / field;
  camera->width *= shrink;
  camera->height *= shrink;
  camera->centre.x = anchor.x + (camera->centre.x - anchor.x) * shrink;
  camera->centre.y = anchor.y + (camera->centre.y - anchor.y) * shrink;
}

TcViewport tc_viewport_make(TcRect area, TcCamera camera, double pixel_aspect) {
  double scale = MIN(area.width / camera.width, area.height / (camera.height * pixel_aspect));
  return (TcViewport){
      .area = area,
      .scale_x = scale,
      .scale_y = scale * pixel_aspect,
      .origin_x = area.x + area.width / 2 - camera.centre.x * scale,
      .origin_y = area.y + area.height / 2 - camera.centre.y * scale * pixel_aspect,
  };
}

TcPoint tc_viewport_to_pane(const TcViewport *viewport, TcPoint pixel) {
  return (TcPoint){viewport->origin_x + pixel.x * viewport->scale_x,
                   viewport->origin_y + pixel.y * viewport->scale_y};
}

TcPoint tc_viewport_to_image(const TcViewport *viewport, double x, double y) {
  return (TcPoint){(x - viewport->origin_x) / viewport->scale_x,
                   (y - viewport->origin_y) / viewport->scale_y};
}

TcRect tc_viewport_get_visible(const TcViewport *viewport, int nx, int ny) {
  TcRect area = viewport->area;
  TcPoint first = tc_viewport_to_image(viewport, area.x, area.y);
  TcPoint last = tc_viewport_to_image(viewport, area.x + area.width, area.y + area.height);
  double left = MAX(floorf(first.x) - 1, 0), right = MIN(ceilf(last.x) + 2, nx);
  double top = MAX(floorf(first.y) - 1, 0), bottom = MIN(ceilf(last.y) + 2, ny);
  return (TcRect){left, top, MAX(right - left, 0), MAX(bottom - top, 0)};
}
