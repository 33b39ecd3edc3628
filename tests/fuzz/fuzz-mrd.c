/* The input is an XML header, a zero byte, and an array of TcMrdReadout. This file stands in for
 * tc-mrd-file.c, so that the search goes into Tricine's code and not into HDF5's. */
#include "tc-fuzz.h"

#include "base/tc-error.h"
#include "io/tc-mrd.h"

#include <string.h>

#define MAX_SAMPLES 4096

struct TcMrdFile {
  TcMrdGroup group;
  GPtrArray *groups;
};

const GPtrArray *tc_mrd_file_get_groups(const TcMrdFile *file) {
  return file->groups;
}

gboolean tc_mrd_file_read(G_GNUC_UNUSED TcMrdFile *file, G_GNUC_UNUSED const TcMrdGroup *group,
                          const GPtrArray *readouts, TcMrdReceive receive, gpointer data,
                          GError **error) {
  for (guint i = 0; i < readouts->len; i++) {
    const TcMrdReadout *readout = readouts->pdata[i];
    gsize count = (gsize)readout->channels * readout->samples;
    if (count > MAX_SAMPLES)
      return tc_fail(error, TC_ERROR_INVALID, "Too long");
    g_autofree float complex *samples = g_new(float complex, count);
    for (gsize sample = 0; sample < count; sample++)
      samples[sample] = (sample * sample + i) % 7 + I * readout->position_mm[0];
    receive(i, readout, samples, data);
  }
  return TRUE;
}

void tc_mrd_file_free(TcMrdFile *file) {
  g_free(file->group.xml);
  g_array_unref(file->group.readouts);
  g_ptr_array_unref(file->groups);
  g_free(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  gsize length = strnlen((const char *)data, size), start = MIN(length + 1, size);
  TcMrdFile *file = g_new(TcMrdFile, 1);
  file->group = (TcMrdGroup){"dataset", g_utf8_make_valid((const char *)data, length),
                             g_array_new(FALSE, FALSE, sizeof(TcMrdReadout))};
  g_array_append_vals(file->group.readouts, data + start, (size - start) / sizeof(TcMrdReadout));
  file->groups = g_ptr_array_new();
  g_ptr_array_add(file->groups, &file->group);
  GError *error = NULL;
  TcScan *scan = tc_mrd_open(file, NULL, &error);
  tc_fuzz_consume(scan, error);
  return 0;
}
