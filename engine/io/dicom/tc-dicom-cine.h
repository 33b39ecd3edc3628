/* Sorts pictures into cines: the frames of one slice in one heartbeat. */
#pragma once

#include "io/dicom/tc-dicom-image.h"

typedef struct {
  GPtrArray *images;         /* of borrowed TcDicomImage, in the order of the beat; never empty */
  const TcDicomImage *first; /* speaks for all of them */
  int frames;
  gboolean shows_function; /* it moves, and is not described as tagging, flow, a map or such */
} TcCine;

/* Of TcCine, which it owns, by study and then in the order of acquisition. Copies of a picture
 * count once, and a slice that was scanned twice gives two cines. The order of `images` has no
 * effect. */
GPtrArray *tc_cines_from_images(const GPtrArray *images);

/* From one frame to the next, or NAN. */
double tc_cine_frame_ms(const TcCine *cine);
