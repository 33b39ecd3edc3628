#include "io/dicom/tc-jpeg2000.h"

#include "base/tc-error.h"

#include <glib/gi18n.h>
#include <openjpeg.h>
#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(opj_codec_t, opj_destroy_codec)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(opj_stream_t, opj_stream_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(opj_image_t, opj_image_destroy)

typedef struct {
  GByteArray *bytes;
  gsize position;
} Cursor;

/* The standard asks for a bare code stream, but some writers wrap it as a JP2 file. */
static OPJ_CODEC_FORMAT format_of(const guint8 *data, gsize size) {
  if (size >= 4 && memcmp(data, "\xff\x4f\xff\x51", 4) == 0)
    return OPJ_CODEC_J2K;
  if (size >= 8 && memcmp(data, "\0\0\0\x0cjP  ", 8) == 0)
    return OPJ_CODEC_JP2;
  return OPJ_CODEC_UNKNOWN;
}

/* The table of offsets may be empty, so frames are told by how they start. */
static GByteArray *join_frame(const GPtrArray *fragments, int index) {
  GByteArray *bytes = g_byte_array_new();
  int frame = -1;
  for (guint i = 0; i < fragments->len && frame <= index; i++) {
    gsize size;
    const guint8 *data = g_bytes_get_data(fragments->pdata[i], &size);
    frame += format_of(data, size) != OPJ_CODEC_UNKNOWN;
    if (frame == index)
      g_byte_array_append(bytes, data, size);
  }
  return bytes;
}

static OPJ_SIZE_T read_bytes(void *buffer, OPJ_SIZE_T size, void *data) {
  Cursor *cursor = data;
  size = MIN(size, cursor->bytes->len - cursor->position);
  if (size == 0)
    return (OPJ_SIZE_T)-1;
  memcpy(buffer, cursor->bytes->data + cursor->position, size);
  cursor->position += size;
  return size;
}

static OPJ_BOOL seek_to(OPJ_OFF_T position, void *data) {
  Cursor *cursor = data;
  if (position < 0 || position > cursor->bytes->len)
    return OPJ_FALSE;
  cursor->position = position;
  return OPJ_TRUE;
}

static OPJ_OFF_T skip_bytes(OPJ_OFF_T size, void *data) {
  Cursor *cursor = data;
  return seek_to(cursor->position + size, cursor) ? size : -1;
}

static opj_stream_t *open_stream(Cursor *cursor) {
  opj_stream_t *stream = opj_stream_create(cursor->bytes->len, OPJ_TRUE);
  opj_stream_set_user_data(stream, cursor, NULL);
  opj_stream_set_user_data_length(stream, cursor->bytes->len);
  opj_stream_set_read_function(stream, read_bytes);
  opj_stream_set_seek_function(stream, seek_to);
  opj_stream_set_skip_function(stream, skip_bytes);
  return stream;
}

static gboolean has_size(const opj_image_t *image, int nx, int ny) {
  return image->numcomps == 1 && image->comps[0].w == (guint)nx && image->comps[0].h == (guint)ny;
}

static gboolean decode(GByteArray *bytes, int nx, int ny, guint32 *values) {
  OPJ_CODEC_FORMAT format = format_of(bytes->data, bytes->len);
  if (format == OPJ_CODEC_UNKNOWN)
    return FALSE;

  Cursor cursor = {bytes, 0};
  g_autoptr(opj_stream_t) stream = open_stream(&cursor);
  g_autoptr(opj_codec_t) codec = opj_create_decompress(format);
  g_autoptr(opj_image_t) image = NULL;
  opj_dparameters_t parameters;
  opj_set_default_decoder_parameters(&parameters);
  if (!opj_setup_decoder(codec, &parameters) || !opj_read_header(stream, codec, &image) ||
      !has_size(image, nx, ny) || !opj_decode(codec, stream, image) || !has_size(image, nx, ny) ||
      image->comps[0].data == NULL)
    return FALSE;
  memcpy(values, image->comps[0].data, sizeof *values * nx * ny);
  return TRUE;
}

gboolean tc_jpeg2000_decode(const GPtrArray *fragments, int index, int nx, int ny, guint32 *values,
                            GError **error) {
  g_autoptr(GByteArray) bytes = join_frame(fragments, index);
  return decode(bytes, nx, ny, values) ||
         tc_fail(error, TC_ERROR_INVALID, _("The JPEG 2000 data is damaged"));
}
