/* One examination as it comes in, whatever its format: a short-axis stack of either k-space lines
 * or fully sampled images. Opening reads the headers; slices are read on demand. */
#pragma once

#include "base/tc-geometry.h"
#include "base/tc-lines.h"

#include <gio/gio.h>

/* The size limits. A header that claims more is refused before any data is read. */
#define TC_MAX_MATRIX 1024
#define TC_MAX_SLICES 64
#define TC_MAX_FRAMES 256
#define TC_MAX_COILS 128
#define TC_MAX_SLICE_PIXELS (1 << 25)  /* x by y by frames */
#define TC_MAX_SLICE_SAMPLES (1 << 28) /* the same by coils */
#define TC_MAX_STACK_PIXELS (1 << 29)  /* x by y by frames by slices */

/* What a header may say of a patient and be believed. */
#define TC_MIN_HEIGHT_CM 20
#define TC_MAX_HEIGHT_CM 280
#define TC_MIN_WEIGHT_KG 0.3
#define TC_MAX_WEIGHT_KG 700

typedef enum {
  TC_SEX_UNKNOWN,
  TC_SEX_FEMALE,
  TC_SEX_MALE,
} TcSex;

/* Unknown numbers are NAN and unknown text is NULL. Name, id and date identify a person. */
typedef struct {
  char *name, *id;
  char *study_date; /* YYYY-MM-DD */
  TcSex sex;
  double height_cm, weight_kg, heart_rate_bpm;
} TcPatient;

/* A cine beside the stack, such as a four-chamber view. */
typedef struct {
  char *description;
  TcGeometry geometry; /* one slice */
  TcArray *images;     /* F32 [frame][y][x] */
} TcLongAxis;

typedef struct TcScan TcScan;

struct TcScan {
  const char *format; /* "BART", "DICOM", ...; not translated */
  TcGeometry geometry;
  TcPatient patient;
  int coils;              /* 0 where the scan is images */
  gboolean synthetic;     /* the phantom */
  gboolean simulated;     /* k-space that was computed from images */
  int ed_frame, es_frame; /* as the input states them, else -1 */
  TcArray *ed_labels;     /* U8 [slice][y][x], or NULL */
  TcArray *es_labels;
  GPtrArray *long_axes; /* of TcLongAxis, each from g_new() and owned */
  GPtrArray *notes;     /* choices made while reading, for the user to see, as in tc-note.h */
  char *dicom_source;   /* JSON: what a DICOM export needs to refer to its source, or NULL */
  char *path;           /* as given to tc_scan_open(), else NULL */
  GPtrArray *files;     /* of paths: what is read besides `path`, such as a BART header */
  GPtrArray *series;    /* of strings: the names for TcScanOptions, where a file offers a choice */
  guint chosen_series;  /* an index into those */

  /* A reader sets the one that fits `coils`. Call them through the functions below. */
  TcLines *(*read_lines)(TcScan *scan, int slice, GError **error);
  TcArray *(*read_images)(TcScan *scan, int slice, GError **error);
  /* Set where the fully sampled original of undersampled lines is known: F32 [frame][y][x]. */
  TcArray *(*read_reference)(TcScan *scan, int slice, GError **error);
  gpointer reader;
  GDestroyNotify free_reader;
};

typedef struct {
  const char *series;       /* which of several cines; NULL picks the short-axis stack */
  const double *spacing_mm; /* x, y, z, overruling the input's; or NULL */
} TcScanOptions;

gboolean tc_scan_check_size(gint64 nx, gint64 ny, gint64 slices, gint64 frames, gint64 coils,
                            GError **error);

/* For readers: everything unknown. Refuses a size past the limits. */
TcScan *tc_scan_new(const char *format, gint64 nx, gint64 ny, gint64 slices, gint64 frames,
                    gint64 coils, GError **error);

/* For readers: adds to the notes. */
void tc_scan_note(TcScan *scan, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* For readers: finds the series that the user asked for among `names`, or leaves `index` as it is
 * if `wanted` is NULL. */
gboolean tc_scan_find_series(GPtrArray *names, const char *wanted, guint *index, GError **error);

/* For readers: records the names, and notes the choice where there was one. */
void tc_scan_set_series(TcScan *scan, GPtrArray *names, guint chosen);

/* Recognises a file or folder by its content. `options` may be NULL. The input is only read.
 * Errors, of this and of the reading functions, begin with the path. */
TcScan *tc_scan_open(const char *path, const TcScanOptions *options, GError **error);

/* Prewhitened, every coil, all finite. One thread at a time. */
TcLines *tc_scan_read_lines(TcScan *scan, int slice, GError **error);

/* F32 or C32 [frame][y][x], all finite. One thread at a time. */
TcArray *tc_scan_read_images(TcScan *scan, int slice, GError **error);

/* Whether writing to `path` would overwrite a file that the scan is read from. */
gboolean tc_scan_reads_file(const TcScan *scan, const char *path);

void tc_patient_clear(TcPatient *patient);
void tc_long_axis_free(TcLongAxis *long_axis);
void tc_scan_free(TcScan *scan);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcScan, tc_scan_free)
