#include "io/tc-mrd-layout.h"

#include "base/tc-error.h"

#include <glib/gi18n.h>

#define REVERSED TC_MRD_FLAG(22)
#define COMPRESSED TC_MRD_FLAGS(53, 56)

static int get_time_counter(const TcMrdLayout *layout, const TcMrdReadout *readout) {
  return layout->gated ? readout->counters.phase : readout->counters.repetition;
}

int tc_mrd_layout_get_frame(const TcMrdLayout *layout, const TcMrdReadout *readout) {
  return get_time_counter(layout, readout) - layout->first_frame;
}

int tc_mrd_layout_get_row(const TcMrdLayout *layout, const TcMrdReadout *readout) {
  return readout->counters.ky - layout->header.centre_ky + layout->header.y.encoded / 2;
}

TcMrdSpan tc_mrd_layout_get_span(const TcMrdLayout *layout, const TcMrdReadout *readout) {
  int first = MAX(readout->discard_before, layout->header.pilot_tone ? 3 : 0);
  int end = readout->samples - MAX(readout->discard_after, layout->header.pilot_tone ? 1 : 0);
  /* No echo is at the very first sample, so 0 is a field that was not filled in. */
  int centre = readout->centre_sample > 0 ? readout->centre_sample : readout->samples / 2;
  return (TcMrdSpan){first, end - first, first - centre + layout->header.x.encoded / 2};
}

static gboolean check_readout(const TcMrdLayout *layout, const TcMrdReadout *readout, int number,
                              GError **error) {
  if (readout->counters.kz > 0)
    return tc_fail(error, TC_ERROR_UNSUPPORTED,
                   _("It is a 3D acquisition; only 2D slices can be reconstructed"));
  if (readout->flags & REVERSED)
    return tc_fail(error, TC_ERROR_UNSUPPORTED,
                   _("Reversed readouts, as in EPI or bipolar sequences, cannot be reconstructed"));
  if (readout->flags & COMPRESSED)
    return tc_fail(error, TC_ERROR_UNSUPPORTED, _("Compressed MRD readouts cannot be read"));
  if (readout->channels != layout->coils || readout->channels == 0)
    return tc_fail(error, TC_ERROR_INVALID,
                   _("Readout %d has no coils, or not as many as the others"), number);
  TcMrdSpan span = tc_mrd_layout_get_span(layout, readout);
  int row = tc_mrd_layout_get_row(layout, readout);
  if (span.count < 1 || span.column < 0 || span.column + span.count > layout->header.x.encoded ||
      row < 0 || row >= layout->header.y.encoded)
    return tc_fail(error, TC_ERROR_INVALID,
                   _("Readout %d lies outside the encoded matrix that the header states"), number);
  return TRUE;
}

static TcMrdSlice *find_slice(TcMrdLayout *layout, const TcMrdReadout *readout) {
  for (guint i = layout->slices->len; i-- > 0;)
    if (g_array_index(layout->slices, TcMrdSlice, i).counter == readout->counters.slice)
      return &g_array_index(layout->slices, TcMrdSlice, i);
  return NULL;
}

static gboolean add_image(TcMrdLayout *layout, TcMrdReadout *readout, GError **error) {
  if (!find_slice(layout, readout)) {
    if (layout->slices->len == TC_MAX_SLICES)
      return tc_fail(error, TC_ERROR_TOO_LARGE, _("The scan has more than the limit of %d slices"),
                     TC_MAX_SLICES);
    TcMrdSlice slice = {readout->counters.slice, 0, g_ptr_array_new(), g_ptr_array_new()};
    for (int i = 0; i < 3; i++)
      slice.height_mm += (double)readout->position_mm[i] * readout->directions[2][i];
    g_array_append_val(layout->slices, slice);
  }
  g_ptr_array_add(find_slice(layout, readout)->images, readout);
  return TRUE;
}

