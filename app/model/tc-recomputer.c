#include "model/tc-recomputer.h"

#include "measure/tc-scores.h"
#include "model/tc-job.h"
#include "model/tc-plane.h"
#include "model/tc-signal.h"
#include "study/tc-tracer.h"

#include <math.h>

#define MEMORY_BYTES 1.5e9
#define HEART_MARGIN 4 /* pixels round the labels, for the scores of the heart alone */

/* It passes from job to job, so only one thread has it. */
typedef struct {
  TcDevice *device;
  TcTracer *tracer;
} Engine;

struct _TcRecomputer {
  GObject parent;
  TcStudy *study;
  TcContents *contents;
  Engine engine;
  gboolean running, broken;
  int wanted;
  gboolean others;
  GQueue kept; /* slices, the one last asked for first */
};

G_DEFINE_FINAL_TYPE(TcRecomputer, tc_recomputer, G_TYPE_OBJECT)

typedef struct {
  TcStudy *study;
  Engine engine;
  int slice;
  TcSliceContents known, found;
} Job;

static void clear_engine(Engine *engine) {
  g_clear_pointer(&engine->tracer, tc_tracer_free);
  g_clear_pointer(&engine->device, tc_device_free);
}

static void free_job(gpointer data) {
  g_autofree Job *job = data;
  clear_engine(&job->engine);
  tc_study_unref(job->study);
  tc_slice_contents_clear(&job->known);
  tc_slice_contents_clear(&job->found);
}

static double score_dice(const TcStudyInfo *info, int slice, const TcArray *labels) {
  const TcArray *truths[] = {info->ed_labels, info->es_labels};
  const int frames[] = {info->ed_frame, info->es_frame};
  gsize pixels = (gsize)info->geometry.nx * info->geometry.ny;
  double sum = 0;
  int count = 0;
  for (int i = 0; i < 2; i++)
    for (TcLabel label = TC_LABEL_RV; labels && truths[i] && label < TC_N_LABELS; label++, count++)
      sum += tc_dice(tc_array_at(truths[i], slice), tc_array_at(labels, frames[i]), pixels, label);
  return count > 0 ? sum / count : NAN;
}

static TcArray *score_steps(const Job *job) {
  const TcStudyInfo *info = tc_study_get_info(job->study);
  const TcArray *truth = job->known.reference;
  TcBox heart =
      tc_label_box(job->known.labels->u8, info->geometry.nx, info->geometry.ny, HEART_MARGIN);
  TcArray *scores = tc_array_new(TC_F32, job->found.steps->len, TC_N_STEP_SCORES);
  for (guint i = 0; i < job->found.steps->len; i++) {
    const TcResult *step = job->found.steps->pdata[i];
    g_autoptr(TcArray) image = truth && step->images ? tc_array_magnitude(step->images) : NULL;
    gboolean has_heart = image && heart.width > 0;
    float *row = tc_array_at(scores, i);
    row[TC_STEP_PSNR] = image ? tc_psnr_db(truth, image, NULL) : NAN;
    row[TC_STEP_SSIM] = image ? tc_ssim(truth, image, NULL) : NAN;
    row[TC_STEP_PSNR_HEART] = has_heart ? tc_psnr_db(truth, image, &heart) : NAN;
    row[TC_STEP_SSIM_HEART] = has_heart ? tc_ssim(truth, image, &heart) : NAN;
    row[TC_STEP_DICE] = score_dice(info, job->slice, step->labels);
  }
  return scores;
}

static GPtrArray *list_steps(const TcTrace *trace) {
  GPtrArray *steps = g_ptr_array_new_with_free_func((GDestroyNotify)tc_result_unref);
  const TcArray *starts[] = {trace->zero_filled, trace->view_shared};
  for (gsize i = 0; i < G_N_ELEMENTS(starts); i++) {
    TcResult *start = tc_result_new();
    start->images = starts[i] ? tc_array_ref(starts[i]) : NULL;
    g_ptr_array_add(steps, start);
  }
  for (guint i = 0; i < trace->results->len; i++)
    g_ptr_array_add(steps, tc_result_ref(trace->results->pdata[i]));
  return steps;
}

/* The mean of all frames, each warped to the template. */
static TcArray *make_templates(GPtrArray *steps, const TcGeometry *geometry) {
  TcArray *templates = tc_array_new(TC_F32, steps->len, geometry->ny, geometry->nx);
  TcRect whole = {0, 0, geometry->nx, geometry->ny};
  for (guint i = 0; i < steps->len; i++) {
    const TcResult *step = steps->pdata[i];
    float *mean = tc_array_at(templates, i);
    for (int frame = 0; step->motion.to_frame && frame < geometry->frames; frame++) {
      g_auto(TcPlane) plane = tc_plane_warp(step->images, &step->motion, frame, TC_TEMPLATE, whole);
      for (gsize pixel = 0; pixel < plane.values->count; pixel++)
        mean[pixel] += plane.values->f32[pixel] / geometry->frames;
    }
  }
  return templates;
}

