#include "base/tc-error.h"
#include "cpu/tc-cpu.h"
#include "train/tc-trainer.h"

#include <math.h>

#define MODEL                                                                                      \
  "[recipe]\nname = test\n[model]\niterations = 2\nrefinements = 1\nreconstruction = 8, 8\n"       \
  "motion = 8\nsegmentation = 8, 8\nrefinement = 8\nlocator = 8\nbox_side = 24\nbox_mm = 2\n"      \
  "[stage only]\nsteps = 150\nwarm_up = 5\n"

#define VARIANT(keys)                                                                              \
  "[recipe]\nname = test\n[model]\niterations = 2\nlocator = 8\nbox_side = 24\nbox_mm = 2\n" keys  \
  "[stage only]\nsteps = 150\nwarm_up = 5\ntask = cascade\nshapes = 6x32x32\nrate = "              \
  "0.02\nacceleration = 4\n"
#define ALL_LOSSES                                                                                 \
  "reconstruction_loss = 1\nregistration_loss = 0.1\nlabel_loss = 1\npseudo_label_loss = 0.5\n"

enum {
  SIDE = 32,
  FRAMES = 6
};

/* A ring round a bright disc that shrinks and grows again, beside a smaller disc. */
static TcSubject *beating_ring(void) {
  TcGeometry geometry = tc_geometry_of_size(SIDE, SIDE, 1, FRAMES);
  TcSubject *subject = tc_subject_new(&geometry);
  g_autoptr(TcArray) images = tc_array_new(TC_F32, FRAMES, SIDE, SIDE);
  g_autoptr(TcArray) ed = tc_array_new(TC_U8, 1, SIDE, SIDE),
                     es = tc_array_new(TC_U8, 1, SIDE, SIDE);
  static const float brightness[] = {0.05F, 0.7F, 0.35F, 1};
  for (int t = 0, i = 0; t < FRAMES; t++)
    for (int y = 0; y < SIDE; y++)
      for (int x = 0; x < SIDE; x++, i++) {
        double radius = hypot(x - 18, y - 16) - cos(2 * G_PI * t / FRAMES) * 1.5;
        TcLabel label = radius < 5                 ? TC_LABEL_LV
                        : radius < 8.5             ? TC_LABEL_MYOCARDIUM
                        : hypot(x - 7, y - 16) < 5 ? TC_LABEL_RV
                                                   : TC_LABEL_NONE;
        images->f32[i] = brightness[label];
        if (t == 0 || t == FRAMES / 2)
          (t == 0 ? ed : es)->u8[y * SIDE + x] = label;
      }
  tc_subject_add_slice(subject, images);
  tc_subject_set_labels(subject, 0, ed, FRAMES / 2, es);
  return subject;
}

typedef struct {
  TcRecipe *recipe;
  TcModel *model;
  TcBackend *backend;
  TcTrainer *trainer;
  GPtrArray *subjects;
  TcDataset dataset;
} Fixture;

typedef struct {
  const char *name, *recipe;
  TcLoss loss;
  double gain; /* by which it must fall */
} Case;

static void set_up(Fixture *f, gconstpointer data) {
  g_autoptr(GError) error = NULL;
  f->recipe = tc_recipe_parse(((const Case *)data)->recipe, &error);
  g_assert_no_error(error);
  f->model = tc_build_model(&f->recipe->architecture);
  f->backend = tc_cpu_new(1, TC_CPU_EXACT);
  f->trainer = tc_trainer_new(f->model, f->recipe->stages->pdata[0], f->backend, NULL);
  f->subjects = g_ptr_array_new_with_free_func((GDestroyNotify)tc_subject_free);
  g_ptr_array_add(f->subjects, beating_ring());
  f->dataset = (TcDataset){&f->subjects, NULL, 1};
}

static void tear_down(Fixture *f, gconstpointer data G_GNUC_UNUSED) {
  g_ptr_array_unref(f->subjects);
  tc_trainer_free(f->trainer);
  tc_backend_free(f->backend);
  tc_model_unref(f->model);
  tc_recipe_free(f->recipe);
}

