#include "io/tc-mat-file.h"

#include "base/tc-error.h"
#include "io/tc-hdf5.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <matio.h>
#include <zlib.h>

#define CLASSIC_HEADER_BYTES 128
/* MATLAB itself saves nothing larger in a classic file. */
#define MAX_CLASSIC_BYTES 0x1p31

/* Either the first two or the last two are in use. */
typedef struct {
  mat_t *classic;
  matvar_t *loaded; /* without its data at first */
  TcH5 file, dataset;
} Storage;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mat_t, Mat_Close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(matvar_t, Mat_VarFree)

static gboolean fail_damaged(GError **error) {
  return tc_fail(error, TC_ERROR_INVALID, _("The MAT file is truncated or damaged"));
}

static gboolean read_classic_header(FILE *file, gboolean *big_endian) {
  char header[CLASSIC_HEADER_BYTES];
  if (!file || !fread(header, sizeof header, 1, file))
    return FALSE;
  const char *version = header + sizeof header - 4;
  *big_endian = memcmp(version, "\1\0MI", 4) == 0;
  return *big_endian || memcmp(version, "\0\1IM", 4) == 0;
}

gboolean tc_mat_file_is_classic(const char *path) {
  g_autoptr(FILE) file = g_fopen(path, "rbe");
  gboolean big_endian;
  return read_classic_header(file, &big_endian);
}

/* Whether the next `bytes` are a zlib stream whose checksum is right. */
static gboolean inflates(FILE *file, gsize bytes) {
  guint8 in[1 << 14], out[1 << 16];
  z_stream stream = {0};
  int status = inflateInit(&stream);
  while (status == Z_OK) {
    if (stream.avail_in == 0) {
      stream.next_in = in;
      stream.avail_in = fread(in, 1, MIN(sizeof in, bytes - stream.total_in), file);
    }
    stream.next_out = out;
    stream.avail_out = sizeof out;
    status = inflate(&stream, Z_NO_FLUSH);
  }
  inflateEnd(&stream);
  return status == Z_STREAM_END;
}

/* matio reads past the end of a truncated file without a word, and never looks at a checksum. */
static gboolean is_whole(const char *path, gboolean check_sums) {
  g_autoptr(FILE) file = g_fopen(path, "rbe");
  gboolean big_endian;
  if (!read_classic_header(file, &big_endian))
    return FALSE;
  for (guint32 tag[2]; fread(tag, sizeof tag, 1, file);) {
    guint32 type = big_endian ? GUINT32_FROM_BE(tag[0]) : GUINT32_FROM_LE(tag[0]);
    guint32 bytes = big_endian ? GUINT32_FROM_BE(tag[1]) : GUINT32_FROM_LE(tag[1]);
    off_t last = ftello(file) + bytes - 1;
    if (bytes == 0 || (check_sums && type == MAT_T_COMPRESSED && !inflates(file, bytes)) ||
        fseeko(file, last, SEEK_SET) != 0 || fgetc(file) == EOF)
      return FALSE;
  }
  return TRUE;
}

static void ignore_message(G_GNUC_UNUSED int level, G_GNUC_UNUSED char *message) {}

static mat_t *open_classic(const char *path, GError **error) {
  Mat_LogInitFunc("", ignore_message);
  mat_t *file = is_whole(path, FALSE) ? Mat_Open(path, MAT_ACC_RDONLY) : NULL;
  if (!file)
    fail_damaged(error);
  return file;
}

GPtrArray *tc_mat_file_find(const char *path, const char *const *names, GError **error) {
  gboolean is_classic = tc_mat_file_is_classic(path);
  g_autoptr(mat_t) classic = is_classic ? open_classic(path, error) : NULL;
  g_auto(TcH5) file = is_classic ? H5I_INVALID_HID : tc_h5_open(path, error);
  if (!classic && file < 0)
    return NULL;
  GPtrArray *found = g_ptr_array_new();
  for (; *names; names++) {
    g_autoptr(matvar_t) variable = classic ? Mat_VarReadInfo(classic, *names) : NULL;
    if (variable || (!classic && tc_h5_exists(file, *names)))
      g_ptr_array_add(found, (gpointer)*names);
  }
  return found;
}

