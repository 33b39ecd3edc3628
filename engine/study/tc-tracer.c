#include "study/tc-study-private.h"

struct TcTracer {
  TcStudy *study;
  TcModel *model;
  TcDevice *device;
  TcCascade *cascade;
};

static gboolean read_slice(gpointer data, int slice, TcLines **lines, TcArray **images,
                           GError **error) {
  TcStudy *study = data;
  if (study->info.coils > 0)
    *lines = tc_study_read_lines(study, slice, error);
  else
    *images = tc_study_read_images(study, slice, error);
  return *lines || *images;
}

static void start_cascade(TcTracer *tracer) {
  g_clear_pointer(&tracer->cascade, tc_cascade_free);
  tracer->cascade = tc_cascade_new(tracer->model, tc_device_get_backend(tracer->device),
                                   &tracer->study->info.geometry, read_slice, tracer->study);
}

TcTracer *tc_tracer_new_for_model(TcStudy *study, const TcModel *model, TcDevice *device) {
  TcTracer *tracer = g_new(TcTracer, 1);
  *tracer = (TcTracer){tc_study_ref(study), tc_model_ref(model), device, NULL};
  start_cascade(tracer);
  return tracer;
}

TcTracer *tc_tracer_new(TcStudy *study, TcDevice *device, GError **error) {
  g_autoptr(TcModel) model = tc_study_read_model(study, error);
  return model ? tc_tracer_new_for_model(study, model, device) : NULL;
}

/* Whether another back end is ready after a failure. If not, `error` says why. */
static gboolean recover(TcTracer *tracer, const GError *cause, GError **error) {
  if (!tc_device_fall_back(tracer->device, cause)) {
    g_propagate_error(error, g_error_copy(cause));
    return FALSE;
  }
  start_cascade(tracer);
  return TRUE;
}

TcResult *tc_tracer_run(TcTracer *tracer, int slice, GError **error) {
  g_autoptr(GError) cause = NULL;
  TcResult *result = tc_cascade_run(tracer->cascade, slice, &cause);
  if (result || !recover(tracer, cause, error))
    return result;
  return tc_cascade_run(tracer->cascade, slice, error);
}

TcTrace *tc_tracer_trace(TcTracer *tracer, int slice, GError **error) {
  g_autoptr(GError) cause = NULL;
  TcTrace *trace = tc_cascade_trace(tracer->cascade, slice, &cause);
  if (trace || !recover(tracer, cause, error))
    return trace;
  return tc_cascade_trace(tracer->cascade, slice, error);
}

void tc_tracer_free(TcTracer *tracer) {
  g_clear_pointer(&tracer->cascade, tc_cascade_free);
  tc_model_unref(tracer->model);
  tc_study_unref(tracer->study);
  g_free(tracer);
}
