/* The whole network and its training against the CPU's, and the way back to the CPU. */
#include "cpu/tc-cpu.h"
#include "mri/tc-sampling.h"
#include "mri/tc-simulation.h"
#include "network/tc-cascade.h"
#include "phantom/tc-phantom.h"
#include "study/tc-pipeline.h"
#include "support/tc-fixture.h"
#include "support/tc-reader.h"
#include "train/tc-checkpoint.h"
#include "vulkan/tc-pretend.h"
#include "vulkan/tc-vulkan.h"

#include <math.h>
#include <string.h>

enum {
  STEPS = 20
};

static const char RECIPE[] =
    "[recipe]\nname = tiny\n"
    "[model]\niterations = 2\nbox_side = 16\nbox_mm = 6\n"
    "reconstruction = 16, 16\nmotion = 16\nsegmentation = 16\nlocator = 16\n"
    "[stage all]\ntask = cascade\nsteps = 20\nshapes = 4x32x16\n"
    "networks = reconstruction, motion, segmentation\n"
    "rate = 0.001\nwarm_up = 1\n"
    "reconstruction_loss = 1\nregistration_loss = 0.15\nlabel_loss = 1\n";

static TcBackend *cpu, *gpu;

static TcResult *run_on(TcBackend *backend, const TcPhantom *phantom, const TcLines *lines) {
  g_autoptr(TcModel) model = tc_model_open(NULL, NULL);
  TcGeometry geometry = tc_phantom_geometry(phantom);
  g_autoptr(TcCascade) cascade =
      tc_cascade_new(model, backend, &geometry, tc_read_same_lines, (gpointer)lines);
  TcResult *result;
  tc_assert_succeeds(result = tc_cascade_run(cascade, 0, &error));
  return result;
}

static double psnr(const TcArray *truth, const TcArray *images) {
  double peak = 0, squares = 0;
  for (gsize i = 0; i < truth->count; i++) {
    peak = fmax(peak, cabsf(truth->c32[i]));
    squares += pow(cabsf(truth->c32[i] - images->c32[i]), 2);
  }
  return 10 * log10(peak * peak * truth->count / squares);
}

static void test_cascade(void) {
  TcPhantom phantom = {90, 98, 1, 6};
  g_autoptr(TcResult) truth = tc_phantom_result(&phantom, 0);
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(TcArray) mask =
      tc_sampling_mask(phantom.frames, phantom.ny, 8, TC_PATTERN_RANDOM, random);
  g_autoptr(TcLines) lines = tc_simulate(truth->images, mask, &(TcSimulation){.coils = 2}, random);
  g_autoptr(TcResult) wanted = run_on(cpu, &phantom, lines);
  g_autoptr(TcResult) got = run_on(gpu, &phantom, lines);
  g_assert_cmpfloat(psnr(wanted->images, got->images), >, 55);
  gsize heart = 0, different = 0;
  for (gsize i = 0; i < wanted->labels->count; i++) {
    heart += wanted->labels->u8[i] != TC_LABEL_NONE;
    different += wanted->labels->u8[i] != got->labels->u8[i];
  }
  g_assert_cmpuint(different, <=, heart / 200);
  const TcArray *velocity = wanted->motion.velocity;
  for (gsize i = 0; i < velocity->count; i++) /* pixels */
    g_assert_cmpfloat_with_epsilon(got->motion.velocity->f32[i], velocity->f32[i], 0.05);
}

static TcArray *labels_of(const TcResult *result, int frame) {
  TcArray *labels = tc_array_new(TC_U8, 1, result->labels->dims[1], result->labels->dims[2]);
  memcpy(labels->u8, tc_array_at(result->labels, frame), labels->count);
  return labels;
}

static TcSubject *phantom_subject(void) {
  TcPhantom phantom = {32, 32, 1, 4};
  TcGeometry geometry = tc_phantom_geometry(&phantom);
  g_autoptr(TcResult) truth = tc_phantom_result(&phantom, 0);
  TcSubject *subject = tc_subject_new(&geometry);
  tc_subject_add_slice(subject, truth->images);
  g_autoptr(TcArray) ed = labels_of(truth, 0);
  g_autoptr(TcArray) es = labels_of(truth, 2);
  tc_subject_set_labels(subject, 0, ed, 2, es);
  return subject;
}

