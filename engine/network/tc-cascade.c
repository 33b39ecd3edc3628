#include "network/tc-cascade.h"

#include "base/tc-bf16.h"
#include "base/tc-error.h"
#include "network/tc-instance.h"
#include "network/tc-masks.h"
#include "network/tc-survey.h"

#include <glib/gi18n.h>
#include <malloc.h>
#include <math.h>

/* Together they need less memory than the cascade will. Those of further slices are taken twice. */
#define MOST_KEPT_LOOKS 24

/* The tensors of one iteration that make a result. */
typedef struct {
  TcNode *images, *augmented, *masks, *velocity, *to_frame, *to_template;
} Outputs;

/* A compiled graph, kept while slices have the same shape. */
typedef struct {
  char *key;
  TcInstance *instance;
  TcNode *zero_filled, *view_shared;
  Outputs *iterations; /* from 1 */
} Compiled;

typedef enum {
  FOR_SURVEY,
  FOR_RESULT,
  FOR_TRACE,
} Purpose;

struct TcCascade {
  TcModel *model;
  int iterations;
  TcBackend *backend;
  TcGeometry geometry;
  TcStack *stack;
  GPtrArray *glimpses; /* bf16 [frame][box][box]: what its neighbours see of each slice */
  TcSurvey survey;
  TcView box;
  Compiled compiled;
};

TcCascade *tc_cascade_new(const TcModel *model, TcBackend *backend, const TcGeometry *geometry,
                          TcSliceReader read, gpointer data) {
  TcCascade *cascade = g_new0(TcCascade, 1);
  cascade->model = tc_model_ref(model);
  cascade->iterations = tc_model_get_iterations(model);
  cascade->backend = backend;
  cascade->geometry = *geometry;
  cascade->stack = tc_stack_new(geometry, read, data);
  return cascade;
}

static void clear_compiled(Compiled *compiled) {
  g_clear_pointer(&compiled->instance, tc_instance_free);
  g_free(compiled->key);
  g_free(compiled->iterations);
  *compiled = (Compiled){0};
}

void tc_cascade_free(TcCascade *cascade) {
  clear_compiled(&cascade->compiled);
  tc_model_unref(cascade->model);
  tc_stack_free(cascade->stack);
  g_clear_pointer(&cascade->glimpses, g_ptr_array_unref);
  g_free(cascade);
}

/* The rows that the network works on, and the first of them that the images keep. */
static int rows_of(const TcCascade *cascade, const TcSlice *slice) {
  return slice->acquisition ? slice->acquisition->index->dims[1] : cascade->geometry.ny;
}

static int first_row_of(const TcCascade *cascade, const TcSlice *slice) {
  return rows_of(cascade, slice) / 2 - cascade->geometry.ny / 2;
}

static TcInputs *data_inputs(const TcCascade *cascade, const TcSlice *slice) {
  TcInputs *inputs = tc_inputs_new();
  if (slice->acquisition) {
    tc_inputs_set_acquisition(inputs, slice->acquisition);
    return inputs;
  }
  g_autoptr(TcArray) magnitude = tc_array_magnitude(slice->images);
  tc_inputs_set_cine(inputs, cascade->model,
                     tc_pad(magnitude, tc_padded(cascade->geometry.ny),
                            tc_padded(cascade->geometry.nx), tc_brightness(magnitude)));
  return inputs;
}

static void add_box_inputs(const TcCascade *cascade, int z, const TcSlice *slice,
                           TcInputs *inputs) {
  const TcGeometry *geometry = &cascade->geometry;
  TcView box = cascade->box;
  int pixels = box.nx * box.ny;
  g_autoptr(TcArray) field = tc_view_field(&box);
  TcArray *context = tc_array_new(TC_F32, geometry->frames, box.ny, box.nx, 3);
  g_autofree float *inside = g_new0(float, pixels);
  tc_view_read_extent(field, geometry->nx, geometry->ny, inside, 1);
  const guint16 *before = z > 0 ? cascade->glimpses->pdata[z - 1] : NULL;
  const guint16 *after = z + 1 < geometry->slices ? cascade->glimpses->pdata[z + 1] : NULL;
#pragma omp parallel for
  for (int frame = 0; frame < geometry->frames; frame++)
    for (int i = 0, at = frame * pixels; i < pixels; i++, at++) {
      context->f32[3 * at] = before ? tc_widen(before[at]) : 0;
      context->f32[3 * at + 1] = after ? tc_widen(after[at]) : 0;
      context->f32[3 * at + 2] = inside[i];
    }
  box.centre.y += first_row_of(cascade, slice);
  tc_inputs_set(inputs, context, "context");
  tc_inputs_set_box(inputs, &box, tc_padded(geometry->nx), tc_padded(rows_of(cascade, slice)));
}

