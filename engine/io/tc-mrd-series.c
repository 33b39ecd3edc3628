#include "io/tc-mrd-series.h"

#include "base/tc-error.h"

#include <glib/gi18n.h>

#define MAX_SERIES 256

#define NOISE TC_MRD_FLAG(19)
#define CALIBRATION TC_MRD_FLAG(20)
#define CALIBRATION_AND_IMAGE TC_MRD_FLAG(21)
/* Navigators, phase correction, feedback, dummy scans, surface coil correction and phase
 * stabilisation, whose counters can be those of real lines. */
#define AUXILIARY (TC_MRD_FLAGS(23, 24) | TC_MRD_FLAGS(26, 31))

static TcMrdRole get_kind(const TcMrdReadout *readout) {
  if (readout->flags & AUXILIARY || readout->samples == 0)
    return TC_MRD_UNRELATED;
  if (readout->flags & NOISE)
    return TC_MRD_NOISE;
  gboolean calibration = (readout->flags & (CALIBRATION | CALIBRATION_AND_IMAGE)) == CALIBRATION;
  return calibration ? TC_MRD_CALIBRATION : TC_MRD_IMAGE;
}

TcMrdRole tc_mrd_series_get_role(const TcMrdSeries *series, const TcMrdReadout *readout) {
  const TcMrdCounters *counters = &readout->counters;
  TcMrdRole kind = get_kind(readout);
  gboolean belongs = readout->encoding == series->encoding && counters->set == series->set &&
                     counters->contrast == series->contrast &&
                     (series->repetition < 0 || counters->repetition == series->repetition);
  return belongs || kind == TC_MRD_NOISE ? kind : TC_MRD_UNRELATED;
}

static gboolean has_phases(const TcMrdGroup *group) {
  int first = -1;
  for (guint i = 0; i < group->readouts->len; i++) {
    const TcMrdReadout *readout = &g_array_index(group->readouts, TcMrdReadout, i);
    if (get_kind(readout) != TC_MRD_IMAGE)
      continue;
    if (first >= 0 && readout->counters.phase != first)
      return TRUE;
    first = readout->counters.phase;
  }
  return FALSE;
}

static char *make_name(const TcMrdSeries *series) {
  const char *const words[] = {"encoding", "set", "contrast", "repetition"};
  const int counters[] = {series->encoding, series->set, series->contrast, series->repetition};
  g_autofree char *group = g_utf8_make_valid(series->group->name, -1);
  GString *name = g_string_new(group);
  for (gsize i = 0; i < G_N_ELEMENTS(words); i++)
    if (counters[i] > 0)
      g_string_append_printf(name, ":%s%d", words[i], counters[i] + 1);
  return g_string_free(name, FALSE);
}

static void series_free(gpointer series) {
  g_free(((TcMrdSeries *)series)->name);
  g_free(series);
}

static TcMrdSeries *find_or_add(GPtrArray *list, const TcMrdGroup *group, gboolean gated,
                                const TcMrdReadout *readout) {
  for (guint i = list->len; i-- > 0;) {
    TcMrdSeries *series = list->pdata[i];
    if (series->group == group && tc_mrd_series_get_role(series, readout) == TC_MRD_IMAGE)
      return series;
  }
  TcMrdSeries *series = g_new(TcMrdSeries, 1);
  *series = (TcMrdSeries){
      .group = group,
      .encoding = readout->encoding,
      .set = readout->counters.set,
      .contrast = readout->counters.contrast,
      .repetition = gated ? readout->counters.repetition : -1,
  };
  series->name = make_name(series);
  g_ptr_array_add(list, series);
  return series;
}

static gboolean add_group(GPtrArray *list, const TcMrdGroup *group, GError **error) {
  gboolean gated = has_phases(group);
  for (guint i = 0; i < group->readouts->len; i++) {
    const TcMrdReadout *readout = &g_array_index(group->readouts, TcMrdReadout, i);
    if (get_kind(readout) == TC_MRD_IMAGE)
      find_or_add(list, group, gated, readout)->readouts++;
    if (list->len > MAX_SERIES)
      return tc_fail(error, TC_ERROR_TOO_LARGE, _("The file has more than the limit of %d series"),
                     MAX_SERIES);
  }
  return TRUE;
}

GPtrArray *tc_mrd_series_list(const TcMrdFile *file, GError **error) {
  const GPtrArray *groups = tc_mrd_file_get_groups(file);
  g_autoptr(GPtrArray) list = g_ptr_array_new_with_free_func(series_free);
  for (guint i = 0; i < groups->len; i++)
    if (!add_group(list, groups->pdata[i], error))
      return NULL;
  if (list->len > 0)
    return g_steal_pointer(&list);
  g_set_error(error, TC_ERROR, TC_ERROR_INVALID, _("The MRD file holds no imaging readouts"));
  return NULL;
}