/* Goes on from the checkpoint, if there is one, up to step `end`, and saves it again. */
static void train(TcBackend *backend, const char *checkpoint, int end, double *losses) {
  g_autoptr(TcRecipe) recipe = NULL;
  tc_assert_succeeds(recipe = tc_recipe_parse(RECIPE, &error));
  g_autoptr(TcModel) model = tc_build_model(&recipe->architecture);
  g_autoptr(TcTrainer) trainer = tc_trainer_new(model, recipe->stages->pdata[0], backend, NULL);
  g_autofree char *path = tc_fixture_path(checkpoint);
  if (g_file_test(path, G_FILE_TEST_EXISTS))
    tc_assert_succeeds(tc_checkpoint_load(path, trainer->stage, tc_model_get_weights(model),
                                          &trainer->optimiser, &trainer->step, NULL, &error));
  g_autoptr(TcSubject) subject = phantom_subject();
  g_autoptr(GPtrArray) subjects = g_ptr_array_new();
  g_ptr_array_add(subjects, subject);
  TcDataset dataset = {&subjects, NULL, 1};
  while (trainer->step < end) {
    TcLossValues values;
    tc_assert_succeeds(tc_trainer_step(trainer, &dataset, &values, &error));
    losses[trainer->step - 1] = values.total;
  }
  tc_assert_succeeds(tc_checkpoint_save(path, trainer, "", &error));
}

static void test_training(void) {
  double wanted[STEPS] = {0}, got[STEPS] = {0}, resumed[STEPS] = {0};
  train(cpu, "cpu.h5", STEPS, wanted);
  train(gpu, "gpu.h5", STEPS, got);
  train(cpu, "both.h5", 7, resumed);
  train(gpu, "both.h5", 13, resumed);
  train(cpu, "both.h5", STEPS, resumed);
  for (int step = 0; step < STEPS; step++) { /* the losses are logarithms, so 0.01 is 1% */
    g_assert_cmpfloat_with_epsilon(got[step], wanted[step], 0.01);
    g_assert_cmpfloat_with_epsilon(resumed[step], wanted[step], 0.01);
  }
}

static void lose_device(const TcProgress *progress, gpointer data G_GNUC_UNUSED) {
  if (progress->stage == TC_STAGE_COMPUTING && progress->done == 1)
    tc_pretend((TcPretence){.lost = TRUE});
}

/* On a device that is lost once the first slice is stored, unless it is too small even for that. */
static void assert_ends(TcDeviceKind kind, gsize memory_bytes, const char *notice) {
  tc_pretend((TcPretence){.gpu = TRUE, .memory_bytes = memory_bytes});
  g_autoptr(TcDevice) device = tc_device_open(kind, 1, NULL);
  g_assert_nonnull(strstr(tc_backend_get_name(tc_device_get_backend(device)), "Vulkan"));
  g_autoptr(TcModel) model = tc_model_open(NULL, NULL);
  g_autoptr(TcScan) scan = tc_phantom_scan(&(TcPhantom){32, 32, 3, 2}, NULL);
  g_autofree char *path = tc_fixture_path("study.h5");
  TcPipeline pipeline = {model, device, .report = lose_device};
  g_autoptr(TcStudy) study = tc_pipeline_run(scan, path, &pipeline, NULL);
  tc_pretend((TcPretence){0});
  g_assert_cmpint(g_file_test(path, G_FILE_TEST_EXISTS), ==, notice != NULL);
  if (notice) {
    g_assert_nonnull(strstr(tc_device_get_notice(device), notice));
    g_assert_true(g_str_has_prefix(tc_backend_get_name(tc_device_get_backend(device)), "CPU"));
  }
}

static void test_lost(void) {
  assert_ends(TC_DEVICE_VULKAN, 0, NULL);
  assert_ends(TC_DEVICE_AUTO, 0, "lost");
}

static void test_small(void) {
  assert_ends(TC_DEVICE_VULKAN, 1 << 20, NULL);
  assert_ends(TC_DEVICE_AUTO, 1 << 20, "too little");
}

int main(int argc, char **argv) {
  if (!tc_pretend_start())
    return 0;
  g_test_init(&argc, &argv, NULL);
  cpu = tc_cpu_new(1, TC_CPU_EXACT);
  gpu = tc_vulkan_new(TC_VULKAN_ANY, NULL);
  g_test_add_func("/agreement/cascade", test_cascade);
  g_test_add_func("/agreement/training", test_training);
  g_test_add_func("/fall-back/lost", test_lost);
  g_test_add_func("/fall-back/small", test_small);
  int status = g_test_run();
  tc_backend_free(gpu);
  tc_backend_free(cpu);
  return status;
}
