/* What the objects of one export share: their patient, study and source images, and the pieces that
 * they are all built from. Their text is English in every locale. */
#pragma once

#include "io/dicom/tc-dicom-export.h"
#include "io/dicom/tc-dicom-source.h"

#define TC_DICOM_SOFTWARE "Tricine"
#define TC_DICOM_CAUTION "For research only; Tricine is not a medical device."

typedef struct {
  const TcDicomExport *result;
  TcDicomSource *source;
  GDateTime *now;
  const char *folder;
  GPtrArray *written; /* paths */
} TcDicomWriter;

typedef struct {
  const char *value, *scheme, *meaning;
} TcCode;

typedef struct {
  const char *class_uid, *modality;
  int number;
  const char *description;
} TcSeries;

/* The structure that a TcLabel stands for. */
TcCode tc_label_code(TcLabel label);

/* Lasts as long as the writer. */
const char *tc_writer_new_uid(TcDicomWriter *writer);

/* A data set with the patient, study, series, equipment and instance modules. It fills in
 * `reference`, whose series UID is kept if it has one. */
TcDataset *tc_writer_begin(TcDicomWriter *writer, const TcSeries *series, int instance_number,
                           TcImageReference *reference);

void tc_writer_set_frame_of_reference(const TcDicomWriter *writer, TcItem *top);
void tc_writer_set_pixel_spacing(const TcDicomWriter *writer, TcItem *item);
void tc_writer_set_orientation(const TcDicomWriter *writer, TcItem *item);

/* Of TcImageReference: the source image of each slice at that frame. */
GArray *tc_writer_source_images(const TcDicomWriter *writer, int frame);

gboolean tc_writer_save(TcDicomWriter *writer, TcDataset *dataset, const char *name,
                        GError **error);

void tc_item_set_integer(TcItem *item, const char *keyword, int value);

/* Leaves the attribute out if the first value is unknown. */
void tc_item_set_decimals(TcItem *item, const char *keyword, const double *values, int count);

/* Unsigned pixels of `bits` each, with all that describes them. */
void tc_item_set_grey_pixels(TcItem *top, const TcGeometry *geometry, int bits, const void *pixels,
                             gsize size);

void tc_item_append_code(TcItem *item, const char *keyword, TcCode code);

/* Adds an item that names the image, and its frame if it has one. */
TcItem *tc_item_append_reference(TcItem *item, const char *keyword, const TcImageReference *image);

/* Fills a ReferencedSeriesSequence with each series of `images` (TcImageReference), and the
 * sequence `instances_keyword` inside it with each instance, once. */
void tc_item_list_series(TcItem *item, const char *instances_keyword, const GArray *images);
