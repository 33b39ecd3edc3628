#include "io/tc-nifti.h"

#include "base/tc-error.h"
#include "io/tc-nifti-header.h"
#include "io/tc-output.h"

#include <glib/gi18n.h>
#include <isa-l/igzip_lib.h>

/* ISA-L deflates floats about ten times as fast as zlib's fastest level, to the same size. */
typedef struct {
  TcOutput *output;
  gboolean gzipped;
  struct isal_zstream stream;
  guint8 work[ISAL_DEF_LVL1_DEFAULT];
  guint8 deflated[1 << 18];
} Writer;

static void writer_free(Writer *writer) {
  g_clear_pointer(&writer->output, tc_output_free);
  g_free(writer);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Writer, writer_free)

static gboolean put(Writer *writer, const void *data, gsize bytes, GError **error) {
  if (!writer->gzipped)
    return tc_output_write(writer->output, data, bytes, error);
  struct isal_zstream *stream = &writer->stream;
  stream->next_in = (guint8 *)data;
  stream->avail_in = bytes;
  do {
    stream->next_out = writer->deflated;
    stream->avail_out = sizeof writer->deflated;
    if (isal_deflate(stream) != COMP_OK)
      return tc_fail(error, TC_ERROR_FAILED, _("The NIfTI file could not be compressed"));
    if (!tc_output_write(writer->output, writer->deflated, stream->next_out - writer->deflated,
                         error))
      return FALSE;
  } while (stream->end_of_stream ? stream->internal_state.state != ZSTATE_END
                                 : stream->avail_in > 0);
  return TRUE;
}

static Writer *begin(const char *path, const nifti_1_header *header, GError **error) {
  g_autoptr(Writer) writer = g_new0(Writer, 1);
  writer->gzipped = g_str_has_suffix(path, ".gz");
  isal_deflate_init(&writer->stream);
  writer->stream.gzip_flag = IGZIP_GZIP;
  writer->stream.level = 1;
  writer->stream.level_buf = writer->work;
  writer->stream.level_buf_size = sizeof writer->work;
  writer->output = tc_output_new(path, error);
  const nifti1_extender no_extensions = {0};
  if (!writer->output || !put(writer, header, sizeof *header, error) ||
      !put(writer, &no_extensions, sizeof no_extensions, error))
    return NULL;
  return g_steal_pointer(&writer);
}

static gboolean finish(Writer *writer, GError **error) {
  writer->stream.end_of_stream = TRUE;
  return put(writer, "", 0, error) && tc_output_finish(writer->output, error);
}

gboolean tc_nifti_write(const char *path, const TcGeometry *geometry, TcArray *const *slices,
                        GError **error) {
  static const short datatypes[] = {
      [TC_U8] = DT_UINT8, [TC_I32] = DT_INT32, [TC_F32] = DT_FLOAT32, [TC_C32] = DT_COMPLEX64};
  const TcArray *first = slices[0];
  int frames = first->rank == 3 ? first->dims[0] : 1;
  g_return_val_if_fail(first->count == (gsize)frames * geometry->ny * geometry->nx, FALSE);
  nifti_1_header header = tc_nifti_header_make(geometry);
  header.dim[0] = first->rank + 1;
  header.dim[4] = frames;
  header.datatype = datatypes[first->type];
  header.bitpix = 8 * tc_array_bytes(first) / first->count;
  if (first->type == TC_U8) {
    header.intent_code = NIFTI_INTENT_LABEL;
    g_strlcpy(header.descrip, "1 RV, 2 myocardium, 3 LV", sizeof header.descrip);
  }
  g_autoptr(Writer) writer = begin(path, &header, error);
  if (!writer)
    return FALSE;
  gsize plane_bytes = tc_array_bytes(first) / frames;
  for (int frame = 0; frame < frames; frame++)
    for (int slice = 0; slice < geometry->slices; slice++)
      if (!put(writer, slices[slice]->u8 + plane_bytes * frame, plane_bytes, error))
        return FALSE;
  return finish(writer, error);
}

gboolean tc_nifti_write_displacement(const char *path, const TcGeometry *geometry,
                                     TcArray *const *slices, GError **error) {
  nifti_1_header header = tc_nifti_header_make(geometry);
  header.dim[0] = 5;
  header.dim[5] = 3;
  header.datatype = DT_FLOAT32;
  header.bitpix = 32;
  header.intent_code = NIFTI_INTENT_VECTOR;
  g_autoptr(Writer) writer = begin(path, &header, error);
  if (!writer)
    return FALSE;
  double along_x[3], along_y[3];
  tc_nifti_header_step(geometry, 0, along_x);
  tc_nifti_header_step(geometry, 1, along_y);
  g_autoptr(TcArray) plane = tc_array_new(TC_F32, geometry->ny, geometry->nx);
  for (int component = 0; component < 3; component++)
    for (int slice = 0; slice < geometry->slices; slice++) {
      const float *shift = slices[slice]->f32;
      for (gsize i = 0; i < plane->count; i++)
        plane->f32[i] = shift[2 * i] * along_x[component] + shift[2 * i + 1] * along_y[component];
      if (!put(writer, plane->data, tc_array_bytes(plane), error))
        return FALSE;
    }
  return finish(writer, error);
}
