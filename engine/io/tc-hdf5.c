#include "io/tc-hdf5.h"

#include "base/tc-error.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <math.h>
#include <unistd.h>

#define LONGEST_TEXT (64 << 20)

/* HDF5 keeps one error handler for each thread. */
static void silence(void) {
  H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

static gboolean fail_to_read(const char *name, GError **error) {
  return tc_fail(error, TC_ERROR_INVALID, _("The file’s “%s” is missing or damaged"), name);
}

static gboolean check_written(gint64 status, const char *name, GError **error) {
  return status >= 0 || tc_fail(error, TC_ERROR_FAILED, _("“%s” could not be written"), name);
}

void tc_h5_close(TcH5 handle) {
  if (handle >= 0)
    H5Idec_ref(handle);
}

TcH5 tc_h5_share(TcH5 handle) {
  H5Iinc_ref(handle);
  return handle;
}

/* HDF5's own locks fail on some network drives, and no file is ever changed while it is read. */
static TcH5 new_file_access(void) {
  silence();
  H5PLset_loading_state(0);
  TcH5 access = H5Pcreate(H5P_FILE_ACCESS);
  H5Pset_file_locking(access, FALSE, TRUE);
  return access;
}

TcH5 tc_h5_open(const char *path, GError **error) {
  g_auto(TcH5) file_access = new_file_access();
  TcH5 file = H5Fopen(path, H5F_ACC_RDONLY, file_access);
  if (file >= 0)
    return file;
  g_autofree char *name = g_filename_display_name(path);
  if (access(path, R_OK) != 0)
    g_set_error(error, TC_ERROR, TC_ERROR_INVALID, _("“%s” cannot be read: %s"), name,
                g_strerror(errno));
  else
    g_set_error(error, TC_ERROR, TC_ERROR_INVALID, _("“%s” is truncated or is not an HDF5 file"),
                name);
  return H5I_INVALID_HID;
}

/* HDF5 takes files in memory that share a name for the same file. */
static TcH5 new_memory_access(char **name) {
  *name = g_uuid_string_random();
  TcH5 access = new_file_access();
  H5Pset_fapl_core(access, 1 << 20, FALSE);
  return access;
}

TcH5 tc_h5_open_bytes(GBytes *bytes, GError **error) {
  g_autofree char *name = NULL;
  g_auto(TcH5) access = new_memory_access(&name);
  H5Pset_file_image(access, (void *)g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
  TcH5 file = H5Fopen(name, H5F_ACC_RDONLY, access);
  if (file < 0)
    g_set_error(error, TC_ERROR, TC_ERROR_INVALID, _("The data is truncated or is not HDF5"));
  return file;
}

TcH5 tc_h5_create_in_memory(void) {
  g_autofree char *name = NULL;
  g_auto(TcH5) access = new_memory_access(&name);
  return H5Fcreate(name, H5F_ACC_TRUNC, H5P_DEFAULT, access);
}

GBytes *tc_h5_get_bytes(TcH5 file) {
  H5Fflush(file, H5F_SCOPE_LOCAL);
  gssize size = H5Fget_file_image(file, NULL, 0);
  g_assert(size > 0);
  void *image = g_malloc(size);
  H5Fget_file_image(file, image, size);
  return g_bytes_new_take(image, size);
}

TcH5 tc_h5_open_for_writing(const char *path, GError **error) {
  g_auto(TcH5) access = new_file_access();
  TcH5 file = H5Fopen(path, H5F_ACC_RDWR, access);
  g_autofree char *name = g_filename_display_name(path);
  check_written(file, name, error);
  return file;
}

static herr_t refuse_link(G_GNUC_UNUSED const char *parent_file,
                          G_GNUC_UNUSED const char *parent_group, G_GNUC_UNUSED const char *file,
                          G_GNUC_UNUSED const char *object, G_GNUC_UNUSED unsigned *flags,
                          G_GNUC_UNUSED hid_t access, G_GNUC_UNUSED void *data) {
  return -1;
}

static TcH5 new_link_access(void) {
  silence();
  TcH5 access = H5Pcreate(H5P_LINK_ACCESS);
  H5Pset_elink_cb(access, refuse_link, NULL);
  return access;
}

static TcH5 new_link_creation(void) {
  silence();
  TcH5 creation = H5Pcreate(H5P_LINK_CREATE);
  H5Pset_create_intermediate_group(creation, TRUE);
  return creation;
}

gboolean tc_h5_exists(TcH5 parent, const char *name) {
  g_auto(TcH5) access = new_link_access();
  return H5Lexists(parent, name, access) > 0;
}

static gboolean is_stored_inside(TcH5 dataset) {
  g_auto(TcH5) creation = H5Dget_create_plist(dataset);
  return H5Pget_layout(creation) != H5D_VIRTUAL && H5Pget_external_count(creation) == 0;
}

static TcH5 open_object(TcH5 parent, const char *name, H5I_type_t type, GError **error) {
  g_auto(TcH5) access = new_link_access();
  TcH5 object = H5Oopen(parent, name, access);
  if (object >= 0 && H5Iget_type(object) == type && (type == H5I_GROUP || is_stored_inside(object)))
    return object;
  tc_h5_close(object);
  fail_to_read(name, error);
  return H5I_INVALID_HID;
}

TcH5 tc_h5_open_group(TcH5 parent, const char *name, GError **error) {
  return open_object(parent, name, H5I_GROUP, error);
}

TcH5 tc_h5_open_dataset(TcH5 parent, const char *name, GError **error) {
  return open_object(parent, name, H5I_DATASET, error);
}

TcH5 tc_h5_create_group(TcH5 parent, const char *name, GError **error) {
  silence();
  g_auto(TcH5) links = new_link_creation();
  TcH5 group = H5Gcreate2(parent, name, links, H5P_DEFAULT, H5P_DEFAULT);
  check_written(group, name, error);
  return group;
}

int tc_h5_get_shape(TcH5 dataset, hsize_t dims[H5S_MAX_RANK]) {
  g_auto(TcH5) space = H5Dget_space(dataset);
  return H5Sget_simple_extent_type(space) == H5S_NULL
             ? -1
             : H5Sget_simple_extent_dims(space, dims, NULL);
}

static gboolean holds_complex(TcH5 dataset) {
  g_auto(TcH5) type = H5Dget_type(dataset);
  return H5Tget_class(type) == H5T_COMPOUND && H5Tget_member_index(type, "r") >= 0 &&
         H5Tget_member_index(type, "i") >= 0;
}

gboolean tc_h5_is_complex(TcH5 parent, const char *name) {
  g_auto(TcH5) dataset = tc_h5_open_dataset(parent, name, NULL);
  return dataset >= 0 && holds_complex(dataset);
}

static TcH5 new_element_type(TcType type) {
  if (type != TC_C32)
    return H5Tcopy(type == TC_U8    ? H5T_NATIVE_UINT8
                   : type == TC_I32 ? H5T_NATIVE_INT32
                                    : H5T_NATIVE_FLOAT);
  TcH5 pair = H5Tcreate(H5T_COMPOUND, sizeof(float complex));
  H5Tinsert(pair, "r", 0, H5T_NATIVE_FLOAT);
  H5Tinsert(pair, "i", sizeof(float), H5T_NATIVE_FLOAT);
  return pair;
}

static gboolean check_shape(TcH5 dataset, const char *name, int rank, const int *wanted, gsize most,
                            int *dims, GError **error) {
  hsize_t found[H5S_MAX_RANK];
  gboolean fits = tc_h5_get_shape(dataset, found) == rank;
  double count = 1;
  for (int axis = 0; fits && axis < rank; axis++) {
    dims[axis] = (int)MIN(found[axis], G_MAXINT);
    fits = found[axis] < G_MAXINT && (!wanted || wanted[axis] < 0 || wanted[axis] == dims[axis]);
    count *= dims[axis];
  }
  if (!fits)
    return tc_fail(error, TC_ERROR_INVALID, _("The file’s “%s” has the wrong shape"), name);
  return count <= most ||
         tc_fail(error, TC_ERROR_TOO_LARGE, _("The file’s “%s” is too large"), name);
}

TcArray *tc_h5_read_array(TcH5 parent, const char *name, TcType type, int rank, const int *dims,
                          gsize most, GError **error) {
  g_auto(TcH5) dataset = tc_h5_open_dataset(parent, name, error);
  int shape[TC_ARRAY_MAX_RANK] = {0};
  if (dataset < 0 || !check_shape(dataset, name, rank, dims, most, shape, error))
    return NULL;
  g_autoptr(TcArray) array = tc_array_new_shaped(type, rank, shape);
  g_auto(TcH5) element = new_element_type(type);
  if (holds_complex(dataset) != (type == TC_C32) ||
      H5Dread(dataset, element, H5S_ALL, H5S_ALL, H5P_DEFAULT, array->data) < 0) {
    fail_to_read(name, error);
    return NULL;
  }
  return g_steal_pointer(&array);
}

static gboolean write_dataset(TcH5 parent, const char *name, TcH5 type, int rank,
                              const hsize_t *dims, const void *data, gboolean compress,
                              GError **error) {
  g_auto(TcH5) links = new_link_creation();
  g_auto(TcH5) space = H5Screate_simple(rank, dims, NULL);
  g_auto(TcH5) creation = H5Pcreate(H5P_DATASET_CREATE);
  /* Without times, the same content gives the same bytes. */
  H5Pset_obj_track_times(creation, FALSE);
  if (compress) {
    H5Pset_chunk(creation, rank, dims);
    if (H5Tget_size(type) > 1)
      H5Pset_shuffle(creation);
    H5Pset_deflate(creation, 1);
  }
  TcH5 dataset = H5Dcreate2(parent, name, type, space, links, creation, H5P_DEFAULT);
  if (!check_written(dataset, name, error))
    return FALSE;
  herr_t written = H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data);
  herr_t closed = H5Dclose(dataset);
  return check_written(MIN(written, closed), name, error);
}

gboolean tc_h5_write_array(TcH5 parent, const char *name, const TcArray *array, gboolean compress,
                           GError **error) {
  hsize_t dims[TC_ARRAY_MAX_RANK];
  for (int axis = 0; axis < array->rank; axis++)
    dims[axis] = array->dims[axis];
  g_auto(TcH5) element = new_element_type(array->type);
  return write_dataset(parent, name, element, array->rank, dims, array->data,
                       compress && array->count > 0, error);
}

GBytes *tc_h5_read_bytes(TcH5 parent, const char *name, gsize most, GError **error) {
  TcArray *array = tc_h5_read_array(parent, name, TC_U8, 1, NULL, most, error);
  if (!array)
    return NULL;
  return g_bytes_new_with_free_func(array->data, array->count, (GDestroyNotify)tc_array_unref,
                                    array);
}

gboolean tc_h5_write_bytes(TcH5 parent, const char *name, GBytes *bytes, GError **error) {
  hsize_t size = g_bytes_get_size(bytes);
  return write_dataset(parent, name, H5T_NATIVE_UINT8, 1, &size, g_bytes_get_data(bytes, NULL),
                       FALSE, error);
}

static TcH5 new_text_type(void) {
  TcH5 type = H5Tcopy(H5T_C_S1);
  H5Tset_size(type, H5T_VARIABLE);
  H5Tset_cset(type, H5T_CSET_UTF8);
  return type;
}

static herr_t read_dataset(hid_t dataset, hid_t type, void *data) {
  return H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data);
}

