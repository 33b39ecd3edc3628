#include "cli/tc-cli.h"
#include "cli/tc-compute-options.h"
#include "cli/tc-meter.h"
#include "cli/tc-model-output.h"
#include "learn/tc-adoption.h"
#include "study/tc-files.h"
#include "train/tc-course.h"

#include <glib/gi18n.h>

static void report(gpointer meter, const TcTrainer *trainer, const TcLossValues *recent,
                   const TcLossValues *validation) {
  const TcTrainingStage *stage = trainer->stage;
  if (validation) {
    tc_meter_hide(meter);
    g_printerr(_("%s, step %d: validation loss %.4f\n"), stage->name, trainer->step,
               validation->total);
  }
  g_autofree char *text = g_strdup_printf(_("%s, step %d of %d, loss %.4f"), stage->name,
                                          trainer->step, stage->steps, recent->total);
  tc_meter_show(meter, (double)trainer->step / stage->steps, text);
}

static gboolean run_stages(TcCourse *course, const char *only, GError **error) {
  if (only && !tc_recipe_find_stage(course->recipe, only))
    return tc_cli_misuse(error, _("The recipe has no stage “%s”"), only);
  if (g_mkdir_with_parents(course->work_folder, 0777) != 0)
    return tc_fail_to_write(course->work_folder, error);
  for (guint i = 0; i < course->recipe->stages->len; i++) {
    const TcTrainingStage *stage = course->recipe->stages->pdata[i];
    g_autoptr(TcMeter) meter = tc_meter_new();
    course->data = meter;
    if ((!only || g_str_equal(only, stage->name)) && !tc_course_run_stage(course, stage, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean run(GOptionContext *context, GStrv *arguments, GError **error) {
  g_autofree char *output = NULL, *data = NULL, *work = NULL, *stage = NULL;
  gboolean assemble = FALSE;
  g_auto(TcComputeOptions) compute = {0};
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_("The model to write"), N_("MODEL.h5")},
      {"data", 0, 0, G_OPTION_ARG_FILENAME, &data,
       N_("Where the recipe's folders of subjects are (default: here)"), N_("DIR")},
      {"checkpoints", 0, 0, G_OPTION_ARG_FILENAME, &work,
       N_("Where checkpoints and logs go (default: MODEL.h5.training)"), N_("DIR")},
      {"stage", 0, 0, G_OPTION_ARG_STRING, &stage, N_("Run only this stage"), N_("NAME")},
      {"assemble", 0, 0, G_OPTION_ARG_NONE, &assemble,
       N_("Do not train; write the model as far as the checkpoints have got"), NULL},
      G_OPTION_ENTRY_NULL,
  };
  tc_compute_options_add(&compute, context);
  tc_compute_options_add_model(&compute, context);
  if (!tc_cli_parse(context, entries, arguments, 1, 1, error))
    return FALSE;
  if (!output)
    return tc_cli_misuse(error, _("Name the model to write with -o"));
  g_autoptr(TcRecipe) recipe = tc_recipe_open((*arguments)[0], error);
  if (!recipe || !tc_model_output_check(output, compute.model_path, error))
    return FALSE;
  if (!tc_recipe_has_parent(recipe) && compute.model_path)
    return tc_cli_misuse(error,
                         _("A recipe with a [model] section starts afresh, and takes no --model"));
  g_autoptr(TcModel) parent = NULL;
  TcDevice *device = NULL;
  if ((tc_recipe_has_parent(recipe) &&
       !(parent = tc_adoption_open_model(compute.model_path, error))) ||
      !(device = tc_compute_options_open_device(&compute, error)))
    return FALSE;

  if (!work)
    work = g_strconcat(output, ".training", NULL);
  TcCourse course = {recipe,
                     parent,
                     data ? data : ".",
                     work,
                     tc_device_get_backend(device),
                     (TcFallBack)tc_device_fall_back,
                     device,
                     report,
                     NULL};
  if (!assemble && !run_stages(&course, stage, error))
    return FALSE;
  g_autoptr(GBytes) model = tc_course_assemble(&course, error);
  return model &&
         g_file_set_contents(output, g_bytes_get_data(model, NULL), g_bytes_get_size(model), error);
}

const TcCommand tc_command_train = {
    .name = "train",
    .arguments = N_("RECIPE -o MODEL.h5"),
    .summary = N_("Train a model; run it again to resume"),
    .example = "tricine train recipes/tricine.ini --data data -o model.h5",
    .run = run,
};
