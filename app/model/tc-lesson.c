#include "model/tc-lesson.h"

#include "model/tc-job.h"
#include "model/tc-signal.h"

#include <math.h>

G_DEFINE_FINAL_TYPE(TcLesson, tc_lesson, G_TYPE_OBJECT)

typedef struct {
  TcLesson *lesson;
  TcLearningProgress progress;
} Report;

static void hear(gpointer data) {
  g_autofree Report *report = data;
  g_autoptr(TcLesson) self = report->lesson;
  const TcLearningProgress *progress = &report->progress;
  g_free(self->text);
  self->text = (char *)progress->text;
  self->fraction = progress->fraction;
  if (!isnan(progress->loss) && progress->step >= 1 && progress->step <= (int)self->losses->len)
    g_array_index(self->losses, double, progress->step - 1) = progress->loss;
  g_signal_emit_by_name(self, "progressed");
}

static void pass_on(const TcLearningProgress *progress, gpointer self) {
  Report *report = g_new(Report, 1);
  *report = (Report){g_object_ref(self), *progress};
  report->progress.text = g_strdup(progress->text);
  tc_job_tell(hear, report);
}

static gboolean learn(gpointer data, GError **error) {
  TcLesson *self = data;
  g_autoptr(TcModel) parent = tc_adoption_open_model(NULL, error);
  g_autoptr(TcDevice) device = parent ? tc_device_open(TC_DEVICE_AUTO, 0, error) : NULL;
  TcLearning learning = {(const char **)self->paths, parent,  device, self->steps,
                         self->cancellable,          pass_on, self};
  return device && (self->learnt = tc_learn(&learning, error));
}

static void on_learnt(gpointer self, G_GNUC_UNUSED gpointer data, const GError *error) {
  g_signal_emit_by_name(self, "finished", error);
}

TcLesson *tc_lesson_new(const char *const *paths, int steps) {
  TcLesson *self = g_object_new(TC_TYPE_LESSON, NULL);
  self->paths = g_strdupv((char **)paths);
  self->steps = steps;
  for (int i = 0; i < steps; i++)
    g_array_append_vals(self->losses, &(double){NAN}, 1);
  tc_job_start(self, learn, on_learnt, g_object_ref(self), g_object_unref);
  return self;
}

static void tc_lesson_finalize(GObject *object) {
  TcLesson *self = TC_LESSON(object);
  g_free(self->text);
  g_array_unref(self->losses);
  g_clear_pointer(&self->learnt, tc_learnt_free);
  g_object_unref(self->cancellable);
  g_strfreev(self->paths);
  G_OBJECT_CLASS(tc_lesson_parent_class)->finalize(object);
}

static void tc_lesson_class_init(TcLessonClass *class) {
  G_OBJECT_CLASS(class)->finalize = tc_lesson_finalize;
  tc_signal_new(class, "progressed", G_TYPE_NONE);
  tc_signal_new(class, "finished", G_TYPE_POINTER);
}

static void tc_lesson_init(TcLesson *self) {
  self->losses = g_array_new(FALSE, FALSE, sizeof(double));
  self->cancellable = g_cancellable_new();
}