/* One string of fixed or variable length, from a dataset or an attribute. */
static char *read_string(TcH5 object, TcH5 type, TcH5 space, herr_t (*read)(hid_t, hid_t, void *)) {
  gsize size = H5Tget_size(type);
  if (H5Tget_class(type) != H5T_STRING || H5Sget_simple_extent_npoints(space) != 1 ||
      size > LONGEST_TEXT)
    return NULL;
  if (H5Tis_variable_str(type) <= 0) {
    g_autofree char *fixed = g_malloc0(size + 1);
    return read(object, type, fixed) < 0 ? NULL : g_utf8_make_valid(fixed, -1);
  }
  char *variable = NULL;
  if (read(object, type, &variable) < 0)
    return NULL;
  char *text = g_utf8_make_valid(variable ? variable : "", -1);
  H5free_memory(variable);
  return text;
}

char *tc_h5_read_text(TcH5 parent, const char *name, GError **error) {
  g_auto(TcH5) dataset = tc_h5_open_dataset(parent, name, error);
  if (dataset < 0)
    return NULL;
  g_auto(TcH5) type = H5Dget_type(dataset);
  g_auto(TcH5) space = H5Dget_space(dataset);
  char *text = read_string(dataset, type, space, read_dataset);
  if (!text)
    fail_to_read(name, error);
  return text;
}

