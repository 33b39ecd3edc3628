#include "io/dicom/tc-dicom-image.h"

#include "base/tc-error.h"

#include <glib/gi18n.h>
#include <math.h>

static const char *const ENHANCED_CLASSES[] = {TC_DICOM_MR_CLASS ".1", TC_DICOM_MR_CLASS ".4",
                                               NULL};

/* Values of the image type that mark phase, real, imaginary and velocity images. */
static const char *const NOT_MAGNITUDE[] = {
    "P", "PHASE", "PHASE MAP", "R", "REAL", "I", "IMAGINARY", "VELOCITY", "VELOCITY MAP", NULL};

/* The places that describe one picture. A classic file has only `top`. */
typedef struct {
  TcItem *top, *shared, *own;
  GStringChunk *strings;
} Header;

static TcItem *functional_group(const Header *header, const char *sequence) {
  TcItem *item = tc_item_child(header->own, sequence, NULL);
  if (item == NULL)
    item = tc_item_child(header->shared, sequence, NULL);
  return item != NULL ? item : header->top;
}

static const char *keep_text(const Header *header, TcItem *item, const char *keyword) {
  g_autofree char *text = tc_item_text(item, keyword);
  return g_string_chunk_insert_const(header->strings, text != NULL ? text : "");
}

static const char *keep_joined(const Header *header, const char *const *parts) {
  g_autofree char *text = g_strjoinv("\n", (char **)parts);
  return g_string_chunk_insert_const(header->strings, text);
}

static double either(double first, double second) {
  return isnan(first) ? second : first;
}

static double positive(TcItem *item, const char *keyword, int index) {
  double value = tc_item_number(item, keyword, index);
  return value > 0 ? value : NAN;
}

static int counter(TcItem *item, const char *keyword) {
  double value = positive(item, keyword, 0);
  return value < G_MAXINT ? (int)value : 0;
}

static gboolean read_plane(const Header *header, TcPlane *plane) {
  TcItem *position = functional_group(header, "PlanePositionSequence");
  TcItem *orientation = functional_group(header, "PlaneOrientationSequence");
  TcItem *measures = functional_group(header, "PixelMeasuresSequence");

  plane->nx = counter(header->top, "Columns");
  plane->ny = counter(header->top, "Rows");
  for (int i = 0; i < 3; i++) {
    plane->origin_mm[i] = tc_item_number(position, "ImagePositionPatient", i);
    plane->axes[0][i] = tc_item_number(orientation, "ImageOrientationPatient", i);
    plane->axes[1][i] = tc_item_number(orientation, "ImageOrientationPatient", 3 + i);
  }
  /* The step between rows comes first. */
  double dx = positive(measures, "PixelSpacing", 1), dy = positive(measures, "PixelSpacing", 0);
  plane->scaled = dx > 0 && dy > 0;
  plane->spacing_mm[0] = plane->scaled ? dx : 1;
  plane->spacing_mm[1] = plane->scaled ? dy : 1;
  return plane->nx > 0 && plane->ny > 0 && tc_plane_complete(plane);
}

static void read_timing(const Header *header, TcDicomImage *image) {
  TcItem *top = header->top;
  TcItem *cardiac = functional_group(header, "CardiacSynchronizationSequence");
  TcItem *content = functional_group(header, "FrameContentSequence");
  TcItem *converted = functional_group(header, "UnassignedPerFrameConvertedAttributesSequence");

  image->trigger_ms = either(tc_item_number(cardiac, "NominalCardiacTriggerDelayTime", 0),
                             tc_item_number(converted, "TriggerTime", 0));
  image->beat_ms = either(
      either(positive(cardiac, "RRIntervalTimeNominal", 0), positive(top, "NominalInterval", 0)),
      either(positive(top, "CardiacRRIntervalSpecified", 0),
             60000 / positive(top, "HeartRate", 0)));
  image->stated_frames = counter(top, "CardiacNumberOfImages");
  image->stated_images = counter(top, "ImagesInAcquisition");
  image->series_number = counter(top, "SeriesNumber");
  image->acquisition_number = counter(top, "AcquisitionNumber");
  image->instance_number = counter(top, "InstanceNumber");
  image->temporal_index =
      MAX(counter(content, "TemporalPositionIndex"), counter(top, "TemporalPositionIdentifier"));
}

