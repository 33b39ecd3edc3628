#include "model/tc-job.h"

#include <hdf5.h>

typedef struct {
  gpointer owner;
  TcWork work;
  TcDone done;
  gpointer data;
  GDestroyNotify free_data;
  GThread *thread;
  GError *error;
} Job;

static int running;

void tc_job_tell(GSourceOnceFunc hear, gpointer data) {
  g_timeout_add_once(0, hear, data);
}

static void finish(gpointer data) {
  g_autofree Job *job = data;
  g_thread_join(job->thread);
  if (job->owner && job->done)
    job->done(job->owner, job->data, job->error);
  g_clear_weak_pointer(&job->owner);
  g_clear_error(&job->error);
  if (job->free_data)
    job->free_data(job->data);
  running--;
}

static gpointer work_on_thread(gpointer data) {
  Job *job = data;
  job->work(job->data, &job->error);
  /* HDF5 complains at exit about any error that a thread has left on its stack. */
  H5Eclear2(H5E_DEFAULT);
  tc_job_tell(finish, job);
  return NULL;
}

void tc_job_start(gpointer owner, TcWork work, TcDone done, gpointer data,
                  GDestroyNotify free_data) {
  Job *job = g_new(Job, 1);
  *job = (Job){.work = work, .done = done, .data = data, .free_data = free_data};
  g_set_weak_pointer(&job->owner, owner);
  running++;
  job->thread = g_thread_new("tricine-job", work_on_thread, job);
}

void tc_jobs_finish(void) {
  while (running > 0)
    g_main_context_iteration(NULL, TRUE);
}
