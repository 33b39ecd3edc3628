#include "train/tc-recipe.h"

#include "base/tc-error.h"
#include "io/tc-text.h"
#include "mri/tc-acquisition.h"

#include <glib/gi18n.h>
#include <math.h>

#define STAGE_PREFIX "stage "
#define REQUIRED NAN

const char *const tc_loss_names[TC_N_LOSSES] = {
    "reconstruction_loss", "registration_loss", "label_loss",  "pseudo_label_loss",
    "carried_loss",        "magnitude_loss",    "setback_loss"};

/* Reads one group. It keeps the first fault, and takes each key out as it goes, so that a misspelt
 * one is left over. */
typedef struct {
  GKeyFile *file;
  const char *group;
  GError *error;
} Reader;

static void refuse(Reader *reader, const char *key, const char *wanted) {
  if (!reader->error)
    g_set_error(&reader->error, TC_ERROR, TC_ERROR_INVALID, _("In [%s], “%s” must be %s"),
                reader->group, key, wanted);
}

static char *read_text(Reader *reader, const char *key) {
  char *text = g_key_file_get_string(reader->file, reader->group, key, NULL);
  g_key_file_remove_key(reader->file, reader->group, key, NULL);
  return text ? g_strstrip(text) : NULL;
}

static GStrv read_list(Reader *reader, const char *key) {
  GStrv list = g_key_file_get_string_list(reader->file, reader->group, key, NULL, NULL);
  g_key_file_remove_key(reader->file, reader->group, key, NULL);
  for (GStrv item = list; item && *item; item++)
    g_strstrip(*item);
  return list ? list : g_new0(char *, 1);
}

static double parse_number(Reader *reader, const char *key, const char *text, double least,
                           double most) {
  double number = tc_text_to_number(text);
  if (number >= least && number <= most)
    return number;
  g_autofree char *wanted = g_strdup_printf(_("a number from %g to %g"), least, most);
  refuse(reader, key, wanted);
  return least;
}

static double read_number(Reader *reader, const char *key, double least, double most,
                          double usual) {
  g_autofree char *text = read_text(reader, key);
  return text || isnan(usual) ? parse_number(reader, key, text, least, most) : usual;
}

static gboolean read_flag(Reader *reader, const char *key) {
  return read_number(reader, key, 0, 1, 0) > 0;
}

static TcWidths read_widths(Reader *reader, const char *key) {
  g_auto(GStrv) list = read_list(reader, key);
  TcWidths widths = {.levels = MIN(g_strv_length(list), TC_MAX_LEVELS)};
  gboolean sound = widths.levels > 0 && !list[widths.levels];
  for (int level = 0; level < widths.levels; level++) {
    widths.widths[level] = (int)parse_number(reader, key, list[level], 4, 1024);
    sound &= widths.widths[level] % 4 == 0;
  }
  if (!sound)
    refuse(reader, key, _("one to six multiples of 4"));
  return widths;
}

static gboolean has_key(const Reader *reader, const char *key) {
  return g_key_file_has_key(reader->file, reader->group, key, NULL);
}

/* Keys that the variant lacks are not read, and so are reported as left over. */
static void read_branches(Reader *reader, TcArchitecture *architecture) {
  if (has_key(reader, "encoder")) {
    architecture->encoder = read_widths(reader, "encoder");
    if (architecture->encoder.levels < 2)
      refuse(reader, "encoder", _("two to six multiples of 4"));
    return;
  }
  architecture->motion_every = (int)read_number(reader, "motion_every", 1, 32, 1);
  architecture->paper = read_flag(reader, "paper");
  if (has_key(reader, "reconstruction")) {
    architecture->reconstruction = read_widths(reader, "reconstruction");
    architecture->mirrored = read_flag(reader, "mirrored");
  }
  architecture->motion = read_widths(reader, "motion");
  architecture->segmentation = read_widths(reader, "segmentation");
}

static void read_architecture(Reader *reader, TcArchitecture *architecture) {
  architecture->iterations = (int)read_number(reader, "iterations", 1, 32, REQUIRED);
  architecture->coil_steps = (int)read_number(reader, "coil_steps", 0, 16, 2);
  architecture->refinements = (int)read_number(reader, "refinements", 0, 8, 0);
  architecture->untied = read_flag(reader, "untied");
  architecture->polishes = (int)read_number(reader, "polishes", 0, 16, 0);
  read_branches(reader, architecture);
  architecture->locator = read_widths(reader, "locator");
  if (architecture->refinements)
    architecture->refinement = read_widths(reader, "refinement");
  architecture->views.survey_mm = read_number(reader, "survey_mm", 1, 16, 4);
  architecture->views.box_mm = read_number(reader, "box_mm", 0.25, 16, 1.4);
  architecture->views.box_side = (int)read_number(reader, "box_side", 8, 512, 128) / 2 * 2;
  architecture->seed = (guint32)read_number(reader, "seed", 0, G_MAXUINT32, 1);
}

