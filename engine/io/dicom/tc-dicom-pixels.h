/* Reads the pixels of cines. */
#pragma once

#include "io/dicom/tc-dicom-cine.h"

/* Keeps the last file decoded, since an enhanced one may hold a whole stack. Starts as zeros. */
typedef struct {
  const char *path;
  TcDataset *dataset;
} TcPixelReader;

/* F32 [frame][y][x], rescaled, on `grid`, which is parallel to the cine. What lies outside the
 * cine's own field of view is 0. Both sizes are within the limits of a scan. */
TcArray *tc_pixel_reader_read(TcPixelReader *reader, const TcCine *cine, const TcPlane *grid,
                              GError **error);

void tc_pixel_reader_clear(TcPixelReader *reader);
