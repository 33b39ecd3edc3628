#include "io/dicom/tc-dicom-seg.h"

#include <math.h>

#define SEGMENTATION_CLASS "1.2.840.10008.5.1.4.1.1.66.4"
#define SEGMENTS (TC_N_LABELS - 1)

/* Each phase has a series of its own, since viewers place segments by position alone. */
static const struct {
  TcSeries series;
  const char *label, *file_name;
} KINDS[TC_DICOM_N_PHASES] = {
    [TC_DICOM_ED] = {{SEGMENTATION_CLASS, "SEG", 9002, "Tricine masks at end-diastole"},
                     "ED",
                     "seg-ed.dcm"},
    [TC_DICOM_ES] = {{SEGMENTATION_CLASS, "SEG", 9003, "Tricine masks at end-systole"},
                     "ES",
                     "seg-es.dcm"},
};

/* The window's blue, yellow and vermilion, as CIELab scaled to 16 bits.
 */
static const char *const COLOURS[TC_N_LABELS] = {
    [TC_LABEL_RV] = "42588\\29772\\20354",
    [TC_LABEL_MYOCARDIUM] = "58687\\30719\\52167",
    [TC_LABEL_LV] = "38439\\48029\\49057",
};

static void add_dimension(TcItem *top, const char *uid, const char *attribute, const char *group) {
  TcItem *index = tc_item_append(top, "DimensionIndexSequence");
  tc_item_set(index, "DimensionOrganizationUID", uid);
  tc_item_set(index, "DimensionIndexPointer", attribute);
  tc_item_set(index, "FunctionalGroupPointer", group);
}

/* Frames go by segment number, then by position. */
static void add_dimensions(TcItem *top, const char *uid) {
  tc_item_set(tc_item_append(top, "DimensionOrganizationSequence"), "DimensionOrganizationUID",
              uid);
  add_dimension(top, uid, "(0062,000b)", "(0062,000a)");
  add_dimension(top, uid, "(0020,0032)", "(0020,9113)");
}

static void add_segment(TcItem *top, TcLabel label, gboolean corrected) {
  TcItem *segment = tc_item_append(top, "SegmentSequence");
  tc_item_set_integer(segment, "SegmentNumber", label);
  tc_item_set(segment, "SegmentLabel", tc_label_code(label).meaning);
  tc_item_set(segment, "SegmentAlgorithmType", corrected ? "SEMIAUTOMATIC" : "AUTOMATIC");
  tc_item_set(segment, "SegmentAlgorithmName", TC_DICOM_SOFTWARE);
  tc_item_set(segment, "RecommendedDisplayCIELabValue", COLOURS[label]);
  tc_item_append_code(segment, "SegmentedPropertyCategoryCodeSequence",
                      (TcCode){"91723000", "SCT", "Anatomical Structure"});
  tc_item_append_code(segment, "SegmentedPropertyTypeCodeSequence", tc_label_code(label));
}

/* A mask stands for the whole step between slices, so that its voxels add up to the volume. */
static void add_shared_groups(const TcDicomWriter *writer, TcItem *top) {
  const double *step_mm = &writer->result->geometry->spacing_mm[2];
  TcItem *shared = tc_item_append(top, "SharedFunctionalGroupsSequence");
  TcItem *measures = tc_item_append(shared, "PixelMeasuresSequence");
  tc_writer_set_pixel_spacing(writer, measures);
  tc_item_set_decimals(measures, "SliceThickness",
                       isfinite(*step_mm) ? step_mm : &writer->source->thickness_mm, 1);
  tc_item_set_decimals(measures, "SpacingBetweenSlices", step_mm, 1);
  tc_writer_set_orientation(writer, tc_item_append(shared, "PlaneOrientationSequence"));
}

static void add_frame(TcItem *top, const TcSourceSlice *source, int slice, int frame,
                      TcLabel label) {
  TcItem *groups = tc_item_append(top, "PerFrameFunctionalGroupsSequence");
  g_autofree char *indices = g_strdup_printf("%d\\%d", label, slice + 1);
  tc_item_set(tc_item_append(groups, "FrameContentSequence"), "DimensionIndexValues", indices);
  tc_item_set_decimals(tc_item_append(groups, "PlanePositionSequence"), "ImagePositionPatient",
                       source->origin_mm, 3);
  tc_item_set_integer(tc_item_append(groups, "SegmentIdentificationSequence"),
                      "ReferencedSegmentNumber", label);

  TcItem *derivation = tc_item_append(groups, "DerivationImageSequence");
  tc_item_append_code(derivation, "DerivationCodeSequence",
                      (TcCode){"113076", "DCM", "Segmentation"});
  TcItem *image =
      tc_item_append_reference(derivation, "SourceImageSequence", &source->images[frame]);
  tc_item_set(image, "SpatialLocationsPreserved", source->resampled ? "NO" : "YES");
  tc_item_append_code(image, "PurposeOfReferenceCodeSequence",
                      (TcCode){"121322", "DCM", "Source image for image processing operation"});
}

/* Bits are packed lowest first, and run on across rows and frames with no padding. */
static void set_masks(TcItem *top, const TcGeometry *geometry, const TcArray *labels) {
  gsize size = (SEGMENTS * labels->count + 15) / 16 * 2;
  g_autofree guint8 *bits = g_malloc0(size);
  for (gsize i = 0; i < labels->count; i++) {
    if (labels->u8[i] == TC_LABEL_NONE || labels->u8[i] >= TC_N_LABELS)
      continue;
    gsize bit = (labels->u8[i] - 1) * labels->count + i;
    bits[bit / 8] |= 1 << bit % 8;
  }
  tc_item_set_integer(top, "NumberOfFrames", SEGMENTS * geometry->slices);
  tc_item_set_grey_pixels(top, geometry, 1, bits, size);
}

gboolean tc_dicom_write_segmentation(TcDicomWriter *writer, TcDicomPhaseKind kind,
                                     TcImageReference *written, GError **error) {
  const TcDicomPhase *phase = tc_dicom_phase(writer->result, kind);
  const char *lossy = g_hash_table_lookup(writer->source->attributes, "LossyImageCompression");
  g_autoptr(TcDataset) dataset = tc_writer_begin(writer, &KINDS[kind].series, 1, written);
  TcItem *top = tc_dataset_top(dataset);

  tc_writer_set_frame_of_reference(writer, top);
  tc_item_set(top, "BodyPartExamined", "HEART");
  tc_item_set(top, "ImageType", "DERIVED\\PRIMARY");
  tc_item_set(top, "SegmentationType", "BINARY");
  tc_item_set(top, "SegmentsOverlap", "NO");
  tc_item_set(top, "ContentLabel", KINDS[kind].label);
  tc_item_set(top, "ContentDescription", TC_DICOM_CAUTION);
  tc_item_set(top, "ContentCreatorName", NULL);
  tc_item_set(top, "LossyImageCompression", g_strcmp0(lossy, "01") == 0 ? "01" : "00");

  g_autoptr(GArray) images = tc_writer_source_images(writer, phase->frame);
  tc_item_list_series(top, "ReferencedInstanceSequence", images);
  add_dimensions(top, tc_writer_new_uid(writer));
  add_shared_groups(writer, top);
  for (TcLabel label = TC_LABEL_RV; label < TC_N_LABELS; label++) {
    add_segment(top, label, phase->corrected);
    for (int slice = 0; slice < writer->source->count; slice++)
      add_frame(top, &writer->source->slices[slice], slice, phase->frame, label);
  }
  set_masks(top, writer->result->geometry, phase->labels);
  return tc_writer_save(writer, dataset, KINDS[kind].file_name, error);
}
