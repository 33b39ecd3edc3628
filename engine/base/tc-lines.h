/* The acquired k-space lines of one slice. The readout is fully sampled, so it is kept transformed
 * to image space (see tc-fft.h), and each column x is a problem of its own. */
#pragma once

#include "base/tc-array.h"

typedef struct {
  /* U8 [frame][ky], 1 where acquired. With phase oversampling there are more ky than the images
   * have rows; the images are then the middle, from row ky/2 - ny/2. */
  TcArray *mask;
  TcArray *samples; /* C32 [coil][line][x]: one line for each 1 of the mask, in the mask's order */
} TcLines;

/* Lines of zeros for `mask`, of which it takes a reference. */
TcLines *tc_lines_new(const TcArray *mask, int coils, int nx);

/* The same arrays, with one more reference each. */
TcLines *tc_lines_share(const TcLines *lines);

/* What a scanner would record of C32 [coil][frame][y][x] images, given `mask`. */
TcLines *tc_lines_acquire(const TcArray *coil_images, const TcArray *mask);

/* One coil's centred k-space along y, C32 [frame][ky][x], with zeros where nothing was acquired. */
TcArray *tc_lines_fill(const TcLines *lines, int coil);

/* Whether every frame holds the same unbroken band round the centre, which leaves no aliasing to
 * remove. Partial Fourier and zero padding count as full. */
gboolean tc_lines_are_full(const TcLines *lines);

void tc_lines_free(TcLines *lines);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcLines, tc_lines_free)