static void read_shapes(Reader *reader, TcTrainingStage *stage) {
  g_auto(GStrv) list = read_list(reader, "shapes");
  stage->shapes = g_array_new(FALSE, FALSE, sizeof(TcShape));
  gboolean sound = list[0] != NULL;
  for (GStrv item = list; sound && *item; item++) {
    g_auto(GStrv) sizes = g_strsplit(*item, "x", -1);
    if (!(sound = g_strv_length(sizes) == 3))
      break;
    TcShape shape = {(int)parse_number(reader, "shapes", sizes[0], 2, 128),
                     (int)parse_number(reader, "shapes", sizes[1], 8, 1024),
                     (int)parse_number(reader, "shapes", sizes[2], 8, 1024), 1};
    sound = shape.t % 2 == 0 && shape.y == tc_padded(shape.y) && shape.x == tc_padded(shape.x);
    g_array_append_val(stage->shapes, shape);
  }
  if (!sound)
    refuse(reader, "shapes", _("like 20x96x32: an even number of frames, and multiples of 4"));
}

static void read_data(Reader *reader, TcTrainingStage *stage) {
  stage->data = read_list(reader, "data");
  stage->validation = read_list(reader, "validation");
  g_auto(GStrv) shares = read_list(reader, "shares");
  guint folders = g_strv_length(stage->data);
  gboolean given = g_strv_length(shares) == folders;
  if (shares[0] && !given)
    refuse(reader, "shares", _("one number for each folder of “data”"));
  stage->shares = g_new(double, folders);
  for (guint i = 0; i < folders; i++)
    stage->shares[i] = given ? parse_number(reader, "shares", shares[i], 1e-6, 1e6) : 1;
}

static void read_task(Reader *reader, TcTrainingStage *stage) {
  static const char *const tasks[] = {"locate", "segment", "track", "cascade"};
  g_autofree char *task = read_text(reader, "task");
  while (stage->task < TC_TASK_CASCADE && g_strcmp0(task, tasks[stage->task]) != 0)
    stage->task++;
  if (g_strcmp0(task, tasks[stage->task]) != 0)
    refuse(reader, "task", "locate, segment, track, cascade");

  /* A loss that the task lacks is not read, and so is reported as left over. */
  gboolean cine = stage->task >= TC_TASK_TRACK;
  double total = 0;
  for (TcLoss loss = 0; loss < TC_N_LOSSES; loss++)
    if (tc_loss_is_of_images(loss) ? stage->task == TC_TASK_CASCADE
                                   : cine || loss == TC_LOSS_LABELS)
      total += stage->losses[loss] = read_number(reader, tc_loss_names[loss], 0, 1e6, 0);
  if (total == 0)
    refuse(reader, tc_loss_names[TC_LOSS_LABELS], _("positive, if no other loss is"));
}

static char *describe_settings(GKeyFile *file, const char *group) {
  g_auto(GStrv) keys = g_key_file_get_keys(file, group, NULL, NULL);
  GString *text = g_string_new(NULL);
  for (GStrv key = keys; *key; key++) {
    g_autofree char *value = g_key_file_get_value(file, group, *key, NULL);
    g_string_append_printf(text, "%s=%s\n", *key, g_strstrip(value));
  }
  return g_string_free(text, FALSE);
}

static void read_stage(Reader *reader, TcRecipe *recipe) {
  TcTrainingStage *stage = g_new0(TcTrainingStage, 1);
  stage->name = g_strdup(reader->group + strlen(STAGE_PREFIX));
  if (!g_regex_match_simple("^[\\w-]+$", stage->name, 0, 0)) /* it names files */
    refuse(reader, stage->name, _("a single word"));
  stage->steps = (int)read_number(reader, "steps", 1, 1e9, REQUIRED);
  stage->settings = describe_settings(reader->file, reader->group);
  read_task(reader, stage);
  stage->networks = read_list(reader, "networks");
  stage->after = read_list(reader, "after");
  for (GStrv name = stage->after; *name; name++)
    if (!tc_recipe_find_stage(recipe, *name))
      refuse(reader, "after", _("the names of earlier stages"));
  read_data(reader, stage);
  read_shapes(reader, stage);
  stage->rate = read_number(reader, "rate", 0, 1, 2e-3);
  stage->warm_up = (int)read_number(reader, "warm_up", 1, 1e9, 100);
  stage->cooldown = read_number(reader, "cooldown", 0, 1, 0.5);
  stage->weight_decay = read_number(reader, "weight_decay", 0, 1, 0.05);
  stage->earlier_share = read_number(reader, "earlier_share", 0, 1, 0.5);
  stage->smoothness = read_number(reader, "smoothness", 0, 1e3, 0.02);
  stage->temporal_smoothness = read_number(reader, "temporal_smoothness", 0, 1e3, 0.002);
  stage->usual_acceleration = read_number(reader, "acceleration", 2, 32, 8);
  stage->least_acceleration =
      read_number(reader, "least_acceleration", 2, 32, stage->usual_acceleration);
  stage->most_acceleration =
      read_number(reader, "most_acceleration", 2, 32, stage->usual_acceleration);
  stage->lattice_share = read_number(reader, "lattice_share", 0, 1, 0.2);
  stage->rough_share = read_number(reader, "rough_share", 0, 1, 0.5);
  stage->coils_share = read_number(reader, "coils_share", 0, 1, 0.2);
  stage->coils_lattice_share =
      read_number(reader, "coils_lattice_share", 0, 1, stage->lattice_share);
  stage->ends_share = read_number(reader, "ends_share", 0, 1, 0);
  stage->blotch_share = read_number(reader, "blotch_share", 0, 1, 0);
  stage->skip_coil_steps = read_flag(reader, "skip_coil_steps");
  stage->plain_losses = read_flag(reader, "plain_losses");
  stage->ed_labels_only = stage->task >= TC_TASK_TRACK && read_flag(reader, "ed_labels_only");
  stage->seed = (guint32)read_number(reader, "seed", 0, G_MAXUINT32, 1);
  g_ptr_array_add(recipe->stages, stage);
}

