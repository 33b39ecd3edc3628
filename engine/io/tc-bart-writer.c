#include "io/tc-bart.h"

#include "base/tc-fft.h"
#include "io/tc-output.h"

#include <string.h>

struct TcBartWriter {
  TcOutput *header, *data;
  int sizes[TC_BART_DIMENSIONS]; /* 0 where unused */
  gboolean images;
};

TcBartWriter *tc_bart_writer_new(const char *path, GError **error) {
  g_autofree char *header_path = tc_bart_path(path, ".hdr");
  g_autofree char *data_path = tc_bart_path(path, ".cfl");
  g_autoptr(TcBartWriter) writer = g_new0(TcBartWriter, 1);
  writer->data = tc_output_new(data_path, error);
  writer->header = writer->data ? tc_output_new(header_path, error) : NULL;
  return writer->header ? g_steal_pointer(&writer) : NULL;
}

static void count_slice(TcBartWriter *writer, int nx, int ny, int coils, int frames) {
  writer->sizes[TC_BART_READOUT] = nx;
  writer->sizes[TC_BART_PHASE] = ny;
  writer->sizes[TC_BART_COIL] = coils;
  writer->sizes[TC_BART_FRAME] = frames;
  writer->sizes[TC_BART_SLICE]++;
}

gboolean tc_bart_writer_add_lines(TcBartWriter *writer, const TcLines *lines, GError **error) {
  int frames = lines->mask->dims[0], rows = lines->mask->dims[1];
  int coils = lines->samples->dims[0], nx = lines->samples->dims[2];
  count_slice(writer, nx, rows, coils, frames);
  gsize start = 0;
  for (int frame = 0; frame < frames; frame++) {
    const guint8 *acquired = tc_array_at(lines->mask, frame);
    g_autoptr(TcArray) kspace = tc_array_new(TC_C32, coils, rows, nx);
    for (int ky = 0; ky < rows; ky++) {
      if (!acquired[ky])
        continue;
      for (int coil = 0; coil < coils; coil++)
        memcpy(kspace->c32 + ((gsize)coil * rows + ky) * nx,
               (float complex *)tc_array_at(lines->samples, coil) + start,
               sizeof(float complex) * nx);
      start += nx;
    }
    tc_fft(kspace, 2, TC_TO_KSPACE);
    if (!tc_output_write(writer->data, kspace->data, tc_array_bytes(kspace), error))
      return FALSE;
  }
  return TRUE;
}

gboolean tc_bart_writer_add_images(TcBartWriter *writer, const TcArray *images, GError **error) {
  count_slice(writer, images->dims[2], images->dims[1], 1, images->dims[0]);
  writer->images = TRUE;
  if (images->type == TC_C32)
    return tc_output_write(writer->data, images->data, tc_array_bytes(images), error);
  g_autoptr(TcArray) values = tc_array_new_shaped(TC_C32, images->rank, images->dims);
  for (gsize i = 0; i < images->count; i++)
    values->c32[i] = images->f32[i];
  return tc_output_write(writer->data, values->data, tc_array_bytes(values), error);
}

gboolean tc_bart_writer_finish(TcBartWriter *writer, GError **error) {
  g_autoptr(GString) text = g_string_new("# Dimensions\n");
  for (int i = 0; i < TC_BART_DIMENSIONS; i++)
    g_string_append_printf(text, "%d ", MAX(writer->sizes[i], 1));
  g_string_append(text, writer->images ? "\n# " TC_BART_IMAGES_SECTION "\n1\n" : "\n");
  return tc_output_write(writer->header, text->str, text->len, error) &&
         tc_output_finish(writer->data, error) && tc_output_finish(writer->header, error);
}

void tc_bart_writer_free(TcBartWriter *writer) {
  g_clear_pointer(&writer->header, tc_output_free);
  g_clear_pointer(&writer->data, tc_output_free);
  g_free(writer);
}
