#include "base/tc-error.h"
#include "cli/tc-cli.h"
#include "cli/tc-compute-options.h"
#include "cli/tc-input-options.h"
#include "study/tc-cohort.h"
#include "study/tc-files.h"
#include "study/tc-input.h"

#include <glib/gi18n.h>

typedef struct {
  TcComputeOptions *compute;
  TcScanOptions options;
  const char *folder;
  TcRunPlace place;
} Batch;

static gboolean parse_shard(const char *text, gint64 *shard, gint64 *shards, GError **error) {
  g_auto(GStrv) parts = g_strsplit(text ? text : "1/1", "/", -1);
  return (g_strv_length(parts) == 2 &&
          g_ascii_string_to_signed(parts[1], 10, 1, G_MAXINT, shards, NULL) &&
          g_ascii_string_to_signed(parts[0], 10, 1, *shards, shard, NULL)) ||
         tc_cli_misuse(error, _("--shard takes K/N with K from 1 to N, and not “%s”"), text);
}

/* The word for the outcome, or NULL on failure. */
static const char *process(Batch *batch, const char *input, const char *output, GError **error) {
  g_autoptr(TcScan) scan = tc_input_open(input, &batch->options, error);
  if (!scan)
    return NULL;
  g_autoptr(TcStudy) finished = tc_study_open(output, TC_STUDY_READ, NULL);
  if (finished)
    return tc_pipeline_check_input(scan, finished, error) ? "skipped" : NULL;
  g_autoptr(TcStudy) study =
      tc_compute_options_run(batch->compute, scan, output, &batch->place, error);
  return study ? "done" : NULL;
}

/* Adds a line to `failures` if it fails. */
static void process_member(Batch *batch, const TcCohortMember *member, GPtrArray *failures) {
  g_autofree char *output = g_build_filename(batch->folder, member->study_name, NULL);
  g_autofree char *input_name = g_filename_display_name(member->input);
  g_autofree char *output_name = g_filename_display_name(output);
  g_autoptr(GError) error = NULL;
  batch->place.name = input_name;
  const char *outcome = process(batch, member->input, output, &error);
  batch->place.name = NULL;
  g_print("%s\t%s\t%s\n", outcome ? outcome : "failed", input_name, output_name);
  if (!outcome)
    g_ptr_array_add(failures, g_str_has_prefix(error->message, input_name)
                                  ? g_strdup(error->message)
                                  : g_strdup_printf("%s: %s", input_name, error->message));
}

static gboolean process_all(Batch *batch, const GPtrArray *cohort, guint shard, guint shards,
                            GError **error) {
  g_autoptr(TcMeter) meter = tc_meter_new();
  g_autoptr(GPtrArray) failures = g_ptr_array_new_with_free_func(g_free);
  batch->place = (TcRunPlace){.meter = meter, .total = (cohort->len + shards - 1 - shard) / shards};
  for (guint i = shard;
       i < cohort->len && !g_cancellable_is_cancelled(batch->compute->interruption); i += shards) {
    process_member(batch, cohort->pdata[i], failures);
    batch->place.done++;
  }
  for (guint i = 0; i < failures->len; i++)
    g_printerr("%s\n", (char *)failures->pdata[i]);
  if (g_cancellable_set_error_if_cancelled(batch->compute->interruption, error))
    return FALSE;
  return failures->len == 0 ||
         tc_fail(error, TC_ERROR_FAILED,
                 ngettext("%u input failed", "%u inputs failed", failures->len), failures->len);
}

static gboolean run(GOptionContext *context, GStrv *arguments, GError **error) {
  g_autofree char *output = NULL, *shard_text = NULL;
  g_auto(TcInputOptions) input = {0};
  g_auto(TcComputeOptions) compute = {0};
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_("The folder for the studies"),
       N_("DIR")},
      {"shard", 0, 0, G_OPTION_ARG_STRING, &shard_text,
       N_("Do only part K of N, where each part is given the same inputs"), "K/N"},
      G_OPTION_ENTRY_NULL,
  };
  tc_input_options_add(&input, context);
  tc_compute_options_add(&compute, context);
  tc_compute_options_add_model(&compute, context);
  Batch batch = {.compute = &compute};
  gint64 shard = 1, shards = 1;
  if (!tc_cli_parse(context, entries, arguments, 1, G_MAXUINT, error) ||
      !tc_input_options_get(&input, &batch.options, error) ||
      !parse_shard(shard_text, &shard, &shards, error))
    return FALSE;
  if (!output)
    return tc_cli_misuse(error, _("-o is missing"));
  if (!tc_compute_options_prepare(&compute, error))
    return FALSE;
  if (g_mkdir_with_parents(output, 0777) != 0)
    return tc_fail_to_write(output, error);
  batch.folder = output;
  g_autoptr(GPtrArray) cohort = tc_cohort_new((const char *const *)*arguments);
  return process_all(&batch, cohort, shard - 1, shards, error);
}

const TcCommand tc_command_batch = {
    .name = "batch",
    .arguments = N_("INPUT… -o DIR"),
    .summary = N_("Run many scans, skipping those that are finished"),
    .example = "tricine batch scans/* -o studies --shard 1/4",
    .run = run,
};
