/* Work off the main thread. Call these from the main thread only. */
#pragma once

#include <gio/gio.h>

typedef gboolean (*TcWork)(gpointer data, GError **error);

/* `error` is NULL on success. */
typedef void (*TcDone)(gpointer owner, gpointer data, const GError *error);

/* Runs `work` on a thread. Then, on the main thread, calls `done` unless the GObject `owner` has
 * been disposed of meanwhile, and frees `data`. `done` and `free_data` may be NULL. */
void tc_job_start(gpointer owner, TcWork work, TcDone done, gpointer data,
                  GDestroyNotify free_data);

/* Runs the main context until no job is left. */
void tc_jobs_finish(void);
