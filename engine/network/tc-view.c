#include "network/tc-view.h"

#include "base/tc-geometry.h"

#include <math.h>

TcView tc_view_new(int nx, int ny, TcPoint centre, double step_mm, const double spacing_mm[2]) {
  gboolean known = isfinite(spacing_mm[0]) && isfinite(spacing_mm[1]);
  float across = step_mm / (known ? spacing_mm[0] : TC_TYPICAL_PIXEL_MM);
  float down = step_mm / (known ? spacing_mm[1] : TC_TYPICAL_PIXEL_MM);
  return (TcView){nx, ny, centre, {across, 0}, {0, down}};
}

TcPoint tc_view_to_image(const TcView *view, TcPoint point) {
  float x = point.x - (view->nx - 1) / 2.F, y = point.y - (view->ny - 1) / 2.F;
  return (TcPoint){view->centre.x + x * view->across.x + y * view->down.x,
                   view->centre.y + x * view->across.y + y * view->down.y};
}

TcPoint tc_view_from_image(const TcView *view, TcPoint point) {
  float x = point.x - view->centre.x, y = point.y - view->centre.y;
  float area = view->across.x * view->down.y - view->across.y * view->down.x;
  return (TcPoint){(x * view->down.y - y * view->down.x) / area + (view->nx - 1) / 2.F,
                   (y * view->across.x - x * view->across.y) / area + (view->ny - 1) / 2.F};
}

static TcArray *field_of(const TcView *view, int nx, int ny, gboolean back) {
  TcArray *field = tc_array_new(TC_F32, 1, ny, nx, 2);
  float *shift = field->f32;
  for (int y = 0; y < ny; y++)
    for (int x = 0; x < nx; x++) {
      TcPoint point = back ? tc_view_from_image(view, (TcPoint){2 * x + 0.5F, 2 * y + 0.5F})
                           : tc_view_to_image(view, (TcPoint){x, y});
      *shift++ = point.x - x;
      *shift++ = point.y - y;
    }
  return field;
}

TcArray *tc_view_field(const TcView *view) {
  return field_of(view, view->nx, view->ny, FALSE);
}

TcArray *tc_view_return_field(const TcView *view, int nx, int ny) {
  return field_of(view, nx / 2, ny / 2, TRUE);
}

/* Where grid point `i` lies in an image of nx by ny; FALSE if beyond it. */
static gboolean locate(const TcArray *field, int nx, int ny, int i, TcPoint *point) {
  int row = i / field->dims[2], column = i - row * field->dims[2];
  *point = (TcPoint){column + field->f32[2 * i], row + field->f32[2 * i + 1]};
  return point->x >= -0.5F && point->x <= nx - 0.5F && point->y >= -0.5F && point->y <= ny - 0.5F;
}

void tc_view_read_image(const TcArray *field, const TcArray *source, int frame, float *out,
                        int stride) {
  const float *image = tc_array_at(source, frame);
  int ny = source->dims[1], nx = source->dims[2];
  TcPoint point;
  for (int i = 0; i < field->dims[1] * field->dims[2]; i++)
    if (locate(field, nx, ny, i, &point))
      tc_interpolate(image, nx, ny, 1, point, out + i * stride);
}

void tc_view_read_extent(const TcArray *field, int nx, int ny, float *out, int stride) {
  TcPoint point;
  for (int i = 0; i < field->dims[1] * field->dims[2]; i++)
    if (locate(field, nx, ny, i, &point))
      out[i * stride] = 1;
}

void tc_view_read_labels(const TcArray *field, const TcArray *source, int frame, float *out) {
  const guint8 *labels = tc_array_at(source, frame);
  int ny = source->dims[1], nx = source->dims[2];
  TcPoint point;
  for (int i = 0; i < field->dims[1] * field->dims[2]; i++) {
    if (!locate(field, nx, ny, i, &point))
      continue;
    int left = (int)(point.x + 1) - 1, top = (int)(point.y + 1) - 1;
    for (int y = top; y <= top + 1; y++)
      for (int x = left; x <= left + 1; x++)
        out[i * TC_N_LABELS + labels[CLAMP(y, 0, ny - 1) * nx + CLAMP(x, 0, nx - 1)]] +=
            (1 - fabsf(point.x - x)) * (1 - fabsf(point.y - y));
  }
}
