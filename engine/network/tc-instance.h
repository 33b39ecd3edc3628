/* A model's operations, made into a graph for inputs of one size.
 *
 * Any named tensor can be given as an input, and what led to it is then left out: giving the
 * "magnitude.N" of a fully sampled cine skips the reconstruction. */
#pragma once

#include "base/tc-array.h"
#include "graph/tc-backend.h"
#include "mri/tc-acquisition.h"
#include "network/tc-model.h"
#include "network/tc-view.h"
#include "network/tc-weights.h"

/* Names, and for each an F32 TcArray of rank 4. */
typedef GHashTable TcInputs;

TcInputs *tc_inputs_new(void);

/* Takes `array`. */
void tc_inputs_set(TcInputs *inputs, TcArray *array, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The two kinds of data: undersampled k-space, or padded magnitudes (which it takes) that stand for
 * the images of every iteration. */
void tc_inputs_set_acquisition(TcInputs *inputs, const TcAcquisition *acquisition);
void tc_inputs_set_cine(TcInputs *inputs, const TcModel *model, TcArray *magnitude);

/* The fields between the box round the heart, its mirror image, and padded images of nx by ny. */
void tc_inputs_set_box(TcInputs *inputs, const TcView *box, int nx, int ny);

/* Equal for inputs that can share an instance. */
char *tc_inputs_describe(TcInputs *inputs);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcInputs, g_hash_table_unref)

typedef struct TcInstance TcInstance;

/* Only the names and shapes of `inputs` are used. With a `beat`, the frames are a batch of cines,
 * each that long. `model` outlives the instance. */
TcInstance *tc_instance_new(const TcModel *model, TcInputs *inputs, int beat);
void tc_instance_free(TcInstance *instance);

/* Lets each "unsettled.N" stand for "images.N", as it does anyway with one coil. */
void tc_instance_skip_coil_steps(TcInstance *instance);

/* Whether the model names such a tensor. */
gboolean tc_instance_has(const TcInstance *instance, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The tensor of that name, with all that it needs added to the graph. NULL if the model has none or
 * does not fit the inputs, which tc_instance_check() then reports. */
TcNode *tc_instance_get(TcInstance *instance, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Likewise, and also NULL unless it has that shape. */
TcNode *tc_instance_expect(TcInstance *instance, TcShape shape, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

gboolean tc_instance_check(const TcInstance *instance, GError **error);

/* The node of a weight, if anything so far has needed it. */
TcNode *tc_instance_find_weight(const TcInstance *instance, const TcWeight *weight);

/* Checks, compiles once, and loads the weights. */
gboolean tc_instance_compile(TcInstance *instance, TcBackend *backend, TcNode *const *outputs,
                             int n_outputs, GError **error);

void tc_instance_reload_weights(TcInstance *instance);
gboolean tc_instance_run(TcInstance *instance, TcInputs *inputs, GError **error);

/* As tc_program_read(). */
const float *tc_instance_read(TcInstance *instance, const TcNode *output);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcInstance, tc_instance_free)
