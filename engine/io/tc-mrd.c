#include "io/tc-mrd.h"

#include "base/tc-fft.h"
#include "coils/tc-calibration.h"
#include "coils/tc-line-index.h"
#include "coils/tc-whitening.h"
#include "io/tc-mrd-geometry.h"

#include <glib/gi18n.h>

/* Plenty for the covariance of the largest number of coils. */
#define MAX_NOISE_SAMPLES 65536

typedef struct {
  TcMrdFile *file;
  const TcMrdGroup *group;
  TcMrdLayout *layout;
  TcArray *whitening; /* or NULL */
} Reader;

static void reader_free(Reader *reader) {
  g_clear_pointer(&reader->whitening, tc_array_unref);
  g_clear_pointer(&reader->layout, tc_mrd_layout_free);
  tc_mrd_file_free(reader->file);
  g_free(reader);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reader, reader_free)

typedef struct {
  TcArray *samples; /* C32 [coil][sample] */
  int filled;
} Noise;

static int count_kept_samples(const TcMrdReadout *readout) {
  return MAX(readout->samples - readout->discard_before - readout->discard_after, 0);
}

static void receive_noise(G_GNUC_UNUSED guint position, const TcMrdReadout *readout,
                          const float complex *samples, gpointer data) {
  Noise *noise = data;
  int count = count_kept_samples(readout);
  for (int coil = 0; count > 0 && coil < readout->channels; coil++)
    memcpy((float complex *)tc_array_at(noise->samples, coil) + noise->filled,
           samples + coil * readout->samples + readout->discard_before, sizeof *samples * count);
  noise->filled += count;
}

/* The noise readouts may have another dwell time, which only scales their covariance. */
static gboolean prepare_whitening(Reader *reader, TcScan *scan, GError **error) {
  const GPtrArray *all = reader->layout->noise;
  if (all->len == 0 || scan->coils == 1)
    return TRUE;
  g_autoptr(GPtrArray) used = g_ptr_array_new();
  int count = 0;
  for (guint i = 0; i < all->len && count < MAX_NOISE_SAMPLES; i++) {
    g_ptr_array_add(used, all->pdata[i]);
    count += count_kept_samples(all->pdata[i]);
  }
  g_autoptr(TcArray) samples = tc_array_new(TC_C32, scan->coils, count);
  Noise noise = {samples, 0};
  if (!tc_mrd_file_read(reader->file, reader->group, used, receive_noise, &noise, error))
    return FALSE;
  reader->whitening = tc_whitening_estimate(samples);
  tc_scan_note(scan, reader->whitening
                         ? N_("The coils were prewhitened with the file’s noise readouts.")
                         : N_("The noise readouts are too few or unusable, so the coils were not "
                              "prewhitened."));
  return TRUE;
}

/* Readouts on their way into the lines that they are averaged into. */
typedef struct {
  const TcMrdLayout *layout;
  const TcArray *line_of_readout, *readouts_of_line; /* I32 */
  TcLines *lines;
  TcArray *encoded; /* C32 [coil][kx] */
} Assembly;

static void receive_line(guint position, const TcMrdReadout *readout, const float complex *samples,
                         gpointer data) {
  Assembly *assembly = data;
  TcArray *encoded = assembly->encoded;
  TcMrdSpan span = tc_mrd_layout_get_span(assembly->layout, readout);
  memset(encoded->data, 0, tc_array_bytes(encoded));
  for (int coil = 0; coil < readout->channels; coil++)
    memcpy((float complex *)tc_array_at(encoded, coil) + span.column,
           samples + coil * readout->samples + span.first, sizeof *samples * span.count);
  /* Oversampling is cut off in the image: cutting k-space would lower the resolution instead. */
  tc_fft(encoded, 1, TC_TO_IMAGE);
  const TcMrdAxis *axis = &assembly->layout->header.x;
  int line = assembly->line_of_readout->i32[position];
  float weight = 1.0f / assembly->readouts_of_line->i32[line];
  for (int coil = 0; coil < readout->channels; coil++) {
    const float complex *from =
        (float complex *)tc_array_at(encoded, coil) + axis->encoded / 2 - axis->kept / 2;
    float complex *to =
        (float complex *)tc_array_at(assembly->lines->samples, coil) + line * axis->kept;
    for (int x = 0; x < axis->kept; x++)
      to[x] += weight * from[x];
  }
}