static void free_stage(gpointer data) {
  TcTrainingStage *stage = data;
  g_free(stage->name);
  g_free(stage->settings);
  g_strfreev(stage->networks);
  g_strfreev(stage->after);
  g_strfreev(stage->data);
  g_strfreev(stage->validation);
  g_free(stage->shares);
  g_array_unref(stage->shapes);
  g_free(stage);
}

static gboolean read_group(GKeyFile *file, const char *group, TcRecipe *recipe, GError **error) {
  Reader reader = {file, group, NULL};
  if (g_str_equal(group, "recipe")) {
    recipe->name = read_text(&reader, "name");
    recipe->terms = read_text(&reader, "terms");
  } else if (g_str_equal(group, "model")) {
    recipe->has_architecture = TRUE;
    read_architecture(&reader, &recipe->architecture);
    recipe->inherited = read_list(&reader, "inherit");
  } else if (g_str_has_prefix(group, STAGE_PREFIX)) {
    read_stage(&reader, recipe);
  }
  g_auto(GStrv) left = g_key_file_get_keys(file, group, NULL, NULL);
  if (left[0]) {
    g_clear_error(&reader.error);
    return tc_fail(error, TC_ERROR_INVALID, _("“%s” has no meaning in [%s]"), left[0], group);
  }
  if (reader.error)
    g_propagate_error(error, reader.error);
  return !reader.error;
}

TcRecipe *tc_recipe_parse(const char *text, GError **error) {
  g_autoptr(GKeyFile) file = g_key_file_new();
  g_key_file_set_list_separator(file, ',');
  if (!g_key_file_load_from_data(file, text, -1, G_KEY_FILE_NONE, error))
    return NULL;
  g_autoptr(TcRecipe) recipe = g_new0(TcRecipe, 1);
  recipe->text = g_strdup(text);
  recipe->stages = g_ptr_array_new_with_free_func(free_stage);
  g_auto(GStrv) groups = g_key_file_get_groups(file, NULL);
  for (GStrv group = groups; *group; group++)
    if (!read_group(file, *group, recipe, error))
      return NULL;
  if (!recipe->name || recipe->stages->len == 0) {
    g_set_error(error, TC_ERROR, TC_ERROR_INVALID,
                _("A recipe needs a name and at least one stage"));
    return NULL;
  }
  return g_steal_pointer(&recipe);
}

TcRecipe *tc_recipe_open(const char *path, GError **error) {
  g_auto(GStrv) lines = tc_text_read_lines(path, error);
  g_autofree char *text = lines ? g_strjoinv("\n", lines) : NULL;
  TcRecipe *recipe = text ? tc_recipe_parse(text, error) : NULL;
  if (!recipe)
    tc_prefix_path(error, path);
  return recipe;
}

const TcTrainingStage *tc_recipe_find_stage(const TcRecipe *recipe, const char *name) {
  for (guint i = 0; i < recipe->stages->len; i++)
    if (g_str_equal(((TcTrainingStage *)recipe->stages->pdata[i])->name, name))
      return recipe->stages->pdata[i];
  return NULL;
}

gboolean tc_recipe_has_parent(const TcRecipe *recipe) {
  return !recipe->has_architecture || recipe->inherited[0];
}

gboolean tc_stage_trains(const TcTrainingStage *stage, const TcWeight *weight) {
  for (GStrv network = stage->networks; *network; network++)
    if (tc_weight_is_of(weight, *network))
      return TRUE;
  return FALSE;
}

gboolean tc_stage_uses_masks(const TcTrainingStage *stage) {
  return stage->losses[TC_LOSS_LABELS] > 0 || stage->losses[TC_LOSS_PSEUDO_LABELS] > 0 ||
         g_strv_contains((const char *const *)stage->networks, "refinement");
}

void tc_recipe_free(TcRecipe *recipe) {
  g_free(recipe->text);
  g_free(recipe->name);
  g_free(recipe->terms);
  g_strfreev(recipe->inherited);
  g_ptr_array_unref(recipe->stages);
  g_free(recipe);
}
