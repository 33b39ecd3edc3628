#include "io/dicom/tc-dicom-pixels.h"

#include "base/tc-error.h"
#include "io/dicom/tc-jpeg2000.h"

#include <glib/gi18n.h>
#include <math.h>

/* How a number sits in its cell. */
typedef struct {
  int allocated, stored, shift;
  gboolean is_signed, inverted;
} Layout;

static gboolean read_layout(TcItem *top, Layout *layout, GError **error) {
  double allocated = tc_item_number(top, "BitsAllocated", 0);
  double stored = tc_item_number(top, "BitsStored", 0);
  double high = tc_item_number(top, "HighBit", 0);
  if ((allocated != 8 && allocated != 16) || !(stored >= 1 && stored <= allocated))
    return tc_fail(error, TC_ERROR_UNSUPPORTED, _("Its pixels do not have 8 or 16 bits"));

  g_autofree char *interpretation = tc_item_text(top, "PhotometricInterpretation");
  *layout = (Layout){
      .allocated = allocated,
      .stored = stored,
      .shift = high >= stored && high < allocated ? high + 1 - stored : 0,
      .is_signed = tc_item_number(top, "PixelRepresentation", 0) == 1,
      .inverted = g_strcmp0(interpretation, "MONOCHROME1") == 0,
  };
  return TRUE;
}

static gboolean read_cells(TcDataset *dataset, const TcDicomImage *image, const Layout *layout,
                           guint32 *cells, GError **error) {
  const TcPlane *plane = &image->plane;
  int index = MAX(image->frame - 1, 0);
  if (tc_dataset_is_jpeg2000(dataset)) {
    g_autoptr(GPtrArray) fragments = tc_dataset_fragments(dataset);
    return tc_jpeg2000_decode(fragments, index, plane->nx, plane->ny, cells, error);
  }

  gsize size, count = (gsize)plane->nx * plane->ny, start = index * count;
  const void *pixels = tc_dataset_pixels(dataset, &size, error);
  if (pixels == NULL)
    return FALSE;
  if (size / (layout->allocated / 8) < start + count)
    return tc_fail(error, TC_ERROR_INVALID, _("It has fewer pixels than its header states"));
  const guint8 *bytes = pixels;
  const guint16 *words = pixels;
  for (gsize i = 0; i < count; i++)
    cells[i] = layout->allocated == 8 ? bytes[start + i] : words[start + i];
  return TRUE;
}

static gboolean read_image(TcPixelReader *reader, const TcDicomImage *image, float *values,
                           GError **error) {
  if (g_strcmp0(reader->path, image->path) != 0) {
    tc_pixel_reader_clear(reader);
    reader->dataset = tc_dataset_read(image->path, error);
    if (reader->dataset == NULL)
      return FALSE;
    reader->path = image->path;
  }

  Layout layout;
  gsize count = (gsize)image->plane.nx * image->plane.ny;
  g_autofree guint32 *cells = g_new0(guint32, count);
  if (!read_layout(tc_dataset_top(reader->dataset), &layout, error) ||
      !read_cells(reader->dataset, image, &layout, cells, error))
    return FALSE;

  guint32 mask = (1u << layout.stored) - 1, flip = layout.inverted ? mask : 0;
  gint32 sign = layout.is_signed ? 1 << (layout.stored - 1) : 0;
  for (gsize i = 0; i < count; i++) {
    gint32 bits = ((cells[i] >> layout.shift) & mask) ^ flip;
    values[i] = ((bits ^ sign) - sign) * image->slope + image->intercept;
  }
  return TRUE;
}

static TcArray *resample(const TcArray *images, const TcPlane *own, const TcPlane *grid) {
  TcArray *result = tc_array_new(TC_F32, images->dims[0], grid->ny, grid->nx);
  for (int y = 0; y < grid->ny; y++)
    for (int x = 0; x < grid->nx; x++) {
      TcPoint point = tc_plane_project(grid, (TcPoint){x, y}, own);
      if (!(point.x > -0.5f && point.x < own->nx - 0.5f && point.y > -0.5f &&
            point.y < own->ny - 0.5f))
        continue;
      for (int frame = 0; frame < images->dims[0]; frame++)
        tc_interpolate(tc_array_at(images, frame), own->nx, own->ny, 1, point,
                       (float *)tc_array_at(result, frame) + y * grid->nx + x);
    }
  return result;
}

TcArray *tc_pixel_reader_read(TcPixelReader *reader, const TcCine *cine, const TcPlane *grid,
                              GError **error) {
  const TcPlane *own = &cine->first->plane;
  g_autoptr(TcArray) images = tc_array_new(TC_F32, cine->frames, own->ny, own->nx);
  for (int frame = 0; frame < cine->frames; frame++) {
    const TcDicomImage *image = cine->images->pdata[frame];
    if (!read_image(reader, image, tc_array_at(images, frame), error)) {
      g_autofree char *name = g_filename_display_name(image->path);
      g_prefix_error(error, _("The image “%s” cannot be read: "), name);
      return NULL;
    }
  }
  return tc_plane_same_grid(own, grid) ? g_steal_pointer(&images) : resample(images, own, grid);
}

void tc_pixel_reader_clear(TcPixelReader *reader) {
  g_clear_pointer(&reader->dataset, tc_dataset_free);
  reader->path = NULL;
}
