#include "study/tc-export.h"

#include "base/tc-error.h"
#include "io/dicom/tc-dicom-export.h"
#include "io/tc-bart.h"
#include "io/tc-nifti.h"
#include "study/tc-provenance.h"
#include "study/tc-staging.h"
#include "study/tc-tracer.h"

#include <glib/gi18n.h>

/* It also marks a folder as an earlier export, whose files may be replaced. */
#define PROVENANCE_NAME "provenance.json"

typedef struct {
  TcExport export;
  TcStudy *study;
  const TcGeometry *geometry;
  const TcSnapshot *snapshot;
  const TcAnalysis *analysis;
  TcStaging *staging;
} Job;

/* One iteration's arrays, a slice an entry, gathered because NIfTI is ordered by frame. */
typedef struct {
  char *prefix;
  GPtrArray *magnitudes, *labels, *fields;
  TcBartWriter *bart; /* takes the images instead, if not NULL */
} Stack;

static GPtrArray *new_array_list(void) {
  return g_ptr_array_new_with_free_func((GDestroyNotify)tc_array_unref);
}

static void stack_free(Stack *stack) {
  g_clear_pointer(&stack->bart, tc_bart_writer_free);
  g_ptr_array_unref(stack->magnitudes);
  g_ptr_array_unref(stack->labels);
  g_ptr_array_unref(stack->fields);
  g_free(stack->prefix);
  g_free(stack);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stack, stack_free)

static Stack *stack_new(const Job *job, const char *prefix, GError **error) {
  g_autoptr(Stack) stack = g_new(Stack, 1);
  *stack = (Stack){g_strdup(prefix), new_array_list(), new_array_list(), new_array_list(), NULL};
  if (job->export.format != TC_EXPORT_BART)
    return g_steal_pointer(&stack);
  g_autofree char *path = tc_staging_path(job->staging, "%scine", prefix);
  stack->bart = tc_bart_writer_new(path, error);
  return stack->bart ? g_steal_pointer(&stack) : NULL;
}

static gboolean stack_add(Stack *stack, const Job *job, const TcResult *result,
                          const TcArray *labels, GError **error) {
  const TcExport *export = &job->export;
  g_ptr_array_add(stack->labels, tc_array_ref(labels));
  /* To resample A onto B, each pixel of B must say where it is in A. */
  if (export->motion)
    g_ptr_array_add(stack->fields,
                    tc_motion_displacement(&result->motion, job->geometry->nx, job->geometry->ny,
                                           export->motion_to, export->motion_from));
  if (stack->bart)
    return tc_bart_writer_add_images(stack->bart, result->images, error);
  g_ptr_array_add(stack->magnitudes, tc_array_magnitude(result->images));
  return TRUE;
}

static gboolean write_nifti(const Job *job, const char *prefix, const char *name, GPtrArray *slices,
                            GError **error) {
  g_autofree char *path = tc_staging_path(job->staging, "%s%s.nii.gz", prefix, name);
  return tc_nifti_write(path, job->geometry, (TcArray **)slices->pdata, error);
}

static gboolean write_motion(const Stack *stack, const Job *job, GError **error) {
  if (!job->export.motion)
    return TRUE;
  g_autofree char *path = tc_staging_path(job->staging, "%smotion_%d_%d.nii.gz", stack->prefix,
                                          job->export.motion_from + 1, job->export.motion_to + 1);
  return tc_nifti_write_displacement(path, job->geometry, (TcArray **)stack->fields->pdata, error);
}

static gboolean write_stack(const Stack *stack, const Job *job, GError **error) {
  return (stack->bart ? tc_bart_writer_finish(stack->bart, error)
                      : write_nifti(job, stack->prefix, "cine", stack->magnitudes, error)) &&
         write_nifti(job, stack->prefix, "labels", stack->labels, error) &&
         write_motion(stack, job, error);
}

static gboolean is_corrected(const TcReview *review, int frame) {
  for (int slice = 0; slice < review->kinds->dims[0]; slice++)
    if (tc_review_get_kind(review, slice, frame) == TC_MASK_CORRECTED)
      return TRUE;
  return FALSE;
}

static gboolean write_dicom(const Stack *stack, const Job *job, GError **error) {
  const TcStudyInfo *info = tc_study_get_info(job->study);
  const TcReview *review = job->snapshot->review;
  const double *values = job->analysis->measurements.values;
  TcPhases phases = job->analysis->measurements.phases;
  if (phases.ed < 0 || phases.es < 0)
    return tc_fail(error, TC_ERROR_INVALID, _("A DICOM export needs ED and ES, which are unknown"));
  g_autoptr(TcArray) ed = tc_snapshot_get_frame(job->snapshot, phases.ed);
  g_autoptr(TcArray) es = tc_snapshot_get_frame(job->snapshot, phases.es);
  const TcDicomExport dicom = {
      .geometry = job->geometry,
      .patient = &job->snapshot->heart.patient,
      .dicom_source = info->dicom_source,
      .images = (TcArray **)stack->magnitudes->pdata,
      .reconstructed = info->coils > 0,
      .simulated = info->simulated || info->synthetic,
      .ed = {phases.ed, ed, is_corrected(review, phases.ed)},
      .es = {phases.es, es, is_corrected(review, phases.es)},
      .lv = {values[TC_LV_EDV], values[TC_LV_ESV], values[TC_LV_SV], values[TC_LV_EF]},
      .rv = {values[TC_RV_EDV], values[TC_RV_ESV], values[TC_RV_SV], values[TC_RV_EF]},
      .lv_mass_g = values[TC_LV_MASS],
  };
  g_autofree char *folder = tc_staging_path(job->staging, ".");
  return tc_dicom_export(&dicom, folder, error) && write_motion(stack, job, error);
}

