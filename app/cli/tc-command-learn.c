#include "cli/tc-cli.h"
#include "cli/tc-compute-options.h"
#include "cli/tc-model-output.h"
#include "learn/tc-learn.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
  MOST_STEPS = 1000000,
  WORST_CASES = 10
};

static void show_progress(const TcLearningProgress *progress, gpointer meter) {
  g_autofree char *step = g_strdup_printf(_("%s, step %d of %d, loss %.3f"), progress->text,
                                          progress->step, progress->steps, progress->loss);
  tc_meter_show(meter, progress->fraction, isnan(progress->loss) ? progress->text : step);
}

static void print_comparison(const TcLearnt *learnt) {
  guint count = learnt->hold_out->len;
  g_print(ngettext("\nOn %u study that was held out:\n",
                   "\nMeans over %u studies that were held out:\n", count),
          count);
  g_autofree char *table = tc_scorecards_format((const char *[]){_("Old"), _("New"), NULL},
                                                (TcScorecard[]){learnt->before, learnt->after});
  g_print("%s\n%s\n", table, _("Dice, worst first:"));
  for (guint i = 0; i < MIN(count, WORST_CASES); i++) {
    const TcComparison *study = learnt->hold_out->pdata[i];
    g_autofree char *name = g_filename_display_name(study->path);
    g_print(_("  old %.3f, new %.3f: %s\n"), study->before.values[TC_SCORE_DICE],
            study->after.values[TC_SCORE_DICE], name);
  }
}

static void print_outcome(const TcModel *parent, const TcLearnt *learnt) {
  for (guint i = 0; i < learnt->left_out->len; i++) {
    g_autofree char *name = g_filename_display_name(learnt->left_out->pdata[i]);
    g_printerr(_("“%s” is not approved, and was left out.\n"), name);
  }
  g_print(_("Old model: %s\nNew model: %s\n"), tc_model_get_name(parent),
          tc_model_get_name(learnt->model));
  g_print(ngettext("It has learnt from %d study.\n", "It has learnt from %d studies.\n",
                   learnt->trained),
          learnt->trained);
  g_print("%s\n", learnt->reconstruction_learnt
                      ? _("The segmentation and the reconstruction have changed.")
                      : _("The segmentation has changed, and the reconstruction is as it was."));
  if (learnt->hold_out->len > 0)
    print_comparison(learnt);
  else
    g_print("%s\n", _("None of these patients is held out, so the new model is untested."));
  g_print("\n%s\n", _("It is not in use until you adopt it with “tricine adopt”."));
}

static gboolean run(GOptionContext *context, GStrv *arguments, GError **error) {
  g_autofree char *output = NULL;
  int steps = TC_LEARNING_STEPS;
  g_auto(TcComputeOptions) compute = {0};
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_("The model to write"), N_("MODEL.h5")},
      {"steps", 0, 0, G_OPTION_ARG_INT, &steps,
       N_("How long to learn; the default takes a few minutes"), "N"},
      G_OPTION_ENTRY_NULL,
  };
  tc_compute_options_add(&compute, context);
  tc_compute_options_add_model(&compute, context);
  if (!tc_cli_parse(context, entries, arguments, 1, G_MAXUINT, error))
    return FALSE;
  if (!output)
    return tc_cli_misuse(error, _("Name the model to write with -o"));
  if (steps < 1 || steps > MOST_STEPS)
    return tc_cli_misuse(error, _("--steps takes a number from 1 to %d"), MOST_STEPS);
  if (!tc_model_output_check(output, compute.model_path, error) ||
      !tc_compute_options_prepare(&compute, error))
    return FALSE;

  g_autoptr(TcMeter) meter = tc_meter_new();
  TcLearning learning = {.paths = (const char *const *)*arguments,
                         .parent = compute.model,
                         .device = compute.device,
                         .steps = steps,
                         .report = show_progress,
                         .data = meter};
  g_autoptr(TcLearnt) learnt = tc_learn(&learning, error);
  tc_meter_hide(meter);
  GBytes *file = learnt ? tc_model_get_bytes(learnt->model) : NULL;
  if (!file ||
      !g_file_set_contents(output, g_bytes_get_data(file, NULL), g_bytes_get_size(file), error))
    return FALSE;
  print_outcome(compute.model, learnt);
  return TRUE;
}

const TcCommand tc_command_learn = {
    .name = "learn",
    .arguments = N_("STUDY.h5… -o MODEL.h5"),
    .summary = N_("Fine-tune the model on approved studies, and compare old and new"),
    .example = "tricine learn studies/*.h5 -o site.h5",
    .run = run,
};