/* With `frames` 1, the readouts of all frames are averaged. */
static TcLines *assemble(Reader *reader, const GPtrArray *readouts, int frames, GError **error) {
  const TcMrdLayout *layout = reader->layout;
  int rows = layout->header.y.encoded;
  g_autoptr(TcArray) mask = tc_array_new(TC_U8, frames, rows);
  g_autoptr(TcArray) line_of_readout = tc_array_new(TC_I32, readouts->len);
  g_autofree int *cells = g_new(int, readouts->len);
  for (guint i = 0; i < readouts->len; i++) {
    int frame = frames > 1 ? tc_mrd_layout_get_frame(layout, readouts->pdata[i]) : 0;
    cells[i] = frame * rows + tc_mrd_layout_get_row(layout, readouts->pdata[i]);
    mask->u8[cells[i]] = 1;
  }
  g_autoptr(TcArray) line_of_cell = tc_line_index_new(mask);
  g_autoptr(TcLines) lines = tc_lines_new(mask, layout->coils, layout->header.x.kept);
  g_autoptr(TcArray) readouts_of_line = tc_array_new(TC_I32, lines->samples->dims[1]);
  for (guint i = 0; i < readouts->len; i++) {
    line_of_readout->i32[i] = line_of_cell->i32[cells[i]];
    readouts_of_line->i32[line_of_readout->i32[i]]++;
  }
  g_autoptr(TcArray) encoded = tc_array_new(TC_C32, layout->coils, layout->header.x.encoded);
  Assembly assembly = {layout, line_of_readout, readouts_of_line, lines, encoded};
  if (!tc_mrd_file_read(reader->file, reader->group, readouts, receive_line, &assembly, error))
    return NULL;
  if (reader->whitening)
    tc_whitening_apply(reader->whitening, lines->samples);
  return g_steal_pointer(&lines);
}

static TcLines *read_lines(TcScan *scan, int index, GError **error) {
  Reader *reader = scan->reader;
  const TcMrdSlice *slice = &g_array_index(reader->layout->slices, TcMrdSlice, index);
  g_autoptr(TcLines) lines = assemble(reader, slice->images, reader->layout->frames, error);
  if (!lines || slice->calibration->len == 0 || !tc_calibration_is_needed(lines))
    return g_steal_pointer(&lines);
  g_autoptr(TcLines) calibration = assemble(reader, slice->calibration, 1, error);
  return calibration ? tc_calibration_fill(lines, calibration) : NULL;
}

/* The largest, and the last of several as large: a breath-hold is repeated because it failed. */
static guint propose_series(const GPtrArray *list) {
  const TcMrdSeries *const *series = (const TcMrdSeries *const *)list->pdata;
  guint best = 0;
  for (guint i = 1; i < list->len; i++)
    if (series[i]->readouts > series[best]->readouts ||
        (series[i]->readouts == series[best]->readouts &&
         series[i]->repetition > series[best]->repetition))
      best = i;
  return best;
}

TcScan *tc_mrd_open(TcMrdFile *file, const char *series, GError **error) {
  g_autoptr(Reader) reader = g_new0(Reader, 1);
  reader->file = file;
  g_autoptr(GPtrArray) list = tc_mrd_series_list(file, error);
  if (!list)
    return NULL;
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  for (guint i = 0; i < list->len; i++)
    g_ptr_array_add(names, ((TcMrdSeries *)list->pdata[i])->name);
  guint chosen = propose_series(list);
  if (!tc_scan_find_series(names, series, &chosen, error))
    return NULL;
  reader->group = ((TcMrdSeries *)list->pdata[chosen])->group;
  TcMrdLayout *layout = reader->layout = tc_mrd_layout_new(list->pdata[chosen], error);
  if (!layout)
    return NULL;
  g_autoptr(TcScan) scan = tc_scan_new("MRD", layout->header.x.kept, layout->header.y.kept,
                                       layout->slices->len, layout->frames, layout->coils, error);
  if (!scan)
    return NULL;
  tc_scan_set_series(scan, names, chosen);
  if (!tc_mrd_geometry_apply(layout, scan, error) || !prepare_whitening(reader, scan, error))
    return NULL;
  scan->patient = layout->header.patient;
  layout->header.patient = (TcPatient){0};
  scan->read_lines = read_lines;
  scan->reader = g_steal_pointer(&reader);
  scan->free_reader = (GDestroyNotify)reader_free;
  return g_steal_pointer(&scan);
}
