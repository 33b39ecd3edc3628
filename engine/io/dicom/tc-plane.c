#include "io/dicom/tc-plane.h"

#include <math.h>
#include <string.h>

#define PARALLEL_COSINE 0.9999 /* 0.8 degrees */
#define SHORT_AXIS_COSINE 0.75 /* axial, coronal and sagittal planes all stay below it */
#define GRID_TOLERANCE_PIXELS 0.25f
#define AXIS_TOLERANCE 0.02

/* Left, forwards and down. */
static const double TOWARDS_APEX[3] = {0.61, -0.65, -0.45};

static double dot(const double a[3], const double b[3]) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void scale(double vector[3], double factor) {
  for (int i = 0; i < 3; i++)
    vector[i] *= factor;
}

/* From the origin of `base` to `pixel` of `plane`. */
static void offset_mm(const TcPlane *plane, TcPoint pixel, const TcPlane *base, double offset[3]) {
  for (int i = 0; i < 3; i++)
    offset[i] = plane->origin_mm[i] - base->origin_mm[i] +
                pixel.x * plane->spacing_mm[0] * plane->axes[0][i] +
                pixel.y * plane->spacing_mm[1] * plane->axes[1][i];
}

gboolean tc_plane_complete(TcPlane *plane) {
  double *row = plane->axes[0], *column = plane->axes[1], *normal = plane->axes[2];
  if (!(fabs(dot(row, row) - 1) < AXIS_TOLERANCE &&
        fabs(dot(column, column) - 1) < AXIS_TOLERANCE && fabs(dot(row, column)) < AXIS_TOLERANCE &&
        isfinite(dot(plane->origin_mm, plane->origin_mm))))
    return FALSE;

  for (int i = 0; i < 3; i++)
    normal[i] = row[(i + 1) % 3] * column[(i + 2) % 3] - row[(i + 2) % 3] * column[(i + 1) % 3];
  scale(normal, dot(normal, TOWARDS_APEX) < 0 ? -1 : 1);
  for (int axis = 0; axis < 3; axis++)
    scale(plane->axes[axis], 1 / sqrt(dot(plane->axes[axis], plane->axes[axis])));
  return TRUE;
}

double tc_plane_alignment(const TcPlane *a, const TcPlane *b) {
  return fabs(dot(a->axes[2], b->axes[2]));
}

gboolean tc_plane_is_parallel(const TcPlane *a, const TcPlane *b) {
  return tc_plane_alignment(a, b) > PARALLEL_COSINE;
}

gboolean tc_plane_is_short_axis(const TcPlane *plane) {
  return dot(plane->axes[2], TOWARDS_APEX) > SHORT_AXIS_COSINE;
}

double tc_plane_height_mm(const TcPlane *plane, const TcPlane *base) {
  double offset[3];
  offset_mm(plane, (TcPoint){plane->nx / 2.0f, plane->ny / 2.0f}, base, offset);
  return dot(offset, base->axes[2]);
}

TcPoint tc_plane_project(const TcPlane *from, TcPoint pixel, const TcPlane *to) {
  double offset[3];
  offset_mm(from, pixel, to, offset);
  return (TcPoint){dot(offset, to->axes[0]) / to->spacing_mm[0],
                   dot(offset, to->axes[1]) / to->spacing_mm[1]};
}

gboolean tc_plane_same_grid(const TcPlane *a, const TcPlane *b) {
  if (a->nx != b->nx || a->ny != b->ny)
    return FALSE;
  const TcPoint corners[] = {{0, 0}, {a->nx, 0}, {0, a->ny}};
  for (gsize i = 0; i < G_N_ELEMENTS(corners); i++) {
    TcPoint under = tc_plane_project(a, corners[i], b);
    if (!(hypotf(under.x - corners[i].x, under.y - corners[i].y) < GRID_TOLERANCE_PIXELS))
      return FALSE;
  }
  return TRUE;
}

gboolean tc_plane_equal(const TcPlane *a, const TcPlane *b) {
  return tc_plane_is_parallel(a, b) && fabs(tc_plane_height_mm(a, b)) < TC_PLANE_TOLERANCE_MM &&
         tc_plane_same_grid(a, b);
}

TcPlane tc_plane_raised(const TcPlane *plane, double height_mm) {
  TcPlane raised = *plane;
  for (int i = 0; i < 3; i++)
    raised.origin_mm[i] += height_mm * plane->axes[2][i];
  return raised;
}

TcGeometry tc_plane_geometry(const TcPlane *plane, int slices, int frames) {
  TcGeometry geometry = tc_geometry_of_size(plane->nx, plane->ny, slices, frames);
  if (plane->scaled)
    memcpy(geometry.spacing_mm, plane->spacing_mm, sizeof plane->spacing_mm);
  memcpy(geometry.origin_mm, plane->origin_mm, sizeof plane->origin_mm);
  memcpy(geometry.axes, plane->axes, sizeof plane->axes);
  geometry.oriented = TRUE;
  return geometry;
}
