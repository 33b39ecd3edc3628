/* Cine pixels are magnified five times or more, where Cairo's bilinear filter shows diamonds and
 * its better ones are far too slow. Interpolating the numbers, one axis at a time and before they
 * are coloured, is both sharper and quicker. */
#include "view/tc-raster.h"

#include <math.h>

#define TAPS 4

typedef struct {
  int index[TAPS];
  float weight[TAPS];
} Taps;

/* The picture's pixels along one axis that the plane covers, and what each reads from it. */
typedef struct {
  int first, count;
  Taps *taps;
} Axis;

cairo_matrix_t tc_viewport_get_matrix(const TcViewport *viewport) {
  return (cairo_matrix_t){viewport->scale_x, 0, 0, viewport->scale_y, viewport->origin_x,
                          viewport->origin_y};
}

static Taps make_taps(double position, int length, gboolean smooth) {
  int below = (int)floor(position), nearest = (int)floor(position + 0.5);
  float t = position - below;
  /* Catmull-Rom. Its weights sum to 1, so it also serves when every tap is the nearest value. */
  Taps taps = {.weight = {((2 - t) * t - 1) * t / 2, ((3 * t - 5) * t * t + 2) / 2,
                          ((4 - 3 * t) * t + 1) * t / 2, (t - 1) * t * t / 2}};
  for (int i = 0; i < TAPS; i++)
    taps.index[i] = CLAMP(smooth ? below - 1 + i : nearest, 0, length - 1);
  return taps;
}

/* Value i lies at `origin` + i `pitch` in the picture, whose pixel j has its centre at j + 0.5. */
static Axis make_axis(double origin, double pitch, int length, int pixels, gboolean smooth) {
  int first = (int)CLAMP(ceil(origin - pitch / 2 - 0.5), 0, pixels);
  int end = (int)CLAMP(ceil(origin + (length - 0.5) * pitch - 0.5), first, pixels);
  Axis axis = {first, end - first, g_new(Taps, end - first)};
  for (int i = 0; i < axis.count; i++)
    axis.taps[i] = make_taps((first + i + 0.5 - origin) / pitch, length, smooth);
  return axis;
}

/* [plane row][picture column], scaled to index the colours. */
static float *stretch_rows(const TcArray *values, const Axis *across, const TcShading *shading) {
  float *rows = g_new(float, (gsize)values->dims[0] * across->count), *next = rows;
  float gain = 256 / (shading->high - shading->low), low = shading->low;
  for (int y = 0; y < values->dims[0]; y++) {
    const float *row = tc_array_at(values, y);
    for (int x = 0; x < across->count; x++) {
      float sum = 0;
      for (int i = 0; i < TAPS; i++)
        sum += across->taps[x].weight[i] * row[across->taps[x].index[i]];
      *next++ = (sum - low) * gain;
    }
  }
  return rows;
}

/* Indices into the colours, or -1 for NAN. Kept free of branches so that it is vectorised. */
__attribute__((optimize("tree-vectorize", "no-trapping-math"))) static void
mix_rows(const float *restrict rows, Taps taps, int count, int *restrict indices) {
  const float *a = rows + (gsize)taps.index[0] * count, *b = rows + (gsize)taps.index[1] * count;
  const float *c = rows + (gsize)taps.index[2] * count, *d = rows + (gsize)taps.index[3] * count;
  for (int x = 0; x < count; x++) {
    float sum = taps.weight[0] * a[x] + taps.weight[1] * b[x] + taps.weight[2] * c[x] +
                taps.weight[3] * d[x];
    sum = sum < 0 ? 0 : sum;
    sum = sum > 255 ? 255 : sum;
    indices[x] = (int)(sum >= 0 ? sum : -1);
  }
}

static guint32 blend(guint32 colour, guint32 below) {
  guint32 rest = 256 - (colour >> 24);
  if (rest == 1)
    return colour;
  guint32 red_blue = (below & 0xff00ff) * rest >> 8 & 0xff00ff;
  guint32 green = (below & 0xff00) * rest >> 8 & 0xff00;
  return (colour + red_blue + green) | 0xff000000;
}

void tc_raster_paint(cairo_surface_t *picture, const TcViewport *viewport, const TcPlane *plane,
                     const TcShading *shading) {
  const TcArray *values = plane->values;
  TcRect area = viewport->area;
  int width = cairo_image_surface_get_width(picture);
  int height = cairo_image_surface_get_height(picture);
  double density_x = width / area.width, density_y = height / area.height;
  TcPoint origin = tc_viewport_to_pane(viewport, plane->origin);
  Axis across =
      make_axis((origin.x - area.x) * density_x, plane->step * viewport->scale_x * density_x,
                values->dims[1], width, shading->smooth);
  Axis down =
      make_axis((origin.y - area.y) * density_y, plane->step * viewport->scale_y * density_y,
                values->dims[0], height, shading->smooth);
  g_autofree float *rows = stretch_rows(values, &across, shading);
  g_autofree int *indices = g_new(int, across.count);

  cairo_surface_flush(picture);
  guint32 *pixels = (guint32 *)cairo_image_surface_get_data(picture);
  gsize stride = cairo_image_surface_get_stride(picture) / sizeof *pixels;
  for (int y = 0; y < down.count && across.count > 0; y++) {
    guint32 *row = pixels + (down.first + y) * stride + across.first;
    mix_rows(rows, down.taps[y], across.count, indices);
    for (int x = 0; x < across.count; x++)
      if (indices[x] >= 0)
        row[x] = blend(shading->colours[indices[x]], row[x]);
  }
  cairo_surface_mark_dirty(picture);
  g_free(across.taps);
  g_free(down.taps);
}