static TcNode *request(TcInstance *instance, GPtrArray *all, TcShape shape, const char *name,
                       int iteration) {
  g_ptr_array_add(all, tc_instance_expect(instance, shape, name, iteration));
  return all->pdata[all->len - 1];
}

static gboolean compile(TcCascade *cascade, const TcSlice *slice, TcInputs *inputs, Purpose purpose,
                        GError **error) {
  Compiled *compiled = &cascade->compiled;
  int last = cascade->iterations, frames = cascade->geometry.frames;
  TcShape image = {frames, tc_padded(rows_of(cascade, slice)), tc_padded(cascade->geometry.nx), 2};
  TcShape field = {frames, image.y / TC_MOTION_STEP, image.x / TC_MOTION_STEP, 2};
  TcShape masks = {frames, cascade->box.ny, cascade->box.nx, TC_N_LABELS};
  TcInstance *instance = compiled->instance = tc_instance_new(cascade->model, inputs, 0);
  g_autoptr(GPtrArray) all = g_ptr_array_new();
  compiled->iterations = g_new0(Outputs, last + 1);
  if (purpose == FOR_SURVEY)
    compiled->view_shared =
        request(instance, all, (TcShape){frames, image.y, image.x, 1}, "magnitude.%d", 0);
  if (slice->acquisition && purpose == FOR_TRACE)
    compiled->view_shared = request(instance, all, image, "images.%d", 0);
  if (slice->acquisition && purpose == FOR_TRACE)
    compiled->zero_filled = request(instance, all, image, "zero_filled", 0);
  for (int i = purpose == FOR_TRACE ? 1 : last; i <= last && purpose != FOR_SURVEY; i++) {
    Outputs *outputs = &compiled->iterations[i];
    if (slice->acquisition)
      outputs->images = request(instance, all, image, "images.%d", i);
    if (slice->acquisition && purpose == FOR_TRACE)
      outputs->augmented = request(instance, all, image, "augmented.%d", i);
    outputs->masks = request(instance, all, masks, "masks.%d", i);
    outputs->velocity = request(instance, all, field, "velocity.%d", i);
    outputs->to_frame = request(instance, all, field, "to_frame.%d", i);
    outputs->to_template = request(instance, all, field, "to_template.%d", i);
  }
  return tc_instance_compile(instance, cascade->backend, (TcNode **)all->pdata, all->len, error);
}

static gboolean compute(TcCascade *cascade, int z, const TcSlice *slice, Purpose purpose,
                        GError **error) {
  g_autoptr(TcInputs) inputs = data_inputs(cascade, slice);
  if (purpose != FOR_SURVEY)
    add_box_inputs(cascade, z, slice, inputs);
  g_autofree char *shapes = tc_inputs_describe(inputs);
  g_autofree char *key = g_strdup_printf("%d %s", purpose, shapes);
  if (g_strcmp0(key, cascade->compiled.key) != 0) {
    clear_compiled(&cascade->compiled);
    if (!compile(cascade, slice, inputs, purpose, error))
      return FALSE;
    cascade->compiled.key = g_steal_pointer(&key);
  }
  return tc_instance_run(cascade->compiled.instance, inputs, error);
}

static TcArray *read_images(const TcCascade *cascade, const TcSlice *slice, const TcNode *node) {
  if (!slice->acquisition)
    return tc_array_ref(slice->images);
  return tc_acquisition_restore(
      slice->acquisition, tc_instance_read(cascade->compiled.instance, node), cascade->geometry.ny);
}

