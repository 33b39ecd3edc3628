#include "model/tc-job.h"

typedef struct {
  gpointer owner;
  TcWork work;
  TcDone done;
  gpointer data;
  GDestroyNotify free_data;
} Job;

typedef struct {
  GSourceOnceFunc hear;
  gpointer data;
} Message;

static int running;

static gboolean deliver(gpointer data) {
  const Message *message = data;
  message->hear(message->data);
  return G_SOURCE_REMOVE;
}

static void work_on_thread(GTask *task, G_GNUC_UNUSED gpointer source, gpointer data,
                           G_GNUC_UNUSED GCancellable *cancellable) {
  Job *job = data;
  GError *error = NULL;
  if (job->work(job->data, &error))
    g_task_return_boolean(task, TRUE);
  else
    g_task_return_error(task, error);
}

static void finish(G_GNUC_UNUSED GObject *source, GAsyncResult *result, gpointer data) {
  g_autofree Job *job = data;
  g_autoptr(GError) error = NULL;
  g_task_propagate_boolean(G_TASK(result), &error);
  if (job->owner && job->done)
    job->done(job->owner, job->data, error);
  g_clear_weak_pointer(&job->owner);
  if (job->free_data)
    job->free_data(job->data);
  running--;
}

void tc_job_start(gpointer owner, TcWork work, TcDone done, gpointer data,
                  GDestroyNotify free_data) {
  Job *job = g_new(Job, 1);
  *job = (Job){NULL, work, done, data, free_data};
  g_set_weak_pointer(&job->owner, owner);
  g_autoptr(GTask) task = g_task_new(NULL, NULL, finish, job);
  g_task_set_task_data(task, job, NULL);
  running++;
  g_task_run_in_thread(task, work_on_thread);
}

void tc_job_tell(GSourceOnceFunc hear, gpointer data) {
  Message *message = g_new(Message, 1);
  *message = (Message){hear, data};
  g_idle_add_full(G_PRIORITY_DEFAULT, deliver, message, g_free);
}

void tc_jobs_finish(void) {
  while (running > 0)
    g_main_context_iteration(NULL, TRUE);
}
