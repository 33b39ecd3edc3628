#include "cli/tc-cli.h"
#include "cli/tc-compute-options.h"
#include "cli/tc-sampling-options.h"
#include "io/tc-output.h"
#include "io/tc-text.h"
#include "learn/tc-evaluation.h"
#include "report/tc-report-file.h"
#include "report/tc-table.h"
#include "train/tc-subject.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct {
  const TcComputeOptions *compute;
  TcUndersampling undersampling;
  GPtrArray *paths;
  guint done; /* subjects */
  TcMeter *meter;
  TcTally *tallies; /* one for each iteration */
  GString *table;
} Job;

static GString *start_table(void) {
  GString *table = g_string_new("subject,model,acceleration,pattern,seed,iteration");
  for (TcScore score = 0; score < TC_N_SCORES; score++)
    g_string_append_printf(table, ",%s", tc_score_get_key(score));
  return g_string_append(table, "\r\n");
}

static void add_row(const Job *job, const char *path, guint iteration, const TcScorecard *card) {
  const TcUndersampling *undersampling = &job->undersampling;
  g_autofree char *name = g_path_get_basename(path);
  tc_table_append_text(job->table, name);
  g_string_append_c(job->table, ',');
  tc_table_append_text(job->table, tc_model_get_name(job->compute->model));
  g_string_append_printf(job->table, ",%d,%s,%u,%u", undersampling->acceleration,
                         undersampling->pattern == TC_PATTERN_LATTICE ? "lattice" : "random",
                         undersampling->seed, iteration);
  for (TcScore score = 0; score < TC_N_SCORES; score++) {
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    double value = card->values[score];
    g_string_append_printf(job->table, ",%s",
                           isnan(value) ? ""
                                        : g_ascii_formatd(number, sizeof number, "%.5f", value));
  }
  g_string_append(job->table, "\r\n");
}

static gboolean show_progress(double fraction, gpointer data, G_GNUC_UNUSED GError **error) {
  const Job *job = data;
  g_autofree char *text = g_strdup_printf(_("Subject %u of %u"), job->done + 1, job->paths->len);
  tc_meter_show(job->meter, (job->done + fraction) / job->paths->len, text);
  return TRUE;
}

static gboolean score_subject(Job *job, const char *path, GError **error) {
  g_autoptr(TcScan) scan = tc_input_open(path, NULL, error);
  if (!scan)
    return FALSE;
  if (job->undersampling.acceleration > 1)
    scan = tc_input_undersample(g_steal_pointer(&scan), &job->undersampling, error);
  TcEvaluation evaluation = {job->compute->model, job->compute->device, TRUE, show_progress, job};
  g_autoptr(GArray) cards = scan ? tc_evaluate(scan, &evaluation, error) : NULL;
  if (!cards) {
    if (!g_str_has_prefix((*error)->message, path))
      tc_prefix_path(error, path);
    return FALSE;
  }
  for (guint i = 0; i < cards->len; i++) {
    add_row(job, path, i + 1, &g_array_index(cards, TcScorecard, i));
    tc_tally_add_all(&job->tallies[i], &g_array_index(cards, TcScorecard, i));
  }
  return TRUE;
}

static void print_means(const Job *job) {
  int iterations = tc_model_get_iterations(job->compute->model);
  g_auto(GStrv) headings = g_new0(char *, iterations + 1);
  g_autofree TcScorecard *means = g_new(TcScorecard, iterations);
  for (int i = 0; i < iterations; i++) {
    headings[i] = g_strdup_printf("%d", i + 1);
    means[i] = tc_tally_get_means(&job->tallies[i]);
  }
  g_print(_("Model: %s\n"), tc_model_get_name(job->compute->model));
  if (job->undersampling.acceleration > 1)
    g_print(_("Undersampling: %d-fold, simulated\n"), job->undersampling.acceleration);
  g_print(ngettext("%u subject, after each iteration:\n",
                   "Means over %u subjects, after each iteration:\n", job->done),
          job->done);
  g_autofree char *text = tc_scorecards_format((const char *const *)headings, means);
  g_print("%s", text);
}

static gboolean evaluate(Job *job, const char *output, GError **error) {
  /* A table that cannot be written is best found before the work. */
  g_autoptr(TcOutput) trial = NULL;
  if (output && !(trial = tc_output_new(output, error)))
    return FALSE;
  g_clear_pointer(&trial, tc_output_free);

  g_autoptr(TcMeter) meter = job->meter = tc_meter_new();
  g_autoptr(GString) table = job->table = start_table();
  g_autofree TcTally *tallies = job->tallies =
      g_new0(TcTally, tc_model_get_iterations(job->compute->model));
  for (; job->done < job->paths->len; job->done++)
    if (!score_subject(job, job->paths->pdata[job->done], error))
      return FALSE;
  tc_meter_hide(meter);
  g_autoptr(GBytes) content = g_bytes_new_static(table->str, table->len);
  if (output && !tc_report_write_file(output, ".csv", content, error))
    return FALSE;
  print_means(job);
  return TRUE;
}

static gboolean run(GOptionContext *context, GStrv *arguments, GError **error) {
  g_autofree char *output = NULL;
  g_auto(TcComputeOptions) compute = {0};
  g_auto(TcSamplingOptions) sampling = {0};
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
       N_("Also write a table with one row for each subject and iteration"), N_("FILE.csv")},
      G_OPTION_ENTRY_NULL,
  };
  tc_sampling_options_add(&sampling, context);
  tc_compute_options_add(&compute, context);
  tc_compute_options_add_model(&compute, context);
  Job job = {.compute = &compute};
  if (!tc_cli_parse(context, entries, arguments, 1, 1, error) ||
      !tc_sampling_options_get(&sampling, &job.undersampling, error))
    return FALSE;
  g_autoptr(GPtrArray) paths = job.paths = tc_subjects_list((*arguments)[0], error);
  return paths && tc_compute_options_prepare(&compute, error) && evaluate(&job, output, error);
}

const TcCommand tc_command_evaluate = {
    .name = "evaluate",
    .arguments = N_("FOLDER"),
    .summary = N_("Score a model on labelled subjects, after each iteration"),
    .example = "tricine evaluate subjects --model site.h5 --acceleration 8 -o scores.csv",
    .run = run,
};
