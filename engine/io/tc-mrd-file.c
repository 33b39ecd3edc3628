#include "io/tc-mrd-file.h"

#include "base/tc-error.h"
#include "io/tc-hdf5.h"

#include <glib/gi18n.h>

#define HEADERS_AT_A_TIME 1024
#define SAMPLES_AT_A_TIME 64

struct TcMrdFile {
  TcH5 file;
  GPtrArray *groups;
  gsize readouts; /* in all groups */
};

typedef struct {
  const char *name;
  gsize offset, bytes;
  hsize_t count; /* more than 1 makes an array */
  gboolean is_float;
} Field;

#define FIELD(name, Record, member, count, is_float)                                               \
  { name, offsetof(Record, member), sizeof(((Record *)NULL)->member), count, is_float }
#define NUMBER(name, member) FIELD(name, TcMrdReadout, member, 1, FALSE)
#define VECTOR(name, member) FIELD(name, TcMrdReadout, member, 3, TRUE)
#define COUNTER(name, member) FIELD(name, TcMrdCounters, member, 1, FALSE)

static const Field header_fields[] = {
    NUMBER("flags", flags),
    NUMBER("acquisition_time_stamp", time_stamp),
    FIELD("physiology_time_stamp", TcMrdReadout, trigger_stamps, 3, FALSE),
    NUMBER("number_of_samples", samples),
    NUMBER("active_channels", channels),
    NUMBER("discard_pre", discard_before),
    NUMBER("discard_post", discard_after),
    NUMBER("center_sample", centre_sample),
    NUMBER("encoding_space_ref", encoding),
    VECTOR("position", position_mm),
    VECTOR("read_dir", directions[0]),
    VECTOR("phase_dir", directions[1]),
    VECTOR("slice_dir", directions[2]),
    {0},
};

static const Field counter_fields[] = {
    COUNTER("kspace_encode_step_1", ky),
    COUNTER("kspace_encode_step_2", kz),
    COUNTER("average", average),
    COUNTER("slice", slice),
    COUNTER("contrast", contrast),
    COUNTER("phase", phase),
    COUNTER("repetition", repetition),
    COUNTER("set", set),
    {0},
};

static TcH5 new_compound(gsize bytes, const Field *fields) {
  TcH5 compound = H5Tcreate(H5T_COMPOUND, bytes);
  for (const Field *field = fields; field->name; field++) {
    g_auto(TcH5) number = H5Tcopy(field->is_float ? H5T_NATIVE_FLOAT : H5T_NATIVE_UINT16);
    H5Tset_precision(number, 8 * field->bytes / field->count);
    g_auto(TcH5) type =
        field->count > 1 ? H5Tarray_create2(number, 1, &field->count) : H5Tcopy(number);
    H5Tinsert(compound, field->name, field->offset, type);
  }
  return compound;
}

/* A record of which only the member `name` is wanted. */
static TcH5 new_record(const char *name, TcH5 member) {
  TcH5 record = H5Tcreate(H5T_COMPOUND, H5Tget_size(member));
  H5Tinsert(record, name, 0, member);
  return record;
}

static TcH5 get_member(TcH5 compound, const char *name) {
  int index = H5Tget_member_index(compound, name);
  return index < 0 ? H5I_INVALID_HID : H5Tget_member_type(compound, index);
}

static gboolean has_fields(TcH5 compound, const Field *fields) {
  while (fields->name && H5Tget_member_index(compound, fields->name) >= 0)
    fields++;
  return !fields->name;
}

/* HDF5 matches members by name, and says nothing of one that the file lacks. */
static gboolean holds_readouts(TcH5 dataset) {
  g_auto(TcH5) record = H5Dget_type(dataset);
  g_auto(TcH5) header = get_member(record, "head");
  g_auto(TcH5) counters = get_member(header, "idx");
  g_auto(TcH5) samples = get_member(record, "data");
  return has_fields(header, header_fields) && has_fields(counters, counter_fields) &&
         H5Tget_class(samples) == H5T_VLEN;
}

static gboolean fail_damaged(GError **error) {
  return tc_fail(error, TC_ERROR_INVALID, _("The MRD readouts are damaged or cut short"));
}

static gboolean read_headers(TcH5 dataset, GArray *readouts, GError **error) {
  g_auto(TcH5) header = new_compound(sizeof(TcMrdReadout), header_fields);
  g_auto(TcH5) counters = new_compound(sizeof(TcMrdCounters), counter_fields);
  H5Tinsert(header, "idx", offsetof(TcMrdReadout, counters), counters);
  g_auto(TcH5) record = new_record("head", header);
  g_auto(TcH5) stored = H5Dget_space(dataset);
  for (hsize_t first = 0; first < readouts->len; first += HEADERS_AT_A_TIME) {
    hsize_t count = MIN(HEADERS_AT_A_TIME, readouts->len - first);
    g_auto(TcH5) memory = H5Screate_simple(1, &count, NULL);
    TcMrdReadout *batch = &g_array_index(readouts, TcMrdReadout, first);
    H5Sselect_hyperslab(stored, H5S_SELECT_SET, &first, NULL, &count, NULL);
    /* Records that were announced but never written read as zeros. */
    if (H5Dread(dataset, record, memory, stored, H5P_DEFAULT, batch) < 0 ||
        (batch[count - 1].flags == 0 && batch[count - 1].samples == 0))
      return fail_damaged(error);
  }
  return TRUE;
}

