/* The voxels are read here and not by the NIfTI library, which turns NaN into 0 and, asked for
 * x.nii.gz, reads a neighbouring x.nii. */
#include "io/tc-nifti.h"

#include "base/tc-error.h"
#include "io/tc-nifti-header.h"
#include "io/tc-text.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <zlib.h>

#define MAX_DEFLATE_RATIO 1032

typedef void (*Convert)(const void *stored, gsize count, double slope, double intercept,
                        float *values);

#define DEFINE_CONVERT(name, Type)                                                                 \
  static void name(const void *stored, gsize count, double slope, double intercept,                \
                   float *values) {                                                                \
    for (gsize i = 0; i < count; i++)                                                              \
      values[i] = (float)(((const Type *)stored)[i] * slope + intercept);                          \
  }
DEFINE_CONVERT(from_u8, guint8)
DEFINE_CONVERT(from_i8, gint8)
DEFINE_CONVERT(from_u16, guint16)
DEFINE_CONVERT(from_i16, gint16)
DEFINE_CONVERT(from_u32, guint32)
DEFINE_CONVERT(from_i32, gint32)
DEFINE_CONVERT(from_u64, guint64)
DEFINE_CONVERT(from_i64, gint64)
DEFINE_CONVERT(from_f32, float)
DEFINE_CONVERT(from_f64, double)
DEFINE_CONVERT(from_f128, long double)

typedef struct {
  int datatype;
  int bytes, parts; /* a voxel has that many parts of that size */
  Convert convert;
} VoxelType;

static const VoxelType voxel_types[] = {
    {DT_UINT8, 1, 1, from_u8},       {DT_INT8, 1, 1, from_i8},
    {DT_UINT16, 2, 1, from_u16},     {DT_INT16, 2, 1, from_i16},
    {DT_UINT32, 4, 1, from_u32},     {DT_INT32, 4, 1, from_i32},
    {DT_UINT64, 8, 1, from_u64},     {DT_INT64, 8, 1, from_i64},
    {DT_FLOAT32, 4, 1, from_f32},    {DT_COMPLEX64, 4, 2, from_f32},
    {DT_FLOAT64, 8, 1, from_f64},    {DT_COMPLEX128, 8, 2, from_f64},
    {DT_FLOAT128, 16, 1, from_f128}, {DT_COMPLEX256, 16, 2, from_f128},
    {DT_RGB24, 1, 3, from_u8},       {DT_RGBA32, 1, 4, from_u8},
};

typedef struct {
  gzFile file;
  TcNiftiHeader header;
  const VoxelType *type;
  gsize plane_bytes, bytes;
  guint8 *voxels; /* as stored, but in this machine's byte order; NULL until loaded */
} Reader;

static void reader_free(Reader *reader) {
  g_clear_pointer(&reader->file, gzclose);
  g_free(reader->voxels);
  g_free(reader);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reader, reader_free)

gboolean tc_nifti_recognise(const char *path) {
  gzFile file = gzopen(path, "rbe");
  if (!file)
    return FALSE;
  guint32 start = 0;
  /* No other format comes gzipped, so a damaged stream is this reader's to report. */
  gboolean damaged = gzread(file, &start, sizeof start) < (int)sizeof start && !gzdirect(file);
  gzclose(file);
  return damaged || tc_nifti_header_version(&start) != 0;
}

static gboolean fail_short(GError **error) {
  return tc_fail(error, TC_ERROR_INVALID,
                 _("The file is truncated or damaged: its voxels cannot all be read"));
}

static gboolean read_header(Reader *reader, const char *path, GError **error) {
  GStatBuf status;
  reader->file = gzopen(path, "rbe");
  if (!reader->file || g_stat(path, &status) != 0) {
    tc_fail_from_errno(error);
    return FALSE;
  }
  guint8 start[sizeof(nifti_2_header)];
  gsize length = gzfread(start, 1, sizeof start, reader->file);
  if (length == 0 && !gzdirect(reader->file))
    return fail_short(error);
  if (!tc_nifti_header_parse(start, length, &reader->header, error))
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS(voxel_types); i++)
    if (voxel_types[i].datatype == reader->header.datatype)
      reader->type = &voxel_types[i];
  if (!reader->type)
    return tc_fail(error, TC_ERROR_UNSUPPORTED, _("The NIfTI data type %d is not a type of number"),
                   reader->header.datatype);
  const TcGeometry *geometry = &reader->header.geometry;
  reader->plane_bytes = geometry->nx * geometry->ny * reader->type->bytes * reader->type->parts;
  reader->bytes = reader->plane_bytes * geometry->slices * geometry->frames;
  gsize room = status.st_size * (gzdirect(reader->file) ? 1 : MAX_DEFLATE_RATIO);
  return reader->header.offset + reader->bytes <= room || fail_short(error);
}

