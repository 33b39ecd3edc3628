/* Times the real window: bench-window [STUDY.h5|SCAN]
 *
 * A copy of a study is computed again. A scan, or with none the phantom, is undersampled eightfold.
 */
#include "config.h"

#include "study/tc-files.h"
#include "window/tc-application.h"
#include "window/tc-window.h"

#include <errno.h>
#include <time.h>
#include <unistd.h>

#define CHANGES 60

static gint64 last_beat_us, longest_stall_us;
static double last_beat_cpu_ms, longest_stall_cpu_ms;

static double get_thread_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static void fail(G_GNUC_UNUSED TcSession *session, const char *message) {
  g_printerr("%s\n", message);
  exit(1);
}

static gboolean beat(G_GNUC_UNUSED gpointer data) {
  gint64 now = g_get_monotonic_time();
  longest_stall_us = MAX(longest_stall_us, now - last_beat_us);
  last_beat_us = now;
  longest_stall_cpu_ms = MAX(longest_stall_cpu_ms, get_thread_ms() - last_beat_cpu_ms);
  last_beat_cpu_ms = get_thread_ms();
  return G_SOURCE_CONTINUE;
}

static void set_flag(gboolean *flag) {
  *flag = TRUE;
}

static void await_paint(TcWindow *window) {
  GdkFrameClock *clock = gtk_widget_get_frame_clock(GTK_WIDGET(window));
  gboolean painted = FALSE;
  gulong handler = g_signal_connect_swapped(clock, "after-paint", G_CALLBACK(set_flag), &painted);
  gtk_widget_queue_draw(GTK_WIDGET(window));
  while (!painted)
    g_main_context_iteration(NULL, TRUE);
  g_signal_handler_disconnect(clock, handler);
}

static TcWindow *show_window(GtkApplication *application, const char *path) {
  TcWindow *window = tc_window_new(application);
  g_signal_connect(window->session, "failed", G_CALLBACK(fail), NULL);
  if (path)
    tc_window_open_path(window, path);
  gtk_window_present(GTK_WINDOW(window));
  return window;
}

static void close_window(TcWindow *window) {
  gtk_window_destroy(GTK_WINDOW(window));
  tc_jobs_finish();
}

static TcRequest *make_request(const char *path, const char *folder) {
  g_autoptr(TcStudy) study = path ? tc_study_open(path, TC_STUDY_READ, NULL) : NULL;
  g_autofree char *copy = g_build_filename(folder, "study.h5", NULL);
  gboolean copied = study && tc_study_save_copy(study, copy, NULL);
  TcRequest *request = tc_request_new(copied ? copy : path);
  request->again = copied;
  if (!copied)
    request->undersampling = TC_UNDERSAMPLING_DEFAULT;
  return request;
}

static char *time_computing(GtkApplication *application, const TcRequest *request) {
  TcWindow *window = show_window(application, NULL);
  await_paint(window);
  last_beat_us = g_get_monotonic_time();
  last_beat_cpu_ms = get_thread_ms();
  guint timer = g_timeout_add(1, beat, NULL);
  tc_session_open(window->session, request);
  tc_jobs_finish();
  g_source_remove(timer);
  g_print("Longest stall of the main loop while computing: %.0f ms, or %.0f ms of CPU time (target "
          "100)\n",
          longest_stall_us / 1e3, longest_stall_cpu_ms);
  char *path = g_strdup(window->session->document->path);
  close_window(window);
  return path;
}

static TcWindow *time_opening(GtkApplication *application, const char *path) {
  gint64 start = g_get_monotonic_time();
  TcWindow *window = show_window(application, path);
  TcSession *session = window->session;
  while (!session->document || !session->document->contents->slices[session->view->slice].result)
    g_main_context_iteration(NULL, TRUE);
  await_paint(window);
  g_print("From no window to the first image of a saved study: %.0f ms (target 500)\n",
          (g_get_monotonic_time() - start) / 1e3);
  g_object_set(session->view, "playing", FALSE, NULL);
  tc_jobs_finish();
  return window;
}

