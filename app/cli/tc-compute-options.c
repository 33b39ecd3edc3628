#include "cli/tc-compute-options.h"

#include "cli/tc-cli.h"
#include "learn/tc-adoption.h"

#include <glib-unix.h>
#include <glib/gi18n.h>

#define MOST_THREADS 1024
/* Of a run's time, for the progress line. */
#define READING_SHARE 0.05

void tc_compute_options_add(TcComputeOptions *options, GOptionContext *context) {
  const GOptionEntry entries[] = {
      {"device", 0, 0, G_OPTION_ARG_STRING, &options->device_name,
       N_("Where to compute; auto, the default, takes a GPU if there is one"), "auto|cpu|vulkan"},
      {"threads", 0, 0, G_OPTION_ARG_INT, &options->threads,
       N_("How many threads to use; by default one for each processor"), "N"},
      {"profile", 0, 0, G_OPTION_ARG_NONE, &options->profile,
       N_("Print the time spent in each kernel"), NULL},
      G_OPTION_ENTRY_NULL,
  };
  g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
}

void tc_compute_options_add_model(TcComputeOptions *options, GOptionContext *context) {
  const GOptionEntry entries[] = {
      {"model", 0, 0, G_OPTION_ARG_FILENAME, &options->model_path,
       N_("A model file to use instead of the default one"), N_("FILE")},
      G_OPTION_ENTRY_NULL,
  };
  g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
}

static gboolean check_options(const TcComputeOptions *options, TcDeviceKind *kind, GError **error) {
  static const char *const names[] = {
      [TC_DEVICE_AUTO] = "auto", [TC_DEVICE_CPU] = "cpu", [TC_DEVICE_VULKAN] = "vulkan"};
  if (options->threads < 0 || options->threads > MOST_THREADS)
    return tc_cli_misuse(error, _("--threads takes a number from 1 to %d"), MOST_THREADS);
  for (*kind = 0; *kind < G_N_ELEMENTS(names); ++*kind)
    if (!options->device_name || g_ascii_strcasecmp(options->device_name, names[*kind]) == 0)
      return TRUE;
  return tc_cli_misuse(error, _("--device takes auto, cpu or vulkan, and not “%s”"),
                       options->device_name);
}

TcDevice *tc_compute_options_open_device(TcComputeOptions *options, GError **error) {
  TcDeviceKind kind;
  if (options->device || !check_options(options, &kind, error))
    return options->device;
  options->device = tc_device_open(kind, options->threads, error);
  if (options->device && options->profile)
    tc_device_start_profile(options->device);
  return options->device;
}

gboolean tc_compute_options_prepare(TcComputeOptions *options, GError **error) {
  if (tc_compute_options_open_device(options, error))
    options->model = tc_adoption_open_model(options->model_path, error);
  return options->model != NULL;
}

static gboolean interrupt(gpointer cancellable) {
  g_cancellable_cancel(cancellable);
  return G_SOURCE_CONTINUE;
}

static void show_progress(const TcProgress *progress, gpointer data) {
  const TcRunPlace *place = data;
  g_main_context_iteration(NULL, FALSE); /* which delivers the signals */
  gboolean reading = progress->stage == TC_STAGE_READING;
  double stage = (double)progress->done / progress->total;
  double run = reading ? READING_SHARE * stage : READING_SHARE + (1 - READING_SHARE) * stage;
  g_autofree char *step =
      g_strdup_printf(reading ? _("Read slice %d of %d") : _("Computed slice %d of %d"),
                      progress->done, progress->total);
  g_autofree char *text = place->name ? g_strdup_printf("%s: %s", place->name, step) : NULL;
  tc_meter_show(place->meter, (place->done + run) / place->total, text ? text : step);
}

TcStudy *tc_compute_options_run(TcComputeOptions *options, TcScan *scan, const char *path,
                                const TcRunPlace *place, GError **error) {
  if (!options->interruption)
    options->interruption = g_cancellable_new();
  guint on_interrupt = g_unix_signal_add(SIGINT, interrupt, options->interruption);
  guint on_terminate = g_unix_signal_add(SIGTERM, interrupt, options->interruption);
  TcPipeline pipeline = {options->model, options->device, options->interruption, show_progress,
                         (gpointer)place};
  TcStudy *study = tc_pipeline_run(scan, path, &pipeline, error);
  g_main_context_iteration(NULL, FALSE);
  g_source_remove(on_interrupt);
  g_source_remove(on_terminate);
  tc_meter_hide(place->meter);
  if (study && !options->described) {
    g_autofree char *description = tc_device_describe(options->device);
    g_printerr("%s\n", description);
    options->described = TRUE;
  }
  return study;
}

void tc_compute_options_clear(TcComputeOptions *options) {
  if (options->device && tc_device_get_notice(options->device))
    g_printerr("%s\n", tc_device_get_notice(options->device));
  if (options->device && options->profile) {
    g_autofree char *profile = tc_backend_format_profile(tc_device_get_backend(options->device));
    g_printerr("%s\n", g_strchomp(profile));
  }
  g_clear_pointer(&options->model, tc_model_unref);
  g_clear_pointer(&options->device, tc_device_free);
  g_clear_object(&options->interruption);
  g_free(options->device_name);
  g_free(options->model_path);
}