static gboolean add_images(TcMrdLayout *layout, const TcMrdSeries *series, GError **error) {
  int last_frame = 0;
  layout->first_frame = G_MAXINT;
  for (guint i = 0; i < series->group->readouts->len; i++) {
    TcMrdReadout *readout = &g_array_index(series->group->readouts, TcMrdReadout, i);
    if (tc_mrd_series_get_role(series, readout) != TC_MRD_IMAGE)
      continue;
    if (layout->slices->len == 0)
      layout->coils = readout->channels;
    if (!check_readout(layout, readout, i + 1, error) || !add_image(layout, readout, error))
      return FALSE;
    layout->first_frame = MIN(layout->first_frame, get_time_counter(layout, readout));
    last_frame = MAX(last_frame, get_time_counter(layout, readout));
  }
  layout->frames = last_frame - layout->first_frame + 1;
  return tc_scan_check_size(layout->header.x.kept, layout->header.y.encoded, layout->slices->len,
                            layout->frames, layout->coils, error);
}

/* Noise and calibration only help, so a readout of theirs that does not fit is left out. */
static void add_helpers(TcMrdLayout *layout, const TcMrdSeries *series) {
  for (guint i = 0; i < series->group->readouts->len; i++) {
    TcMrdReadout *readout = &g_array_index(series->group->readouts, TcMrdReadout, i);
    TcMrdRole role = tc_mrd_series_get_role(series, readout);
    if (role == TC_MRD_NOISE && readout->channels == layout->coils &&
        !(readout->flags & COMPRESSED))
      g_ptr_array_add(layout->noise, readout);
    TcMrdSlice *slice = role == TC_MRD_CALIBRATION ? find_slice(layout, readout) : NULL;
    if (!slice || !check_readout(layout, readout, i + 1, NULL))
      continue;
    int frame = tc_mrd_layout_get_frame(layout, readout);
    gboolean is_image = layout->header.calibration_embedded && frame >= 0 && frame < layout->frames;
    g_ptr_array_add(is_image ? slice->images : slice->calibration, readout);
  }
}

/* Averaging such data would freeze the heart into one blurred frame. */
static gboolean check_binned(const TcMrdLayout *layout, GError **error) {
  const GPtrArray *images = g_array_index(layout->slices, TcMrdSlice, 0).images;
  const TcMrdReadout *first = images->pdata[0];
  for (guint i = 1; layout->frames == 1 && i < images->len; i++) {
    const TcMrdReadout *readout = images->pdata[i];
    if (memcmp(&readout->counters, &first->counters, sizeof first->counters) == 0 &&
        readout->trigger_stamps[0] != first->trigger_stamps[0])
      return tc_fail(error, TC_ERROR_UNSUPPORTED,
                     _("The readouts are gated but not yet sorted into cardiac phases"));
  }
  return TRUE;
}

static int compare_slices(gconstpointer first, gconstpointer second) {
  const TcMrdSlice *a = first, *b = second;
  int order = (a->height_mm > b->height_mm) - (a->height_mm < b->height_mm);
  return order != 0 ? order : a->counter - b->counter;
}

static void slice_clear(gpointer slice) {
  g_ptr_array_unref(((TcMrdSlice *)slice)->images);
  g_ptr_array_unref(((TcMrdSlice *)slice)->calibration);
}

TcMrdLayout *tc_mrd_layout_new(const TcMrdSeries *series, GError **error) {
  g_autoptr(TcMrdLayout) layout = g_new0(TcMrdLayout, 1);
  layout->gated = series->repetition >= 0;
  layout->noise = g_ptr_array_new();
  layout->slices = g_array_new(FALSE, FALSE, sizeof(TcMrdSlice));
  g_array_set_clear_func(layout->slices, slice_clear);
  if (!tc_mrd_header_parse(series->group->xml, series->encoding, &layout->header, error) ||
      !add_images(layout, series, error) || !check_binned(layout, error))
    return NULL;
  add_helpers(layout, series);
  g_array_sort(layout->slices, compare_slices);
  return g_steal_pointer(&layout);
}

void tc_mrd_layout_free(TcMrdLayout *layout) {
  tc_mrd_header_clear(&layout->header);
  g_array_unref(layout->slices);
  g_ptr_array_unref(layout->noise);
  g_free(layout);
}