static TcH5 open_readouts(TcMrdFile *file, const TcMrdGroup *group, GError **error) {
  g_autofree char *name = g_strconcat(group->name, "/data", NULL);
  return tc_h5_open_dataset(file->file, name, error);
}

static gboolean read_group(TcMrdFile *file, TcMrdGroup *group, GError **error) {
  g_autofree char *xml_name = g_strconcat(group->name, "/xml", NULL);
  group->xml = tc_h5_read_text(file->file, xml_name, error);
  g_auto(TcH5) dataset = group->xml ? open_readouts(file, group, error) : H5I_INVALID_HID;
  if (dataset < 0)
    return FALSE;
  hsize_t dims[H5S_MAX_RANK];
  if (tc_h5_get_shape(dataset, dims) != 1 || !holds_readouts(dataset))
    return fail_damaged(error);
  if (dims[0] > TC_MRD_MAX_READOUTS - file->readouts)
    return tc_fail(error, TC_ERROR_TOO_LARGE, _("The file has more than the limit of %d readouts"),
                   TC_MRD_MAX_READOUTS);
  file->readouts += dims[0];
  g_array_set_size(group->readouts, dims[0]);
  return read_headers(dataset, group->readouts, error);
}

static herr_t collect_name(hid_t file, const char *name, G_GNUC_UNUSED const H5L_info_t *link,
                           void *names) {
  g_auto(TcH5) group = tc_h5_open_group(file, name, NULL);
  if (group >= 0 && tc_h5_exists(group, "xml") && tc_h5_exists(group, "data"))
    g_ptr_array_add(names, g_strdup(name));
  return ((GPtrArray *)names)->len > TC_MRD_MAX_GROUPS;
}

static GPtrArray *list_groups(TcH5 file) {
  GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
  H5Literate(file, H5_INDEX_NAME, H5_ITER_INC, NULL, collect_name, names);
  return names;
}

gboolean tc_mrd_file_recognise(const char *path) {
  g_auto(TcH5) file = tc_h5_open(path, NULL);
  g_autoptr(GPtrArray) names = list_groups(file);
  return names->len > 0;
}

static void group_free(gpointer data) {
  TcMrdGroup *group = data;
  g_free(group->name);
  g_free(group->xml);
  g_array_unref(group->readouts);
  g_free(group);
}

TcMrdFile *tc_mrd_file_open(const char *path, GError **error) {
  g_autoptr(TcMrdFile) file = g_new0(TcMrdFile, 1);
  file->groups = g_ptr_array_new_with_free_func(group_free);
  file->file = tc_h5_open(path, error);
  if (file->file < 0)
    return NULL;
  g_autoptr(GPtrArray) names = list_groups(file->file);
  if (names->len > TC_MRD_MAX_GROUPS) {
    g_set_error(error, TC_ERROR, TC_ERROR_TOO_LARGE,
                _("The file has more than the limit of %d measurements"), TC_MRD_MAX_GROUPS);
    return NULL;
  }
  for (guint i = 0; i < names->len; i++) {
    TcMrdGroup *group = g_new0(TcMrdGroup, 1);
    group->name = g_steal_pointer(&names->pdata[i]);
    group->readouts = g_array_new(FALSE, TRUE, sizeof(TcMrdReadout));
    g_ptr_array_add(file->groups, group);
    if (!read_group(file, group, error))
      return NULL;
  }
  return g_steal_pointer(&file);
}

const GPtrArray *tc_mrd_file_get_groups(const TcMrdFile *file) {
  return file->groups;
}

gboolean tc_mrd_file_read(TcMrdFile *file, const TcMrdGroup *group, const GPtrArray *readouts,
                          TcMrdReceive receive, gpointer data, GError **error) {
  g_auto(TcH5) dataset = open_readouts(file, group, error);
  if (dataset < 0)
    return FALSE;
  g_auto(TcH5) floats = H5Tvlen_create(H5T_NATIVE_FLOAT);
  g_auto(TcH5) record = new_record("data", floats);
  g_auto(TcH5) stored = H5Dget_space(dataset);
  for (guint first = 0; first < readouts->len; first += SAMPLES_AT_A_TIME) {
    TcMrdReadout **batch = (TcMrdReadout **)readouts->pdata + first;
    hsize_t count = MIN(SAMPLES_AT_A_TIME, readouts->len - first), indices[SAMPLES_AT_A_TIME];
    for (hsize_t i = 0; i < count; i++)
      indices[i] = batch[i] - &g_array_index(group->readouts, TcMrdReadout, 0);
    H5Sselect_elements(stored, H5S_SELECT_SET, count, indices);
    g_auto(TcH5) memory = H5Screate_simple(1, &count, NULL);
    hvl_t samples[SAMPLES_AT_A_TIME] = {0};
    if (H5Dread(dataset, record, memory, stored, H5P_DEFAULT, samples) < 0)
      return fail_damaged(error);
    hsize_t done = 0;
    for (; done < count && samples[done].len == 2UL * batch[done]->channels * batch[done]->samples;
         done++)
      receive(first + done, batch[done], samples[done].p, data);
    H5Dvlen_reclaim(record, memory, H5P_DEFAULT, samples);
    if (done < count)
      return tc_fail(error, TC_ERROR_INVALID,
                     _("Readout %d does not hold the number of samples that its header states"),
                     (int)indices[done] + 1);
  }
  return TRUE;
}

void tc_mrd_file_free(TcMrdFile *file) {
  tc_h5_close(file->file);
  g_ptr_array_unref(file->groups);
  g_free(file);
}