static gboolean fail_kind(const char *name, GError **error) {
  return tc_fail(error, TC_ERROR_UNSUPPORTED,
                 _("The variable “%s” is not an array of numbers with two to five axes"), name);
}

static gboolean describe_classic(TcMatVariable *variable, const char *path, const char *name,
                                 GError **error) {
  Storage *storage = variable->storage;
  storage->classic = open_classic(path, error);
  if (!storage->classic)
    return FALSE;
  const matvar_t *info = storage->loaded = Mat_VarReadInfo(storage->classic, name);
  if (!info || !info->dims)
    return fail_damaged(error);
  if (info->rank < 2 || info->rank > TC_MAT_MAX_RANK || info->class_type < MAT_C_DOUBLE ||
      info->class_type > MAT_C_UINT64)
    return fail_kind(name, error);
  double bytes = Mat_SizeOfClass(info->class_type);
  for (int axis = 0; axis < info->rank; axis++) {
    variable->sizes[axis] = (gint64)MIN(info->dims[axis], G_MAXINT64);
    bytes *= info->dims[axis];
  }
  variable->is_complex = info->isComplex != 0;
  if (bytes * (1 + variable->is_complex) > MAX_CLASSIC_BYTES)
    return tc_fail(error, TC_ERROR_TOO_LARGE,
                   _("The variable “%s” is past the limit of 2 GiB for this kind of MAT file; save "
                     "it with -v7.3"),
                   name);
  return TRUE;
}

static gboolean describe_hdf5(TcMatVariable *variable, const char *path, const char *name,
                              GError **error) {
  Storage *storage = variable->storage;
  storage->file = tc_h5_open(path, error);
  if (storage->file < 0 || (storage->dataset = tc_h5_open_dataset(storage->file, name, error)) < 0)
    return FALSE;
  hsize_t dims[H5S_MAX_RANK];
  int rank = tc_h5_get_shape(storage->dataset, dims);
  g_auto(TcH5) type = H5Dget_type(storage->dataset);
  H5T_class_t kind = H5Tget_class(type);
  variable->is_complex = kind == H5T_COMPOUND && H5Tget_member_index(type, "real") >= 0 &&
                         H5Tget_member_index(type, "imag") >= 0;
  if (rank < 2 || rank > TC_MAT_MAX_RANK ||
      !(variable->is_complex || kind == H5T_FLOAT || kind == H5T_INTEGER))
    return fail_kind(name, error);
  for (int axis = 0; axis < rank; axis++)
    variable->sizes[axis] = (gint64)MIN(dims[rank - 1 - axis], G_MAXINT64);
  return TRUE;
}

TcMatVariable *tc_mat_variable_open(const char *path, const char *name, GError **error) {
  g_autoptr(TcMatVariable) variable = g_new0(TcMatVariable, 1);
  const Storage closed = {.file = H5I_INVALID_HID, .dataset = H5I_INVALID_HID};
  variable->storage = g_memdup2(&closed, sizeof closed);
  for (int axis = 0; axis < TC_MAT_MAX_RANK; axis++)
    variable->sizes[axis] = 1;
  gboolean described = tc_mat_file_is_classic(path) ? describe_classic(variable, path, name, error)
                                                    : describe_hdf5(variable, path, name, error);
  return described ? g_steal_pointer(&variable) : NULL;
}