static void test_it_learns(Fixture *f, gconstpointer data) {
  const Case *test = data;
  const TcWeights *weights = tc_model_get_weights(f->model);
  g_autoptr(GArray) untrained = g_array_copy(weights->values);
  TcLossValues before, during, after;
  g_assert_true(tc_trainer_validate(f->trainer, &f->dataset, 4, &before, NULL));
  while (f->trainer->step < f->trainer->stage->steps)
    g_assert_true(tc_trainer_step(f->trainer, &f->dataset, &during, NULL));
  g_assert_true(tc_trainer_validate(f->trainer, &f->dataset, 4, &after, NULL));
  g_test_message("From %f to %f", before.last[test->loss], after.last[test->loss]);
  g_assert_cmpfloat(after.last[test->loss], <, before.last[test->loss] - test->gain);

  for (guint i = 0; i < weights->tensors->len; i++) {
    const TcWeight *weight = weights->tensors->pdata[i];
    gboolean changed =
        memcmp(&g_array_index(untrained, float, weight->offset), tc_weights_values(weights, weight),
               sizeof(float) * tc_shape_count(weight->shape)) != 0;
    if (!tc_stage_trains(f->trainer->stage, weight) || weight->shape.x > 1)
      g_assert_cmpint(changed, ==, tc_stage_trains(f->trainer->stage, weight));
  }
}

static void test_es_labels_can_be_withheld(void) {
  Fixture f;
  set_up(&f, &(Case){.recipe = MODEL
                     "task = track\nshapes = 4x32x32\nlabel_loss = 1\ned_labels_only = 1"});
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(TcInputs) inputs =
      tc_sample_cine(&(TcSampler){f.model, f.trainer->stage, &f.dataset, random, TRUE}).inputs;
  const TcArray *ed = g_hash_table_lookup(inputs, "anatomy.0"),
                *es = g_hash_table_lookup(inputs, "anatomy.1");
  g_assert_cmpfloat(tc_quantile(ed->f32, ed->count, 1), >, 0.99);
  g_assert_cmpfloat(tc_quantile(es->f32, es->count, 1), ==, 0);
  tear_down(&f, NULL);
}

static void test_untied_kernels_start_as_the_shared_ones(void) {
  g_autoptr(TcRecipe) recipe =
      tc_recipe_parse(MODEL "task = segment\nshapes = 2x8x8\nlabel_loss = 1", NULL);
  g_autoptr(TcModel) parent = tc_build_model(&recipe->architecture);
  recipe->architecture.untied = TRUE;
  recipe->architecture.seed++;
  g_autoptr(TcModel) child = tc_build_model(&recipe->architecture);
  TcWeights *old = tc_model_get_weights(parent), *new = tc_model_get_weights(child);
  g_assert_cmpint(tc_weights_inherit(new, old, "reconstruction"), >, 0);
  g_assert_cmpint(tc_weights_inherit(new, old, "encoder"), ==, 0);
  const struct {
    const char *own, *shared;
    gboolean same;
  } kernels[] = {{"reconstruction.stem0.kernel1", "reconstruction.stem0", TRUE},
                 {"reconstruction.stem0.kernel2", "reconstruction.stem0", TRUE},
                 {"motion.stem0.kernel1", "motion.stem0", FALSE}};
  for (gsize i = 0; i < G_N_ELEMENTS(kernels); i++)
    g_assert_cmpint(*tc_weights_values(new, tc_weights_find(new, kernels[i].own)) ==
                        *tc_weights_values(old, tc_weights_find(old, kernels[i].shared)),
                    ==, kernels[i].same);
}