gboolean tc_h5_write_text(TcH5 parent, const char *name, const char *text, GError **error) {
  g_auto(TcH5) type = new_text_type();
  return write_dataset(parent, name, type, 0, NULL, &text, FALSE, error);
}

static TcH5 open_attribute(TcH5 object, const char *name) {
  silence();
  return H5Aexists(object, name) > 0 ? H5Aopen(object, name, H5P_DEFAULT) : H5I_INVALID_HID;
}

char *tc_h5_get_text(TcH5 object, const char *name) {
  g_auto(TcH5) attribute = open_attribute(object, name);
  if (attribute < 0)
    return NULL;
  g_auto(TcH5) type = H5Aget_type(attribute);
  g_auto(TcH5) space = H5Aget_space(attribute);
  return read_string(attribute, type, space, H5Aread);
}

gboolean tc_h5_get_numbers(TcH5 object, const char *name, double *values, int count) {
  g_auto(TcH5) attribute = open_attribute(object, name);
  if (attribute < 0)
    return FALSE;
  g_auto(TcH5) space = H5Aget_space(attribute);
  return H5Sget_simple_extent_npoints(space) == count &&
         H5Aread(attribute, H5T_NATIVE_DOUBLE, values) >= 0;
}

double tc_h5_get_number(TcH5 object, const char *name) {
  double value;
  return tc_h5_get_numbers(object, name, &value, 1) ? value : NAN;
}