/* values[i * stride] = numbers[first + i] */
static void convert(enum matio_classes type, const void *numbers, gsize first, gsize count,
                    int stride, float *values) {
#define CONVERT(CLASS, Type)                                                                       \
  for (gsize i = 0; type == MAT_C_##CLASS && i < count; i++)                                       \
  values[i * stride] = (float)((const Type *)numbers)[first + i]
  CONVERT(DOUBLE, double);
  CONVERT(SINGLE, float);
  CONVERT(INT8, gint8);
  CONVERT(UINT8, guint8);
  CONVERT(INT16, gint16);
  CONVERT(UINT16, guint16);
  CONVERT(INT32, gint32);
  CONVERT(UINT32, guint32);
  CONVERT(INT64, gint64);
  CONVERT(UINT64, guint64);
#undef CONVERT
}

static gboolean read_classic(Storage *storage, gint64 index, TcArray *values) {
  matvar_t *loaded = storage->loaded;
  if (!loaded->data && (!is_whole(Mat_GetFilename(storage->classic), TRUE) ||
                        Mat_VarReadDataAll(storage->classic, loaded) != 0 || !loaded->data))
    return FALSE;
  gsize count = values->count, first = index * count;
  if (loaded->nbytes < (first + count) * Mat_SizeOfClass(loaded->class_type))
    return FALSE;
  if (!loaded->isComplex) {
    convert(loaded->class_type, loaded->data, first, count, 1, values->f32);
    return TRUE;
  }
  const mat_complex_split_t *parts = loaded->data;
  convert(loaded->class_type, parts->Re, first, count, 2, values->f32);
  convert(loaded->class_type, parts->Im, first, count, 2, values->f32 + 1);
  return TRUE;
}

static TcH5 new_element_type(gboolean is_complex) {
  if (!is_complex)
    return H5Tcopy(H5T_NATIVE_FLOAT);
  TcH5 pair = H5Tcreate(H5T_COMPOUND, sizeof(float complex));
  H5Tinsert(pair, "real", 0, H5T_NATIVE_FLOAT);
  H5Tinsert(pair, "imag", sizeof(float), H5T_NATIVE_FLOAT);
  return pair;
}

static gboolean read_hdf5(TcMatVariable *variable, int rank, gint64 index, TcArray *values) {
  Storage *storage = variable->storage;
  g_auto(TcH5) stored = H5Dget_space(storage->dataset);
  int stored_rank = H5Sget_simple_extent_ndims(stored);
  hsize_t start[TC_MAT_MAX_RANK] = {0}, count[TC_MAT_MAX_RANK];
  for (int axis = 0; axis < stored_rank; axis++) {
    count[stored_rank - 1 - axis] = axis < rank ? variable->sizes[axis] : 1;
    if (axis >= rank) {
      start[stored_rank - 1 - axis] = index % variable->sizes[axis];
      index /= variable->sizes[axis];
    }
  }
  H5Sselect_hyperslab(stored, H5S_SELECT_SET, start, NULL, count, NULL);
  g_auto(TcH5) memory = H5Screate_simple(stored_rank, count, NULL);
  g_auto(TcH5) element = new_element_type(variable->is_complex);
  return H5Sget_select_npoints(stored) == (hssize_t)values->count &&
         H5Dread(storage->dataset, element, memory, stored, H5P_DEFAULT, values->data) >= 0;
}

gboolean tc_mat_variable_read(TcMatVariable *variable, int rank, gint64 index, TcArray *values,
                              GError **error) {
  g_return_val_if_fail(values->type == (variable->is_complex ? TC_C32 : TC_F32), FALSE);
  Storage *storage = variable->storage;
  gboolean read = storage->classic ? read_classic(storage, index, values)
                                   : read_hdf5(variable, rank, index, values);
  return read || fail_damaged(error);
}

void tc_mat_variable_free(TcMatVariable *variable) {
  Storage *storage = variable->storage;
  g_clear_pointer(&storage->loaded, Mat_VarFree);
  g_clear_pointer(&storage->classic, Mat_Close);
  tc_h5_close(storage->dataset);
  tc_h5_close(storage->file);
  g_free(storage);
  g_free(variable);
}