static void test_faults_in_recipes_are_named(void) {
  const char *cases[][2] = {
      {MODEL "task = segment\nshapes = 2x8x8\nlabel_loss = 1\nrat = 1", "“rat” has no meaning"},
      {MODEL "task = segment\nshapes = 2x8x8\nlabel_loss = 1\nrate = 0,1",
       "“rate” must be a number"},
      {MODEL "task = segment\nshapes = 2x8x9\nlabel_loss = 1", "“shapes” must be"},
      {MODEL "task = dance\nshapes = 2x8x8\nlabel_loss = 1", "“task” must be"},
      {MODEL "task = segment\nshapes = 2x8x8\nreconstruction_loss = 1",
       "“reconstruction_loss” has no meaning"},
      {MODEL "task = track\nshapes = 2x8x8\ncarried_loss = 1\nafter = later", "earlier stages"},
      {"[recipe]\nname = empty", "at least one stage"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GError) error = NULL;
    g_assert_null(tc_recipe_parse(cases[i][0], &error));
    g_assert_nonnull(strstr(error->message, cases[i][1]));
  }
}

static void test_committed_recipes_parse(gconstpointer below) {
  g_autofree char *folder = g_build_filename(g_getenv("TRICINE_TESTS"), "..", below, NULL);
  g_autoptr(GDir) directory = g_dir_open(folder, 0, NULL);
  int count = 0;
  for (const char *name; (name = g_dir_read_name(directory));) {
    if (!g_str_has_suffix(name, ".ini"))
      continue;
    count++;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(TcRecipe) recipe = tc_recipe_open(path, &error);
    g_assert_no_error(error);
    g_assert_nonnull(recipe);
  }
  g_assert_cmpint(count, >, 0);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  static const Case cases[] = {
      {"/training/locator",
       MODEL "task = locate\nnetworks = locator\nshapes = 4x16x16\nrate = 0.02\nlabel_loss = 1",
       TC_LOSS_LABELS, 0.5},
      {"/training/segmentation",
       MODEL "task = segment\nnetworks = segmentation\nshapes = 4x24x24\nrate = 0.02\nlabel_loss = "
             "1\nends_share = 0.3\nblotch_share = 0.3",
       TC_LOSS_LABELS, 1},
      {"/training/motion",
       MODEL "task = track\nnetworks = motion, refinement\nshapes = 4x32x32\nrate = "
             "0.02\ncarried_loss = 1\n"
             "registration_loss = 0.1",
       TC_LOSS_CARRIED, 0.1},
      {"/training/joint",
       MODEL "task = cascade\nnetworks = reconstruction, motion, segmentation, refinement\nshapes "
             "= 6x32x32\n"
             "rate = 0.02\nacceleration = 4\nreconstruction_loss = 1\nregistration_loss = "
             "0.1\nlabel_loss = 1\n"
             "pseudo_label_loss = 0.5",
       TC_LOSS_RECONSTRUCTION, 0.2},
      {"/training/magnitudes",
       MODEL "task = cascade\nnetworks = reconstruction\nshapes = 6x32x32\nrate = 0.02\n"
             "acceleration = 4\nmagnitude_loss = 1\nsetback_loss = 1",
       TC_LOSS_MAGNITUDE, 0.1},
      {"/training/paper",
       VARIANT("paper = 1\nreconstruction = 8, 8\nmotion = 8\nsegmentation = 8, 8\n") ALL_LOSSES
       "plain_losses = 1\nnetworks = reconstruction, motion, segmentation",
       TC_LOSS_LABELS, 0.5},
      {"/training/shared-encoder",
       VARIANT("encoder = 8, 8, 8\nuntied = 1\n") ALL_LOSSES
       "networks = encoder, reconstruction, motion, segmentation",
       TC_LOSS_LABELS, 0.5},
      {"/training/no-reconstruction",
       VARIANT("motion = 4\nsegmentation = 8, 8\n") "label_loss = 1\nnetworks = segmentation",
       TC_LOSS_LABELS, 1},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    g_test_add(cases[i].name, Fixture, &cases[i], set_up, test_it_learns, tear_down);
  g_test_add_func("/recipe/faults", test_faults_in_recipes_are_named);
  g_test_add_data_func("/recipe/shipped", "recipes", test_committed_recipes_parse);
  g_test_add_data_func("/recipe/experiments", "recipes/experiments", test_committed_recipes_parse);
  g_test_add_func("/training/ed-labels-only", test_es_labels_can_be_withheld);
  g_test_add_func("/training/inheritance", test_untied_kernels_start_as_the_shared_ones);
  return g_test_run();
}