/* F32 [frame][y][x], about 1 where it is bright: the images, view-shared if undersampled. */
static TcArray *first_look(TcCascade *cascade, int z, GError **error) {
  const TcSlice *slice = tc_stack_get(cascade->stack, z, error);
  if (!slice || (slice->acquisition && !compute(cascade, z, slice, FOR_SURVEY, error)))
    return NULL;
  if (slice->images) {
    TcArray *magnitude = tc_array_magnitude(slice->images);
    float scale = tc_brightness(magnitude);
    for (gsize i = 0; i < magnitude->count; i++)
      magnitude->f32[i] /= scale;
    return magnitude;
  }
  const TcGeometry *size = &cascade->geometry;
  const TcNode *node = cascade->compiled.view_shared;
  const float *padded = tc_instance_read(cascade->compiled.instance, node);
  TcArray *magnitude = tc_array_new(TC_F32, size->frames, size->ny, size->nx);
#pragma omp parallel for
  for (gsize row = 0; row < (gsize)size->frames * size->ny; row++) {
    gsize from = row / size->ny * node->shape.y + first_row_of(cascade, slice) + row % size->ny;
    memcpy(magnitude->f32 + row * size->nx, padded + from * node->shape.x,
           sizeof *padded * size->nx);
  }
  return magnitude;
}

static guint16 *glimpse_of(const TcCascade *cascade, const TcArray *magnitude) {
  int pixels = cascade->box.nx * cascade->box.ny, frames = cascade->geometry.frames;
  g_autoptr(TcArray) field = tc_view_field(&cascade->box);
  guint16 *glimpse = g_new(guint16, (gsize)frames * pixels);
#pragma omp parallel for
  for (int frame = 0; frame < frames; frame++) {
    float *values = g_new0(float, pixels);
    tc_view_read_image(field, magnitude, frame, values, 1);
    for (int i = 0; i < pixels; i++)
      glimpse[frame * pixels + i] = tc_narrow(values[i]);
    g_free(values);
  }
  return glimpse;
}

static gboolean survey(TcCascade *cascade, GError **error) {
  const TcGeometry *geometry = &cascade->geometry;
  g_autoptr(GPtrArray) looks = g_ptr_array_new_with_free_func((GDestroyNotify)tc_array_unref);
  g_autoptr(GPtrArray) sketches = g_ptr_array_new_with_free_func((GDestroyNotify)tc_array_unref);
  for (int z = 0; z < geometry->slices; z++) {
    g_autoptr(TcArray) look = first_look(cascade, z, error);
    if (!look)
      return FALSE;
    g_ptr_array_add(sketches, tc_survey_sketch(cascade->model, geometry, look));
    if (z < MOST_KEPT_LOOKS)
      g_ptr_array_add(looks, g_steal_pointer(&look));
  }
  if (!tc_survey(cascade->model, cascade->backend, geometry, sketches, &cascade->survey, error))
    return FALSE;

  const TcModelViews *views = tc_model_get_views(cascade->model);
  cascade->box = tc_view_new(views->box_side, views->box_side, cascade->survey.centre,
                             views->box_mm, geometry->spacing_mm);
  g_autoptr(GPtrArray) glimpses = g_ptr_array_new_with_free_func(g_free);
  for (int z = 0; z < geometry->slices; z++) {
    g_autoptr(TcArray) look =
        z < MOST_KEPT_LOOKS ? tc_array_ref(looks->pdata[z]) : first_look(cascade, z, error);
    if (!look)
      return FALSE;
    g_ptr_array_add(glimpses, glimpse_of(cascade, look));
  }
  cascade->glimpses = g_steal_pointer(&glimpses);
  return TRUE;
}

/* In pixels, where the graph has cells. */
static TcArray *read_field(const TcCascade *cascade, const TcNode *node) {
  TcArray *field = tc_array_new(TC_F32, node->shape.t, node->shape.y, node->shape.x, 2);
  const float *cells = tc_instance_read(cascade->compiled.instance, node);
  for (gsize i = 0; i < field->count; i++)
    field->f32[i] = TC_MOTION_STEP * cells[i];
  return field;
}