static gboolean write_result(const Job *job, GError **error) {
  g_autoptr(Stack) stack = stack_new(job, "", error);
  if (!stack)
    return FALSE;
  for (int slice = 0; slice < job->geometry->slices; slice++) {
    g_autoptr(TcResult) result = tc_study_read_result(job->study, slice, error);
    if (!result || !stack_add(stack, job, result, job->snapshot->heart.labels[slice], error))
      return FALSE;
  }
  return job->export.format == TC_EXPORT_DICOM ? write_dicom(stack, job, error)
                                               : write_stack(stack, job, error);
}

static gboolean write_kspace(const Job *job, GError **error) {
  if (job->export.format != TC_EXPORT_BART || tc_study_get_info(job->study)->coils == 0)
    return TRUE;
  g_autofree char *path = tc_staging_path(job->staging, "kspace");
  g_autoptr(TcBartWriter) writer = tc_bart_writer_new(path, error);
  if (!writer)
    return FALSE;
  for (int slice = 0; slice < job->geometry->slices; slice++) {
    g_autoptr(TcLines) lines = tc_study_read_lines(job->study, slice, error);
    if (!lines || !tc_bart_writer_add_lines(writer, lines, error))
      return FALSE;
  }
  return tc_bart_writer_finish(writer, error);
}

static gboolean write_reference(const Job *job, GError **error) {
  if (job->export.format == TC_EXPORT_DICOM || !tc_study_get_info(job->study)->has_reference)
    return TRUE;
  g_autoptr(GPtrArray) slices = new_array_list();
  for (int slice = 0; slice < job->geometry->slices; slice++) {
    TcArray *reference = tc_study_read_reference(job->study, slice, error);
    if (!reference)
      return FALSE;
    g_ptr_array_add(slices, reference);
  }
  return write_nifti(job, "", "reference", slices, error);
}

static gboolean add_trace(GPtrArray *stacks, const Job *job, const TcTrace *trace, GError **error) {
  for (guint i = 0; i < trace->results->len; i++) {
    if (i == stacks->len) {
      g_autofree char *prefix = g_strdup_printf("iteration_%u_", i + 1);
      Stack *stack = stack_new(job, prefix, error);
      if (!stack)
        return FALSE;
      g_ptr_array_add(stacks, stack);
    }
    const TcResult *result = trace->results->pdata[i];
    if (!stack_add(stacks->pdata[i], job, result, result->labels, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean write_iterations(const Job *job, GError **error) {
  if (!job->export.all_iterations)
    return TRUE;
  g_autoptr(TcTracer) tracer = tc_tracer_new(job->study, job->export.all_iterations, error);
  if (!tracer)
    return FALSE;
  g_autoptr(GPtrArray) stacks = g_ptr_array_new_with_free_func((GDestroyNotify)stack_free);
  for (int slice = 0; slice < job->geometry->slices; slice++) {
    g_autoptr(TcTrace) trace = tc_tracer_trace(tracer, slice, error);
    if (!trace || !add_trace(stacks, job, trace, error))
      return FALSE;
  }
  for (guint i = 0; i < stacks->len; i++)
    if (!write_stack(stacks->pdata[i], job, error))
      return FALSE;
  return TRUE;
}

static gboolean write_texts(const Job *job, GError **error) {
  g_autofree char *measurements = tc_analysis_to_json(job->analysis);
  g_autofree char *provenance = tc_provenance_to_json(job->snapshot);
  return tc_staging_write_text(job->staging, "measurements.json", measurements, error) &&
         tc_staging_write_text(job->staging, PROVENANCE_NAME, provenance, error);
}

/* Iterations come with their motion, from ED to ES unless other frames were asked for. */
static gboolean settle_motion(Job *job, GError **error) {
  TcExport *export = &job->export;
  int frames = job->geometry->frames;
  if (export->all_iterations && !export->motion) {
    TcPhases phases = job->analysis->measurements.phases;
    export->motion = TRUE;
    export->motion_from = MAX(phases.ed, 0);
    export->motion_to = phases.es >= 0 ? phases.es : frames / 2;
  }
  if (export->motion && (MIN(export->motion_from, export->motion_to) < 0 ||
                         MAX(export->motion_from, export->motion_to) >= frames))
    return tc_fail(error, TC_ERROR_INVALID, _("The motion must be between frames from 1 to %d"),
                   frames);
  return TRUE;
}

gboolean tc_study_export(TcStudy *study, const char *folder, const TcExport *export,
                         GError **error) {
  g_autoptr(TcSnapshot) snapshot = tc_snapshot_new(study, error);
  if (!snapshot)
    return FALSE;
  g_autoptr(TcAnalysis) analysis = tc_analysis_new(&snapshot->heart);
  Job job = {*export, study, &snapshot->heart.geometry, snapshot, analysis, NULL};
  if (!analysis->volumes->complete)
    return tc_fail(error, TC_ERROR_FAILED, _("The study is not complete yet"));
  if (!settle_motion(&job, error))
    return FALSE;
  g_autoptr(TcStaging) staging = job.staging = tc_staging_new(folder, error);
  g_autofree char *marker = g_build_filename(folder, PROVENANCE_NAME, NULL);
  return staging && write_result(&job, error) && write_kspace(&job, error) &&
         write_reference(&job, error) && write_iterations(&job, error) &&
         write_texts(&job, error) &&
         tc_staging_commit(staging, g_file_test(marker, G_FILE_TEST_EXISTS), error);
}
