#include "model/tc-long-axis.h"

#include <math.h>

#define FIELD_OVER_STACK 1.1

/* Voxel coordinates of `from`, as mm along the axes of `to` from its origin. */
static void convert(const TcGeometry *from, const double voxel[3], const TcGeometry *to,
                    double mm[3]) {
  mm[0] = mm[1] = mm[2] = 0;
  for (int i = 0; i < 3; i++) {
    double patient = from->origin_mm[i] - to->origin_mm[i];
    for (int axis = 0; axis < 3; axis++)
      if (voxel[axis] != 0) /* a single slice has no spacing */
        patient += voxel[axis] * from->spacing_mm[axis] * from->axes[axis][i];
    for (int axis = 0; axis < 3; axis++)
      mm[axis] += patient * to->axes[axis][i];
  }
}

double tc_long_axis_get_slice(const TcGeometry *plane, const TcGeometry *stack, TcPoint pixel) {
  double mm[3];
  convert(plane, (double[]){pixel.x, pixel.y, 0}, stack, mm);
  return plane->oriented && stack->oriented ? mm[2] / stack->spacing_mm[2] : NAN;
}

gboolean tc_long_axis_get_line(const TcGeometry *plane, const TcGeometry *stack, TcCamera camera,
                               int slice, TcPoint ends[2]) {
  /* The camera's field, taken as a disc so that the line is as long at any angle. */
  double centre[3], slope[2];
  convert(stack, (double[]){camera.centre.x, camera.centre.y, slice}, plane, centre);
  for (int axis = 0; axis < 2; axis++) {
    slope[axis] = 0;
    for (int i = 0; i < 3; i++)
      slope[axis] += plane->axes[axis][i] * stack->axes[2][i];
  }
  TcPoint foot = {centre[0] / plane->spacing_mm[0], centre[1] / plane->spacing_mm[1]};
  double in_stack[3], steepness = hypot(slope[0], slope[1]);
  convert(plane, (double[]){foot.x, foot.y, 0}, stack, in_stack);
  double above = in_stack[2] - (slice > 0 ? slice * stack->spacing_mm[2] : 0);
  double reach = MAX(camera.width * stack->spacing_mm[0], camera.height * stack->spacing_mm[1]) / 2;
  if (!plane->oriented || !stack->oriented || !(steepness > 0.1) || !isfinite(above + reach))
    return FALSE;
  double back = above / (steepness * steepness);
  for (int i = 0; i < 2; i++) {
    double along = (2 * i - 1) * 0.8 * reach / steepness;
    ends[i] = (TcPoint){foot.x + (-back * slope[0] - along * slope[1]) / plane->spacing_mm[0],
                        foot.y + (-back * slope[1] + along * slope[0]) / plane->spacing_mm[1]};
  }
  return TRUE;
}

TcCamera tc_long_axis_get_camera(const TcGeometry *plane, const TcGeometry *stack,
                                 TcCamera camera) {
  double centre[3];
  convert(stack, (double[]){camera.centre.x, camera.centre.y, (stack->slices - 1) / 3.0}, plane,
          centre);
  double field = FIELD_OVER_STACK *
                 MAX(camera.width * stack->spacing_mm[0], camera.height * stack->spacing_mm[1]);
  if (!plane->oriented || !stack->oriented || !isfinite(centre[0] + centre[1] + field) ||
      !isfinite(plane->spacing_mm[0] + plane->spacing_mm[1]))
    return tc_camera_of_image(plane->nx, plane->ny);
  return (TcCamera){{centre[0] / plane->spacing_mm[0], centre[1] / plane->spacing_mm[1]},
                    field / plane->spacing_mm[0],
                    field / plane->spacing_mm[1]};
}

int tc_long_axis_get_frame(const TcGeometry *plane, const TcGeometry *stack, int frame) {
  return (int)lround((double)frame * plane->frames / stack->frames) % plane->frames;
}