static TcResult *read_result(const TcCascade *cascade, const TcSlice *slice, int iteration,
                             GError **error) {
  const TcGeometry *geometry = &cascade->geometry;
  const Outputs *outputs = &cascade->compiled.iterations[iteration];
  g_autoptr(TcResult) result = tc_result_new();
  result->images = read_images(cascade, slice, outputs->images);
  float centre = (TC_MOTION_STEP - 1) / 2.F;
  result->motion = (TcMotion){read_field(cascade, outputs->velocity),
                              read_field(cascade, outputs->to_frame),
                              read_field(cascade, outputs->to_template),
                              {centre, centre - first_row_of(cascade, slice)},
                              TC_MOTION_STEP};
  if (!tc_array_is_finite(result->images) || !tc_array_is_finite(result->motion.to_frame) ||
      !tc_array_is_finite(result->motion.to_template)) {
    g_set_error(error, TC_ERROR, TC_ERROR_FAILED, _("The network's result is not finite"));
    return NULL;
  }
  result->labels = tc_array_new(TC_U8, geometry->frames, geometry->ny, geometry->nx);
  result->confidence = tc_array_new(TC_U8, geometry->frames, geometry->ny, geometry->nx);
  const float *shares = tc_instance_read(cascade->compiled.instance, outputs->masks);
  TcMaskLimits limits =
      tc_mask_limits(&cascade->survey, tc_model_get_views(cascade->model)->box_mm);
  tc_masks_decide(cascade->survey.found ? shares : NULL, &cascade->box, limits, result->labels,
                  result->confidence);
  return g_steal_pointer(&result);
}

static const TcSlice *run_slice(TcCascade *cascade, int z, Purpose purpose, GError **error) {
  if (!cascade->glimpses) {
    if (!survey(cascade, error))
      return NULL;
    malloc_trim(0); /* the first looks lie below what is kept, where free() leaves their pages */
  }
  const TcSlice *slice = tc_stack_get(cascade->stack, z, error);
  return slice && compute(cascade, z, slice, purpose, error) ? slice : NULL;
}

TcResult *tc_cascade_run(TcCascade *cascade, int slice, GError **error) {
  const TcSlice *source = run_slice(cascade, slice, FOR_RESULT, error);
  return source ? read_result(cascade, source, cascade->iterations, error) : NULL;
}

TcTrace *tc_cascade_trace(TcCascade *cascade, int slice, GError **error) {
  const TcSlice *source = run_slice(cascade, slice, FOR_TRACE, error);
  if (!source)
    return NULL;
  const Compiled *compiled = &cascade->compiled;
  g_autoptr(TcTrace) trace = g_new0(TcTrace, 1);
  trace->results = g_ptr_array_new_with_free_func((GDestroyNotify)tc_result_unref);
  trace->augmented = g_ptr_array_new_with_free_func((GDestroyNotify)tc_array_unref);
  if (source->acquisition) {
    trace->zero_filled = read_images(cascade, source, compiled->zero_filled);
    trace->view_shared = read_images(cascade, source, compiled->view_shared);
  }
  for (int i = 1; i <= cascade->iterations; i++) {
    TcResult *result = read_result(cascade, source, i, error);
    if (!result)
      return NULL;
    g_ptr_array_add(trace->results, result);
    if (source->acquisition)
      g_ptr_array_add(trace->augmented,
                      read_images(cascade, source, compiled->iterations[i].augmented));
  }
  return g_steal_pointer(&trace);
}

void tc_trace_free(TcTrace *trace) {
  g_clear_pointer(&trace->zero_filled, tc_array_unref);
  g_clear_pointer(&trace->view_shared, tc_array_unref);
  g_ptr_array_unref(trace->results);
  g_ptr_array_unref(trace->augmented);
  g_free(trace);
}

gboolean tc_cascade_found_heart(const TcCascade *cascade) {
  return cascade->survey.found;
}
