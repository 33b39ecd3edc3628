/* Times the shipped network on the phantom at 8-fold, and writes what went in and what came out for
 * pytorch_peer.py to repeat. Usage: bench-cascade FOLDER */
#include "cpu/tc-cpu.h"
#include "graph/tc-gradient.h"
#include "graph/tc-ops.h"
#include "io/tc-hdf5.h"
#include "io/tc-scan.h"
#include "mri/tc-sampling.h"
#include "mri/tc-simulation.h"
#include "network/tc-instance.h"
#include "network/tc-view.h"
#include "phantom/tc-phantom.h"

enum {
  REPEATS = 5
};

typedef struct {
  TcModel *model;
  TcBackend *backend;
  TcH5 file;
} Bench;

static TcInputs *make_inputs(const TcModel *model, int frames, int ny, int nx) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(TcResult) truth = tc_phantom_result(&(TcPhantom){nx, ny, 1, frames}, 0);
  g_autoptr(TcArray) mask = tc_sampling_mask(frames, ny, 8, TC_PATTERN_RANDOM, random);
  g_autoptr(TcLines) lines = tc_simulate(truth->images, mask, &(TcSimulation){0}, random);
  g_autoptr(TcAcquisition) acquisition = tc_acquisition_new(lines, 0);
  const TcModelViews *views = tc_model_get_views(model);
  int side = views->box_side;
  TcView box =
      tc_view_new(side, side, (TcPoint){nx / 2.F, ny / 2.F}, views->box_mm, (double[]){1.4, 1.4});
  TcArray *context = tc_array_new(TC_F32, frames, side, side, 3);
  for (gsize i = 2; i < context->count; i += 3)
    context->f32[i] = 1;
  TcInputs *inputs = tc_inputs_new();
  tc_inputs_set_acquisition(inputs, acquisition);
  tc_inputs_set(inputs, context, "context");
  tc_inputs_set_box(inputs, &box, nx, ny);
  return inputs;
}

static void write_tensor(const Bench *bench, const char *job, const char *kind, const char *name,
                         const TcArray *array) {
  g_autofree char *path = g_strjoin("/", job, kind, name, NULL);
  g_assert_true(tc_h5_write_array(bench->file, path, array, FALSE, NULL));
}

/* `outputs` maps names to nodes. */
static void measure(const Bench *bench, const char *job, TcInstance *instance, TcInputs *inputs,
                    GHashTable *outputs) {
  g_autoptr(GList) names = g_hash_table_get_keys(outputs), given = g_hash_table_get_keys(inputs);
  g_autoptr(GPtrArray) nodes = g_ptr_array_new();
  for (const GList *name = names; name; name = name->next)
    g_ptr_array_add(nodes, g_hash_table_lookup(outputs, name->data));
  g_assert_true(
      tc_instance_compile(instance, bench->backend, (TcNode **)nodes->pdata, nodes->len, NULL));
  double best = G_MAXDOUBLE;
  for (int repeat = 0; repeat < REPEATS; repeat++) {
    g_autoptr(GTimer) timer = g_timer_new();
    tc_instance_reload_weights(instance);
    g_assert_true(tc_instance_run(instance, inputs, NULL));
    best = MIN(best, g_timer_elapsed(timer, NULL));
  }
  g_print("%s %.4f\n", job, best);

  for (const GList *name = given; name; name = name->next)
    write_tensor(bench, job, "inputs", name->data, g_hash_table_lookup(inputs, name->data));
  for (const GList *name = names; name; name = name->next) {
    const TcNode *node = g_hash_table_lookup(outputs, name->data);
    g_autoptr(TcArray) array =
        tc_array_new(TC_F32, node->shape.t, node->shape.y, node->shape.x, node->shape.c);
    memcpy(array->data, tc_instance_read(instance, node), tc_array_bytes(array));
    write_tensor(bench, job, "outputs", name->data, array);
  }
}

static void time_inference(const Bench *bench) {
  static const char *const wanted[] = {"images", "masks", "velocity", "to_frame", "to_template"};
  g_autoptr(TcInputs) inputs = make_inputs(bench->model, 20, 256, 256);
  g_autoptr(TcInstance) instance = tc_instance_new(bench->model, inputs, 0);
  g_autoptr(GHashTable) outputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(wanted); i++) {
    char *name = g_strdup_printf("%s.%d", wanted[i], tc_model_get_iterations(bench->model));
    g_hash_table_insert(outputs, name, tc_instance_get(instance, "%s", name));
  }
  measure(bench, "inference", instance, inputs, outputs);
}

/* Forwards and backwards on a strip, with the mean square of the last images as the loss. */
static void time_training(const Bench *bench) {
  g_autoptr(TcInputs) inputs = make_inputs(bench->model, 20, 96, 32);
  g_autoptr(TcInstance) instance = tc_instance_new(bench->model, inputs, 0);
  TcNode *images = tc_instance_get(instance, "images.%d", tc_model_get_iterations(bench->model));
  const GPtrArray *weights = tc_model_get_weights(bench->model)->tensors;
  g_autoptr(GPtrArray) sources = g_ptr_array_new(), names = g_ptr_array_new();
  for (guint i = 0; i < weights->len; i++) {
    TcNode *source = tc_instance_find_weight(instance, weights->pdata[i]);
    if (source) {
      g_ptr_array_add(sources, source);
      g_ptr_array_add(names, ((TcWeight *)weights->pdata[i])->name);
    }
  }
  g_autofree TcNode **gradients = g_new(TcNode *, sources->len);
  tc_gradients(tc_mean(tc_times(images, images), TC_ALL_AXES), (TcNode **)sources->pdata,
               sources->len, gradients);
  g_autoptr(GHashTable) outputs = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < sources->len; i++)
    g_hash_table_insert(outputs, names->pdata[i], gradients[i]);
  measure(bench, "training", instance, inputs, outputs);
}

static void save(const char *folder, const char *name, GBytes *bytes) {
  g_autofree char *path = g_build_filename(folder, name, NULL);
  g_assert_true(
      g_file_set_contents(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), NULL));
}

int main(int argc, char **argv) {
  g_assert_cmpint(argc, ==, 2);
  g_autoptr(TcModel) model = tc_model_open(NULL, NULL);
  g_autoptr(TcBackend) backend = tc_cpu_new(0, TC_CPU_FAST);
  g_auto(TcH5) file = tc_h5_create_in_memory();
  Bench bench = {model, backend, file};
  time_inference(&bench);
  time_training(&bench);
  g_autoptr(GBytes) tensors = tc_h5_get_bytes(file);
  save(argv[1], "tensors.h5", tensors);
  save(argv[1], "model.h5", tc_model_get_bytes(model));
  return 0;
}
