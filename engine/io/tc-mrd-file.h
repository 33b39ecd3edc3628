/* The records of an MRD file. It is read with HDF5 itself, since the format's own library opens
 * its input for writing. */
#pragma once

#include <complex.h>
#include <glib.h>

#define TC_MRD_MAX_READOUTS (1 << 20)
#define TC_MRD_MAX_GROUPS 64

#define TC_MRD_FLAG(number) (G_GUINT64_CONSTANT(1) << ((number)-1))
#define TC_MRD_FLAGS(first, last) (2 * TC_MRD_FLAG(last) - TC_MRD_FLAG(first))

typedef struct {
  guint16 ky, kz, average, slice, contrast, phase, repetition, set;
} TcMrdCounters;

/* The fields of an acquisition header that a cine needs. */
typedef struct {
  guint64 flags;
  guint32 time_stamp, trigger_stamps[3];
  guint16 samples, channels, discard_before, discard_after, centre_sample, encoding;
  float position_mm[3], directions[3][3]; /* LPS: the slice's centre; readout, phase and slice */
  TcMrdCounters counters;
} TcMrdReadout;

/* One measurement. */
typedef struct {
  char *name, *xml;
  GArray *readouts; /* of TcMrdReadout */
} TcMrdGroup;

typedef struct TcMrdFile TcMrdFile;

/* Whether an HDF5 file has a group with the two datasets of a measurement. */
gboolean tc_mrd_file_recognise(const char *path);

/* Reads all but the samples. */
TcMrdFile *tc_mrd_file_open(const char *path, GError **error);

/* Of TcMrdGroup; borrowed. */
const GPtrArray *tc_mrd_file_get_groups(const TcMrdFile *file);

/* Is lent the samples, [channel][sample], of the `position`th of the readouts asked for. */
typedef void (*TcMrdReceive)(guint position, const TcMrdReadout *readout,
                             const float complex *samples, gpointer data);

/* `readouts` point into `group`. */
gboolean tc_mrd_file_read(TcMrdFile *file, const TcMrdGroup *group, const GPtrArray *readouts,
                          TcMrdReceive receive, gpointer data, GError **error);

void tc_mrd_file_free(TcMrdFile *file);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcMrdFile, tc_mrd_file_free)