static gboolean load_voxels(Reader *reader, GError **error) {
  if (reader->voxels)
    return TRUE;
  /* Asking for a byte too many takes zlib to the end of the stream, where it checks the sum. */
  g_autofree guint8 *voxels = g_try_malloc(reader->bytes + 1);
  if (!voxels)
    return tc_fail(error, TC_ERROR_TOO_LARGE, _("There is not enough memory to load the voxels"));
  if (gzseek(reader->file, reader->header.offset, SEEK_SET) < 0 ||
      gzfread(voxels, 1, reader->bytes + 1, reader->file) < reader->bytes)
    return fail_short(error);
  int status = Z_OK;
  gzerror(reader->file, &status);
  if (status != Z_OK)
    return fail_short(error);
  if (reader->header.swapped && reader->type->bytes > 1)
    nifti_swap_Nbytes(reader->bytes / reader->type->bytes, reader->type->bytes, voxels);
  reader->voxels = g_steal_pointer(&voxels);
  return TRUE;
}

/* `values` takes one float a pixel, or two if they are complex. Colours become their mean. */
static void convert_plane(const Reader *reader, int slice, int frame, float *values) {
  const TcNiftiHeader *header = &reader->header;
  const VoxelType *type = reader->type;
  gsize pixels = header->geometry.nx * header->geometry.ny;
  const guint8 *stored =
      reader->voxels + reader->plane_bytes * (frame * header->geometry.slices + slice);
  if (type->parts <= 2) {
    type->convert(stored, pixels * type->parts, header->slope, header->intercept, values);
    return;
  }
  for (gsize i = 0; i < pixels; i++, stored += type->parts)
    values[i] = (stored[0] + stored[1] + stored[2]) / 3.0f;
}

static TcArray *read_images(TcScan *scan, int slice, GError **error) {
  Reader *reader = scan->reader;
  if (!load_voxels(reader, error))
    return NULL;
  const TcGeometry *geometry = &reader->header.geometry;
  TcArray *images = tc_array_new(reader->type->parts == 2 ? TC_C32 : TC_F32, geometry->frames,
                                 geometry->ny, geometry->nx);
  for (int frame = 0; frame < geometry->frames; frame++)
    convert_plane(reader, slice, frame, tc_array_at(images, frame));
  return images;
}

TcScan *tc_nifti_open(const char *path, GError **error) {
  g_autoptr(Reader) reader = g_new0(Reader, 1);
  if (!read_header(reader, path, error))
    return NULL;
  const TcGeometry *geometry = &reader->header.geometry;
  TcScan *scan = tc_scan_new("NIfTI", geometry->nx, geometry->ny, geometry->slices,
                             geometry->frames, 0, error);
  if (!scan)
    return NULL;
  scan->geometry = *geometry;
  if (reader->header.note)
    tc_scan_note(scan, "%s", reader->header.note);
  scan->read_images = read_images;
  scan->reader = g_steal_pointer(&reader);
  scan->free_reader = (GDestroyNotify)reader_free;
  return scan;
}

static gboolean round_labels(const TcArray *values, guint8 *labels, GError **error) {
  for (gsize i = 0; i < values->count; i++) {
    float value = values->f32[i];
    if (!(value > -0.5f && value < TC_N_LABELS - 0.5f))
      return tc_fail(error, TC_ERROR_INVALID,
                     _("It holds the value %g, but labels are 0 (background), 1 (RV), "
                       "2 (myocardium) and 3 (LV)"),
                     value);
    labels[i] = (guint8)lrintf(value);
  }
  return TRUE;
}

TcArray *tc_nifti_read_labels(const char *path, TcGeometry *geometry, GError **error) {
  g_autoptr(Reader) reader = g_new0(Reader, 1);
  if (!read_header(reader, path, error) || !load_voxels(reader, error))
    return NULL;
  if (reader->type->parts > 1) {
    g_set_error(error, TC_ERROR, TC_ERROR_INVALID,
                _("It holds complex numbers or colours, not labels"));
    return NULL;
  }
  *geometry = reader->header.geometry;
  g_autoptr(TcArray) labels =
      tc_array_new(TC_U8, geometry->frames, geometry->slices, geometry->ny, geometry->nx);
  g_autoptr(TcArray) values = tc_array_new(TC_F32, geometry->ny, geometry->nx);
  for (int plane = 0; plane < geometry->frames * geometry->slices; plane++) {
    convert_plane(reader, plane % geometry->slices, plane / geometry->slices, values->f32);
    if (!round_labels(values, labels->u8 + plane * values->count, error))
      return NULL;
  }
  return g_steal_pointer(&labels);
}
