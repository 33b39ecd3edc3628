/* Work off the main thread. Jobs are started and awaited from the main thread. */
#pragma once

#include <gio/gio.h>

typedef gboolean (*TcWork)(gpointer data, GError **error);

/* `error` is NULL on success. */
typedef void (*TcDone)(gpointer owner, gpointer data, const GError *error);

/* Runs `work` on a thread. Then, on the main thread, calls `done` unless the GObject `owner` has
 * been disposed of meanwhile, and frees `data`. `done` and `free_data` may be NULL. */
void tc_job_start(gpointer owner, TcWork work, TcDone done, gpointer data,
                  GDestroyNotify free_data);

/* From a job's thread: has `hear` called on the main thread, in order and before the job's end. */
void tc_job_tell(GSourceOnceFunc hear, gpointer data);

/* Runs the main context until no job is left. */
void tc_jobs_finish(void);
