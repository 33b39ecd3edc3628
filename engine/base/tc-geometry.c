#include "base/tc-geometry.h"

#include <math.h>

TcGeometry tc_geometry_of_size(int nx, int ny, int slices, int frames) {
  return (TcGeometry){
      .nx = nx,
      .ny = ny,
      .slices = slices,
      .frames = frames,
      .spacing_mm = {NAN, NAN, NAN},
      .axes = {{-1, 0, 0}, {0, -1, 0}, {0, 0, 1}}, /* the identity in NIfTI's RAS */
      .frame_ms = NAN,
  };
}