/* They are hard links to one study, which spares the disk. Each is opened and read by itself. */
static void time_listing(GtkApplication *application, const char *study, const char *folder) {
  g_autofree char *cohort = g_build_filename(folder, "cohort", NULL);
  g_mkdir_with_parents(cohort, 0700);
  for (int i = 0; i < 1000; i++) {
    g_autofree char *path = g_strdup_printf("%s/%d.h5", cohort, i);
    if (link(study, path) != 0)
      fail(NULL, g_strerror(errno));
  }
  TcWindow *window = show_window(application, NULL);
  await_paint(window);
  gboolean listed = FALSE;
  g_signal_connect_swapped(window->library, "listed", G_CALLBACK(set_flag), &listed);
  gint64 start = g_get_monotonic_time();
  tc_window_open_path(window, cohort);
  while (!listed)
    g_main_context_iteration(NULL, TRUE);
  await_paint(window);
  g_print("\nA list of 1,000 studies, with their figures: %.0f ms (target 1000)\n",
          (g_get_monotonic_time() - start) / 1e3);
  close_window(window);
}

static int compare_times(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Our own work is the change and the canvas. The whole also has the strips, the plots and GTK's
 * renderer, which under Xvfb has no GPU. Both are the main thread's CPU time. */
static void time_changes(TcWindow *window, const char *title, const char *property, int count) {
  GtkWidget *canvas = GTK_WIDGET(tc_viewer_get_canvas(window->viewer));
  double own[CHANGES], whole[CHANGES];
  for (int i = 0; i < CHANGES; i++) {
    double start = get_thread_ms();
    g_object_set(window->session->view, property, (i + 1) % count, NULL);
    g_autoptr(GtkSnapshot) snapshot = gtk_snapshot_new();
    GTK_WIDGET_GET_CLASS(canvas)->snapshot(canvas, snapshot);
    own[i] = get_thread_ms() - start;
    await_paint(window);
    whole[i] = get_thread_ms() - start;
  }
  qsort(own, CHANGES, sizeof *own, compare_times);
  qsort(whole, CHANGES, sizeof *whole, compare_times);
  g_print("%-34s %7.1f %7.1f %13.1f\n", title, own[CHANGES / 2], own[CHANGES - 1],
          whole[CHANGES / 2]);
}

static void time_redrawing(TcWindow *window) {
  TcViewState *view = window->session->view;
  const TcContents *contents = window->session->document->contents;
  g_print("\nA change, in ms (target 16)         median   worst  whole window\n");
  time_changes(window, "Frame, contours only", "frame", contents->geometry.frames);
  g_object_set(view, "fill", TRUE, "grid", TRUE, "arrows", TRUE, "segments", TRUE, "map",
               TC_MAP_JACOBIAN, NULL);
  time_changes(window, "Frame, all overlays", "frame", contents->geometry.frames);
  g_object_set(view, "frame", MAX(contents->phases.es, 0), NULL);
  time_changes(window, "Slice, all overlays", "slice", contents->geometry.slices);
  g_object_set(view, "slice", contents->geometry.slices / 2, "iteration", 1, NULL);
  tc_jobs_finish();
  time_changes(window, "Cached iteration, all overlays", "iteration", contents->iterations);
  g_object_set(view, "iteration", TC_ITERATION_LAST, "layout", TC_PANES_STACK, NULL);
  time_changes(window, "Frame of every slice, all overlays", "frame", contents->geometry.frames);
}

int main(int argc, char **argv) {
  const char *input = argc > 1 && g_file_test(argv[1], G_FILE_TEST_EXISTS) ? argv[1] : NULL;
  g_print("Input: %s\n", input ? input : "the phantom");
  g_autofree char *folder = g_dir_make_tmp("tricine-XXXXXX", NULL);
  g_setenv("XDG_DATA_HOME", folder, TRUE);
  tc_application_register_resources();
  g_autoptr(AdwApplication) application =
      adw_application_new(TC_APPLICATION_ID, G_APPLICATION_NON_UNIQUE);
  g_application_register(G_APPLICATION(application), NULL, NULL);

  g_autoptr(TcRequest) request = make_request(input, folder);
  g_autofree char *path = time_computing(GTK_APPLICATION(application), request);
  TcWindow *window = time_opening(GTK_APPLICATION(application), path);
  time_redrawing(window);
  close_window(window);
  time_listing(GTK_APPLICATION(application), path, folder);
  tc_remove_folder(folder);
  return 0;
}
