#include "base/tc-lines.h"

#include "base/tc-fft.h"

#include <string.h>

TcLines *tc_lines_new(const TcArray *mask, int coils, int nx) {
  int count = 0;
  for (gsize i = 0; i < mask->count; i++)
    count += mask->u8[i] != 0;
  TcLines *lines = g_new(TcLines, 1);
  lines->mask = tc_array_ref(mask);
  lines->samples = tc_array_new(TC_C32, coils, count, nx);
  return lines;
}

TcLines *tc_lines_share(const TcLines *lines) {
  TcLines *same = g_new(TcLines, 1);
  *same = (TcLines){.mask = tc_array_ref(lines->mask), .samples = tc_array_ref(lines->samples)};
  return same;
}

TcLines *tc_lines_acquire(const TcArray *coil_images, const TcArray *mask) {
  int coils = coil_images->dims[0], nx = coil_images->dims[3];
  TcLines *lines = tc_lines_new(mask, coils, nx);
  g_autoptr(TcArray) kspace = tc_array_new_shaped(TC_C32, 3, coil_images->dims + 1);
  float complex *line = lines->samples->c32;
  for (int coil = 0; coil < coils; coil++) {
    memcpy(kspace->data, tc_array_at(coil_images, coil), tc_array_bytes(kspace));
    tc_fft(kspace, 1, TC_TO_KSPACE);
    for (gsize row = 0; row < mask->count; row++)
      if (mask->u8[row]) {
        memcpy(line, kspace->c32 + row * nx, sizeof *line * nx);
        line += nx;
      }
  }
  return lines;
}

TcArray *tc_lines_fill(const TcLines *lines, int coil) {
  const TcArray *mask = lines->mask;
  int nx = lines->samples->dims[2];
  TcArray *kspace = tc_array_new(TC_C32, mask->dims[0], mask->dims[1], nx);
  const float complex *line = tc_array_at(lines->samples, coil);
  for (gsize row = 0; row < mask->count; row++)
    if (mask->u8[row]) {
      memcpy(kspace->c32 + row * nx, line, sizeof *line * nx);
      line += nx;
    }
  return kspace;
}

gboolean tc_lines_are_full(const TcLines *lines) {
  const TcArray *mask = lines->mask;
  int rows = mask->dims[1], bands = 0;
  for (int ky = 0; ky < rows; ky++)
    bands += mask->u8[ky] && (ky == 0 || !mask->u8[ky - 1]);
  for (int frame = 1; frame < mask->dims[0]; frame++)
    if (memcmp(mask->u8, tc_array_at(mask, frame), rows) != 0)
      return FALSE;
  return bands == 1 && mask->u8[rows / 2];
}

void tc_lines_free(TcLines *lines) {
  tc_array_unref(lines->mask);
  tc_array_unref(lines->samples);
  g_free(lines);
}
