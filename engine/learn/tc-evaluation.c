#include "learn/tc-evaluation.h"

#include "coils/tc-coils.h"
#include "learn/tc-marker.h"
#include "measure/tc-scores.h"
#include "network/tc-cascade.h"

#include <math.h>

static gboolean read_slice(gpointer data, int slice, TcLines **lines, TcArray **images,
                           GError **error) {
  TcScan *scan = data;
  if (scan->coils == 0)
    return (*images = tc_scan_read_images(scan, slice, error)) != NULL;
  g_autoptr(TcLines) all_coils = tc_scan_read_lines(scan, slice, error);
  *lines = all_coils ? tc_coils_compress(all_coils) : NULL;
  return all_coils != NULL;
}

static gboolean mark_slice(TcCascade *cascade, TcScan *scan, int slice, GPtrArray *markers,
                           GError **error) {
  g_autoptr(TcArray) reference = NULL;
  if (scan->read_reference && !(reference = scan->read_reference(scan, slice, error)))
    return FALSE;
  if (markers->len == 1) {
    g_autoptr(TcResult) result = tc_cascade_run(cascade, slice, error);
    if (result)
      tc_marker_add(markers->pdata[0], slice, result, reference);
    return result != NULL;
  }
  g_autoptr(TcTrace) trace = tc_cascade_trace(cascade, slice, error);
  if (!trace)
    return FALSE;
  g_autoptr(TcArray) start =
      reference && trace->view_shared ? tc_array_magnitude(trace->view_shared) : NULL;
  double start_db = start ? tc_psnr_db(reference, start, NULL) : NAN;
  for (guint i = 0; i < markers->len; i++) {
    tc_marker_add(markers->pdata[i], slice, trace->results->pdata[i], reference);
    tc_marker_add_start(markers->pdata[i], start_db);
  }
  return TRUE;
}

static GArray *evaluate(TcScan *scan, const TcEvaluation *evaluation, GError **error) {
  int slices = scan->geometry.slices;
  g_autoptr(TcCascade) cascade =
      tc_cascade_new(evaluation->model, tc_device_get_backend(evaluation->device), &scan->geometry,
                     read_slice, scan);

  guint count = evaluation->each_iteration ? tc_model_get_iterations(evaluation->model) : 1;
  g_autoptr(GPtrArray) markers = g_ptr_array_new_with_free_func((GDestroyNotify)tc_marker_free);
  while (markers->len < count)
    g_ptr_array_add(markers, tc_marker_new(scan));
  for (int slice = 0; slice < slices; slice++)
    if ((evaluation->proceed &&
         !evaluation->proceed((double)slice / slices, evaluation->data, error)) ||
        !mark_slice(cascade, scan, slice, markers, error))
      return NULL;

  GArray *cards = g_array_new(FALSE, FALSE, sizeof(TcScorecard));
  for (guint i = 0; i < count; i++) {
    TcScorecard card = tc_marker_finish(markers->pdata[i]);
    g_array_append_val(cards, card);
  }
  return cards;
}

GArray *tc_evaluate(TcScan *scan, const TcEvaluation *evaluation, GError **error) {
  g_autoptr(GError) cause = NULL;
  GArray *cards = evaluate(scan, evaluation, &cause);
  if (cards)
    return cards;
  if (tc_device_fall_back(evaluation->device, cause))
    return evaluate(scan, evaluation, error);
  g_propagate_error(error, g_steal_pointer(&cause));
  return NULL;
}
