#include "io/dicom/tc-dicom-mr.h"

#include <math.h>

#define SERIES_NUMBER 9001
#define WHITE_QUANTILE 0.995

/* Value = stored * slope + intercept, the same in all images. */
typedef struct {
  double slope, intercept, white;
} Scale;

static TcArray *real_values(const TcArray *images) {
  return images->type == TC_C32 ? tc_array_magnitude(images) : tc_array_ref(images);
}

static Scale find_scale(const TcDicomExport *result) {
  double lowest = 0, highest = 0, white = 0;
  for (int slice = 0; slice < result->geometry->slices; slice++) {
    g_autoptr(TcArray) values = real_values(result->images[slice]);
    for (gsize i = 0; i < values->count; i++) {
      lowest = MIN(lowest, values->f32[i]);
      highest = MAX(highest, values->f32[i]);
    }
    white = fmax(white, tc_quantile(values->f32, values->count, WHITE_QUANTILE));
  }
  return (Scale){highest > lowest ? (highest - lowest) / G_MAXUINT16 : 1, lowest, white};
}

static void set_pixels(TcItem *top, const TcGeometry *geometry, const float *values, Scale scale) {
  gsize count = (gsize)geometry->nx * geometry->ny;
  g_autofree guint16 *stored = g_new(guint16, count);
  for (gsize i = 0; i < count; i++)
    stored[i] = lround((values[i] - scale.intercept) / scale.slope);
  tc_item_set_grey_pixels(top, geometry, 16, stored, count * sizeof *stored);
  tc_item_set_decimals(top, "RescaleSlope", &scale.slope, 1);
  tc_item_set_decimals(top, "RescaleIntercept", &scale.intercept, 1);
  tc_item_set(top, "RescaleType", "US");

  /* The standard's default window function allows no width below 1. */
  double width = scale.white - scale.intercept;
  if (width >= 1) {
    tc_item_set_decimals(top, "WindowCenter", (double[]){scale.intercept + width / 2}, 1);
    tc_item_set_decimals(top, "WindowWidth", &width, 1);
  }
}

/* "RM", research mode, is the only sequence that claims nothing. */
static void set_acquisition(TcItem *top, const TcDicomExport *result) {
  tc_item_set(top, "ImageType", "DERIVED\\SECONDARY\\M");
  tc_item_set(top, "DerivationDescription",
              result->reconstructed ? "Reconstructed from k-space"
                                    : "Converted from images that were not DICOM");
  tc_item_set(top, "ImageComments",
              result->geometry->oriented ? TC_DICOM_CAUTION
                                         : TC_DICOM_CAUTION
                  " Position and orientation in the patient are unknown; "
                  "those stated only keep the slices together.");
  tc_item_set(top, "BodyPartExamined", "HEART");
  tc_item_set(top, "ScanningSequence", "RM");
  tc_item_set(top, "SequenceVariant", "NONE");
  tc_item_set(top, "MRAcquisitionType", "2D");
  const char *const unknown[] = {"PatientPosition", "RepetitionTime", "EchoTime", "EchoTrainLength",
                                 "SliceThickness"};
  for (gsize i = 0; i < G_N_ELEMENTS(unknown); i++)
    tc_item_set(top, unknown[i], NULL);
}

static void set_timing(TcItem *top, const TcDicomExport *result, int frame) {
  const TcGeometry *geometry = result->geometry;
  tc_item_set(top, "ScanOptions", isfinite(geometry->frame_ms) ? "CG" : NULL);
  tc_item_set_decimals(top, "TriggerTime", (double[]){frame * geometry->frame_ms}, 1);
  tc_item_set_integer(top, "CardiacNumberOfImages", geometry->frames);
  tc_item_set_integer(top, "TemporalPositionIdentifier", frame + 1);
  tc_item_set_integer(top, "NumberOfTemporalPositions", geometry->frames);
  if (result->patient->heart_rate_bpm >= 1)
    tc_item_set_integer(top, "NominalInterval", lround(60000 / result->patient->heart_rate_bpm));
}

static gboolean write_slice(TcDicomWriter *writer, int slice, const char *series_uid, Scale scale,
                            GError **error) {
  const TcDicomExport *result = writer->result;
  const TcGeometry *geometry = result->geometry;
  const TcSeries series = {TC_DICOM_MR_CLASS, "MR", SERIES_NUMBER,
                           geometry->oriented ? "Tricine cine" : TC_DICOM_UNORIENTED};
  TcSourceSlice *source = &writer->source->slices[slice];
  g_autoptr(TcArray) values = real_values(result->images[slice]);

  source->resampled = FALSE;
  for (int frame = 0; frame < geometry->frames; frame++) {
    source->images[frame] = (TcImageReference){.series_uid = series_uid};
    g_autoptr(TcDataset) dataset = tc_writer_begin(
        writer, &series, slice * geometry->frames + frame + 1, &source->images[frame]);
    TcItem *top = tc_dataset_top(dataset);
    tc_writer_set_frame_of_reference(writer, top);
    tc_writer_set_pixel_spacing(writer, top);
    tc_writer_set_orientation(writer, top);
    tc_item_set_decimals(top, "ImagePositionPatient", source->origin_mm, 3);
    tc_item_set_decimals(top, "SpacingBetweenSlices", &geometry->spacing_mm[2], 1);
    set_acquisition(top, result);
    set_timing(top, result, frame);
    set_pixels(top, geometry, tc_array_at(values, frame), scale);

    g_autofree char *name = g_strdup_printf("mr-%02d-%02d.dcm", slice + 1, frame + 1);
    if (!tc_writer_save(writer, dataset, name, error))
      return FALSE;
  }
  return TRUE;
}

gboolean tc_dicom_write_images(TcDicomWriter *writer, GError **error) {
  const char *series_uid = tc_writer_new_uid(writer);
  Scale scale = find_scale(writer->result);
  for (int slice = 0; slice < writer->source->count; slice++)
    if (!write_slice(writer, slice, series_uid, scale, error))
      return FALSE;
  return TRUE;
}