static void read_identity(const Header *header, TcDicomImage *image) {
  TcItem *top = header->top;
  image->study =
      keep_joined(header, (const char *[]){keep_text(header, top, "PatientID"),
                                           keep_text(header, top, "PatientName"),
                                           keep_text(header, top, "StudyInstanceUID"), NULL});
  image->class_uid = keep_text(header, top, "SOPClassUID");
  image->instance_uid = keep_text(header, top, "SOPInstanceUID");
  image->series_uid = keep_text(header, top, "SeriesInstanceUID");
  image->frame_of_reference_uid = keep_text(header, top, "FrameOfReferenceUID");
  image->description = keep_text(header, top, "SeriesDescription");
}

/* FALSE unless it is a grey magnitude image. */
static gboolean read_kind(const Header *header, TcDicomImage *image) {
  TcItem *top = header->top, *group = functional_group(header, "MRImageFrameTypeSequence");
  const char *type = keep_text(header, group, group != top ? "FrameType" : "ImageType");
  const char *component = keep_text(header, group, "ComplexImageComponent");
  g_auto(GStrv) values = g_strsplit(type, "\\", -1);
  for (char **value = values; *value != NULL; value++)
    if (g_strv_contains(NOT_MAGNITUDE, *value))
      return FALSE;

  image->derived = g_str_has_prefix(type, "DERIVED");
  image->technique =
      keep_joined(header, (const char *[]){type, keep_text(header, top, "ScanningSequence"),
                                           keep_text(header, top, "SequenceVariant"),
                                           keep_text(header, top, "EchoNumbers"), NULL});
  return !g_strv_contains(NOT_MAGNITUDE, component) && counter(top, "SamplesPerPixel") <= 1;
}

static gboolean add_image(const Header *header, const char *path, int frame, GPtrArray *images,
                          GError **error) {
  TcDicomImage image = {.path = g_string_chunk_insert_const(header->strings, path), .frame = frame};
  if (!read_kind(header, &image))
    return TRUE;
  if (!read_plane(header, &image.plane))
    return tc_fail(error, TC_ERROR_INVALID,
                   _("The image does not state its size, position and orientation"));
  read_identity(header, &image);
  read_timing(header, &image);

  TcItem *rescale = functional_group(header, "PixelValueTransformationSequence");
  double slope = tc_item_number(rescale, "RescaleSlope", 0);
  image.slope = fabs(slope) > 0 ? slope : 1;
  image.intercept = either(tc_item_number(rescale, "RescaleIntercept", 0), 0);
  image.thickness_mm =
      positive(functional_group(header, "PixelMeasuresSequence"), "SliceThickness", 0);
  g_ptr_array_add(images, g_memdup2(&image, sizeof image));
  return TRUE;
}

static gboolean add_frames(Header *header, const char *path, GPtrArray *images, GError **error) {
  int frames = 0;
  header->shared = tc_item_child(header->top, "SharedFunctionalGroupsSequence", NULL);
  while (
      (header->own = tc_item_child(header->top, "PerFrameFunctionalGroupsSequence", header->own)))
    if (!add_image(header, path, ++frames, images, error))
      return FALSE;
  if (frames != counter(header->top, "NumberOfFrames"))
    return tc_fail(error, TC_ERROR_INVALID, _("The file does not describe each of its frames"));
  return TRUE;
}

gboolean tc_dicom_images_read(const char *path, GPtrArray *images, GStringChunk *strings,
                              GError **error) {
  g_autoptr(TcDataset) dataset = tc_dataset_read_header(path, error);
  if (dataset == NULL)
    return FALSE;

  Header header = {.top = tc_dataset_top(dataset), .strings = strings};
  const char *class_uid = keep_text(&header, header.top, "SOPClassUID");
  gboolean classic = g_str_equal(class_uid, TC_DICOM_MR_CLASS);
  if (classic && counter(header.top, "NumberOfFrames") <= 1)
    return add_image(&header, path, 0, images, error);
  if (!classic && !g_strv_contains(ENHANCED_CLASSES, class_uid))
    return TRUE;

  guint before = images->len;
  if (add_frames(&header, path, images, error))
    return TRUE;
  g_ptr_array_set_size(images, before);
  return FALSE;
}