static gboolean recompute(gpointer data, GError **error) {
  Job *job = data;
  Engine *engine = &job->engine;
  if (!engine->tracer && (!(engine->device = tc_device_open(TC_DEVICE_AUTO, 0, error)) ||
                          !(engine->tracer = tc_tracer_new(job->study, engine->device, error))))
    return FALSE;
  g_autoptr(TcTrace) trace = tc_tracer_trace(engine->tracer, job->slice, error);
  if (!trace)
    return FALSE;
  job->found.steps = list_steps(trace);
  job->found.augmented = g_steal_pointer(&trace->augmented);
  trace->augmented = g_ptr_array_new();
  job->found.templates = make_templates(job->found.steps, &tc_study_get_info(job->study)->geometry);
  job->found.scores = score_steps(job);
  if (tc_study_get_info(job->study)->coils == 0)
    return TRUE;
  g_autoptr(TcLines) lines = tc_study_read_lines(job->study, job->slice, error);
  job->found.sampling = lines ? tc_array_ref(lines->mask) : NULL;
  return lines != NULL;
}

static guint get_capacity(const TcContents *contents) {
  const TcGeometry *geometry = &contents->geometry;
  /* Two complex images, labels and confidence for each iteration, and for the start. */
  double bytes = 18.0 * (contents->iterations + 1) * geometry->nx * geometry->ny * geometry->frames;
  return MAX(MEMORY_BYTES / bytes, 1);
}

static int choose_slice(TcRecomputer *self) {
  const TcContents *contents = self->contents;
  gboolean room = self->others && self->kept.length < get_capacity(contents);
  for (int i = 0; self->wanted >= 0 && i < (room ? contents->geometry.slices : 1); i++) {
    int slice = (self->wanted + i) % contents->geometry.slices;
    if (contents->slices[slice].result && !contents->slices[slice].steps)
      return slice;
  }
  return -1;
}

static void on_recomputed(gpointer owner, gpointer data, const GError *error) {
  TcRecomputer *self = owner;
  Job *job = data;
  self->running = FALSE;
  self->broken = error != NULL;
  if (error) {
    g_signal_emit_by_name(self, "failed", error->message);
    return;
  }
  self->engine = job->engine;
  job->engine = (Engine){0};
  while (self->kept.length >= get_capacity(self->contents))
    tc_slice_contents_forget_steps(
        &self->contents->slices[GPOINTER_TO_INT(g_queue_pop_tail(&self->kept))]);
  g_queue_push_head(&self->kept, GINT_TO_POINTER(job->slice));
  tc_slice_contents_merge(&self->contents->slices[job->slice], &job->found);
  tc_recomputer_ask(self, self->wanted, self->others);
  g_signal_emit_by_name(self, "recomputed");
}

void tc_recomputer_ask(TcRecomputer *self, int slice, gboolean others) {
  self->wanted = slice;
  self->others = others;
  if (g_queue_remove(&self->kept, GINT_TO_POINTER(slice)))
    g_queue_push_head(&self->kept, GINT_TO_POINTER(slice));
  int next = self->running || self->broken ? -1 : choose_slice(self);
  if (next < 0)
    return;
  Job *job = g_new(Job, 1);
  *job = (Job){.study = tc_study_ref(self->study), .engine = self->engine, .slice = next};
  tc_slice_contents_merge(&job->known, &self->contents->slices[next]);
  self->engine = (Engine){0};
  self->running = TRUE;
  tc_job_start(self, recompute, on_recomputed, job, free_job);
}

TcRecomputer *tc_recomputer_new(TcStudy *study, TcContents *contents) {
  TcRecomputer *self = g_object_new(TC_TYPE_RECOMPUTER, NULL);
  self->study = tc_study_ref(study);
  self->contents = contents;
  return self;
}

static void tc_recomputer_finalize(GObject *object) {
  TcRecomputer *self = TC_RECOMPUTER(object);
  clear_engine(&self->engine);
  tc_study_unref(self->study);
  g_queue_clear(&self->kept);
  G_OBJECT_CLASS(tc_recomputer_parent_class)->finalize(object);
}

static void tc_recomputer_class_init(TcRecomputerClass *class) {
  G_OBJECT_CLASS(class)->finalize = tc_recomputer_finalize;
  tc_signal_new(class, "recomputed", G_TYPE_NONE);
  tc_signal_new(class, "failed", G_TYPE_STRING);
}

static void tc_recomputer_init(TcRecomputer *self) {
  self->wanted = -1;
}