gint64 tc_h5_get_integer(TcH5 object, const char *name, gint64 least, gint64 most,
                         gint64 fallback) {
  double value = tc_h5_get_number(object, name);
  gboolean whole = value == floor(value) && fabs(value) < 0x1p62;
  return whole && (gint64)value >= least && (gint64)value <= most ? (gint64)value : fallback;
}

static gboolean set_attribute(TcH5 object, const char *name, TcH5 type, hsize_t count,
                              const void *data, GError **error) {
  silence();
  if (H5Aexists(object, name) > 0 && !check_written(H5Adelete(object, name), name, error))
    return FALSE;
  if (!data)
    return TRUE;
  g_auto(TcH5) space = H5Screate_simple(count == 1 ? 0 : 1, &count, NULL);
  g_auto(TcH5) attribute = H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
  return check_written(attribute < 0 ? -1 : H5Awrite(attribute, type, data), name, error);
}

gboolean tc_h5_set_text(TcH5 object, const char *name, const char *text, GError **error) {
  g_auto(TcH5) type = new_text_type();
  return set_attribute(object, name, type, 1, text ? &text : NULL, error);
}

gboolean tc_h5_set_integer(TcH5 object, const char *name, gint64 value, GError **error) {
  return set_attribute(object, name, H5T_NATIVE_INT64, 1, &value, error);
}

gboolean tc_h5_set_number(TcH5 object, const char *name, double value, GError **error) {
  return tc_h5_set_numbers(object, name, &value, 1, error);
}

gboolean tc_h5_set_numbers(TcH5 object, const char *name, const double *values, int count,
                           GError **error) {
  return set_attribute(object, name, H5T_NATIVE_DOUBLE, count, values, error);
}
