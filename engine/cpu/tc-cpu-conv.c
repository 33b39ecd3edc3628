#include "cpu/tc-cpu-conv.h"

#include "base/tc-error.h"

#include <dnnl.h>
#include <glib/gi18n.h>
#include <omp.h>
#include <string.h>

/* A kernel in the layout that a primitive wants, and the way between that and the graph's. */
typedef struct {
  dnnl_memory_t plain, packed;
  dnnl_primitive_t reorder;
  TcTensor source; /* the weight; unset for a gradient, which goes the other way */
  gboolean mirrored;
} Packing;

struct TcConvolution {
  TcConvolutions *all;
  dnnl_stream_t stream;
  dnnl_primitive_t primitive;
  gsize scratch_bytes;
  Packing *packing;
  int n_arguments;
  dnnl_exec_arg_t arguments[5]; /* the scratch, the kernel, then those of `tensors` */
  int tensors[5];               /* which input of the node, or -1 for its result */
};

struct TcConvolutions {
  dnnl_engine_t engine;
  dnnl_stream_t stream;
  GHashTable *primitives; /* by description */
  GPtrArray *packings, *convolutions;
};

static gboolean has(dnnl_cpu_isa_t wanted) {
  return (dnnl_get_effective_cpu_isa() & wanted) == wanted;
}

TcInstructions tc_convolutions_instructions(void) {
  if (has(dnnl_cpu_isa_avx512_core))
    return has(dnnl_cpu_isa_avx512_core_bf16) ? TC_AVX512_BF16 : TC_AVX512;
  return has(dnnl_cpu_isa_avx2) ? TC_AVX2 : TC_NO_AVX2;
}

static void free_primitive(gpointer primitive) {
  dnnl_primitive_destroy(primitive);
}

static void free_packing(gpointer data) {
  Packing *packing = data;
  dnnl_memory_destroy(packing->plain);
  dnnl_memory_destroy(packing->packed);
  dnnl_primitive_destroy(packing->reorder);
  g_free(packing);
}

static void free_convolution(gpointer data) {
  TcConvolution *convolution = data;
  for (int i = 0; i < convolution->n_arguments; i++)
    if (i != 1)
      dnnl_memory_destroy(convolution->arguments[i].memory);
  dnnl_stream_destroy(convolution->stream);
  g_free(convolution);
}

TcConvolutions *tc_convolutions_new(void) {
  TcConvolutions *all = g_new0(TcConvolutions, 1);
  dnnl_engine_create(&all->engine, dnnl_cpu, 0);
  dnnl_stream_create(&all->stream, all->engine, dnnl_stream_default_flags);
  all->primitives = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_primitive);
  all->packings = g_ptr_array_new_with_free_func(free_packing);
  all->convolutions = g_ptr_array_new_with_free_func(free_convolution);
  return all;
}

void tc_convolutions_free(TcConvolutions *all) {
  g_ptr_array_unref(all->convolutions);
  g_ptr_array_unref(all->packings);
  g_hash_table_unref(all->primitives);
  dnnl_stream_destroy(all->stream);
  dnnl_engine_destroy(all->engine);
  g_free(all);
}

static dnnl_memory_desc_t describe(const TcTensor *tensor) {
  TcShape shape = tensor->shape;
  dnnl_memory_desc_t description;
  dnnl_memory_desc_init_by_tag(&description, 4, (dnnl_dims_t){shape.t, shape.c, shape.y, shape.x},
                               tensor->bf16 ? dnnl_bf16 : dnnl_f32, dnnl_nhwc);
  return description;
}

/* Takes `descriptor`. */
static dnnl_primitive_t create(dnnl_primitive_desc_t descriptor) {
  dnnl_primitive_t primitive = NULL;
  if (descriptor)
    dnnl_primitive_create(&primitive, descriptor);
  dnnl_primitive_desc_destroy(descriptor);
  return primitive;
}

static gboolean is_gradient(const TcTask *task) {
  return task->node->op == TC_OP_CONV_KERNEL_GRADIENT;
}

static const TcTensor *kernel_of(const TcTask *task) {
  return is_gradient(task) ? &task->out : &task->in[1];
}

static const TcTensor *result_of(const TcTask *task) {
  return is_gradient(task) ? &task->in[1] : &task->out;
}

static gboolean has_input(const TcTask *task, int input) {
  return input < task->node->n_inputs && task->node->inputs[input];
}

static dnnl_primitive_t create_convolution(TcConvolutions *all, const TcTask *task) {
  dnnl_memory_desc_t source = describe(&task->in[0]), result = describe(result_of(task));
  dnnl_memory_desc_t kernel, bias;
  int size = kernel_of(task)->shape.t;
  dnnl_dims_t kernel_dims = {result.dims[1], source.dims[1], size, size};
  dnnl_dims_t strides = {1, 1}, padding = {size / 2, size / 2};
  dnnl_memory_desc_init_by_tag(&kernel, 4, kernel_dims, source.data_type, dnnl_format_tag_any);
  dnnl_memory_desc_init_by_tag(&bias, 1, kernel_dims, dnnl_f32, dnnl_x);

  dnnl_primitive_attr_t attributes;
  dnnl_post_ops_t epilogue;
  dnnl_primitive_attr_create(&attributes);
  dnnl_post_ops_create(&epilogue);
  if (has_input(task, 3))
    dnnl_post_ops_append_sum(epilogue, 1);
  if (task->node->params.relu)
    dnnl_post_ops_append_eltwise(epilogue, 1, dnnl_eltwise_relu, 0, 0);
  dnnl_primitive_attr_set_post_ops(attributes, epilogue);
  dnnl_primitive_attr_set_scratchpad_mode(attributes, dnnl_scratchpad_mode_user);

  dnnl_convolution_desc_t operation;
  dnnl_primitive_desc_t descriptor = NULL;
  dnnl_convolution_forward_desc_init(&operation, dnnl_forward_training, dnnl_convolution_direct,
                                     &source, &kernel, has_input(task, 2) ? &bias : NULL, &result,
                                     strides, padding, padding);
  dnnl_primitive_desc_create(&descriptor, &operation, attributes, all->engine, NULL);
  if (is_gradient(task) && descriptor) {
    dnnl_primitive_desc_t forward = g_steal_pointer(&descriptor);
    dnnl_memory_desc_init_by_tag(&kernel, 4, kernel_dims, dnnl_f32, dnnl_format_tag_any);
    dnnl_convolution_backward_weights_desc_init(&operation, dnnl_convolution_direct, &source,
                                                &kernel, NULL, &result, strides, padding, padding);
    dnnl_primitive_desc_create(&descriptor, &operation, attributes, all->engine, forward);
    dnnl_primitive_desc_destroy(forward);
  }
  dnnl_post_ops_destroy(epilogue);
  dnnl_primitive_attr_destroy(attributes);
  return create(descriptor);
}

static dnnl_primitive_t find_primitive(TcConvolutions *all, const TcTask *task) {
  TcShape in = task->in[0].shape;
  g_autofree char *key = g_strdup_printf(
      "%d %d %d %d %d %d %d %d %d %d %d %d", omp_get_max_threads(), task->node->op, in.t, in.y,
      in.x, in.c, result_of(task)->shape.c, result_of(task)->bf16, kernel_of(task)->shape.t,
      has_input(task, 2), has_input(task, 3), task->node->params.relu);
  dnnl_primitive_t primitive = g_hash_table_lookup(all->primitives, key);
  if (!primitive && (primitive = create_convolution(all, task)))
    g_hash_table_insert(all->primitives, g_steal_pointer(&key), primitive);
  return primitive;
}

static Packing *find_packing(TcConvolutions *all, const TcTask *task,
                             const dnnl_memory_desc_t *wanted) {
  gboolean gradient = is_gradient(task), transposed = task->node->params.transposed;
  TcTensor source = gradient ? (TcTensor){0} : task->in[1];
  for (guint i = 0; i < all->packings->len; i++) {
    Packing *packing = all->packings->pdata[i];
    const dnnl_memory_desc_t *layout;
    dnnl_memory_get_memory_desc(packing->packed, &layout);
    if (packing->source.data == source.data && packing->mirrored == transposed &&
        dnnl_memory_desc_equal(layout, wanted))
      return packing;
  }

  Packing *packing = g_new0(Packing, 1);
  g_ptr_array_add(all->packings, packing);
  packing->source = source;
  packing->mirrored = transposed;
  dnnl_memory_desc_t plain;
  dnnl_primitive_desc_t descriptor = NULL;
  TcShape shape = kernel_of(task)->shape;
  dnnl_dims_t strides = {transposed ? shape.c : 1, transposed ? 1 : shape.c,
                         shape.y * shape.x * shape.c, shape.x * shape.c};
  dnnl_memory_desc_init_by_strides(&plain, 4, wanted->dims, dnnl_f32, strides);
  dnnl_memory_create(&packing->plain, &plain, all->engine,
                     transposed ? DNNL_MEMORY_ALLOCATE : source.data);
  dnnl_memory_create(&packing->packed, wanted, all->engine, DNNL_MEMORY_ALLOCATE);
  dnnl_reorder_primitive_desc_create(&descriptor, gradient ? wanted : &plain, all->engine,
                                     gradient ? &plain : wanted, all->engine, NULL);
  packing->reorder = create(descriptor);
  return packing;
}

static const dnnl_memory_desc_t *layout_of(const TcConvolution *convolution, int role) {
  const_dnnl_primitive_desc_t descriptor;
  dnnl_primitive_get_primitive_desc(convolution->primitive, &descriptor);
  return dnnl_primitive_desc_query_md(descriptor, dnnl_query_exec_arg_md, role);
}

static void add_argument(TcConvolution *convolution, int role, const dnnl_memory_desc_t *layout,
                         int tensor) {
  dnnl_exec_arg_t *argument = &convolution->arguments[convolution->n_arguments];
  convolution->tensors[convolution->n_arguments++] = tensor;
  argument->arg = role;
  dnnl_memory_create(&argument->memory, layout, convolution->all->engine, DNNL_MEMORY_NONE);
}

static gboolean set_up(TcConvolution *convolution, const TcTask *task) {
  gboolean gradient = is_gradient(task);
  int kernel = gradient ? DNNL_ARG_DIFF_WEIGHTS : DNNL_ARG_WEIGHTS;
  int result = gradient ? DNNL_ARG_DIFF_DST : DNNL_ARG_DST;
  if (!(convolution->primitive = find_primitive(convolution->all, task)))
    return FALSE;
  const dnnl_memory_desc_t *scratch = layout_of(convolution, DNNL_ARG_SCRATCHPAD);
  convolution->scratch_bytes = dnnl_memory_desc_get_size(scratch);
  convolution->packing = find_packing(convolution->all, task, layout_of(convolution, kernel));
  add_argument(convolution, DNNL_ARG_SCRATCHPAD, scratch, 0);
  convolution->arguments[convolution->n_arguments++] =
      (dnnl_exec_arg_t){kernel, convolution->packing->packed};
  add_argument(convolution, DNNL_ARG_SRC, layout_of(convolution, DNNL_ARG_SRC), 0);
  add_argument(convolution, result, layout_of(convolution, result), gradient ? 1 : -1);
  if (has_input(task, 2))
    add_argument(convolution, DNNL_ARG_BIAS, layout_of(convolution, DNNL_ARG_BIAS), 2);
  return convolution->packing->reorder && convolution->packing->packed;
}

TcConvolution *tc_convolutions_add(TcConvolutions *all, const TcTask *task, GError **error) {
  TcConvolution *convolution = g_new0(TcConvolution, 1);
  convolution->all = all;
  dnnl_stream_create(&convolution->stream, all->engine, dnnl_stream_default_flags);
  g_ptr_array_add(all->convolutions, convolution);
  if (set_up(convolution, task))
    return convolution;
  g_set_error(error, TC_ERROR, TC_ERROR_DEVICE, _("oneDNN cannot set up a convolution"));
  return NULL;
}

static void reorder(dnnl_stream_t stream, const Packing *packing, dnnl_memory_t from,
                    dnnl_memory_t to) {
  dnnl_primitive_execute(packing->reorder, stream, 2,
                         (dnnl_exec_arg_t[]){{DNNL_ARG_FROM, from}, {DNNL_ARG_TO, to}});
}

void tc_convolutions_pack(TcConvolutions *all) {
  for (guint i = 0; i < all->packings->len; i++) {
    const Packing *packing = all->packings->pdata[i];
    if (packing->mirrored) {
      TcShape shape = packing->source.shape;
      gsize taps = (gsize)shape.t * shape.y, bytes = sizeof(float) * shape.x * shape.c;
      void *plain;
      dnnl_memory_get_data_handle(packing->plain, &plain);
      for (gsize tap = 0; tap < taps; tap++)
        memcpy((char *)plain + tap * bytes, (char *)packing->source.data + (taps - 1 - tap) * bytes,
               bytes);
    }
    if (packing->source.data)
      reorder(all->stream, packing, packing->plain, packing->packed);
  }
}

gsize tc_convolution_scratch_bytes(const TcConvolution *convolution) {
  return convolution->scratch_bytes;
}

void tc_convolution_run(TcConvolution *convolution, const TcTask *task, void *scratch) {
  if (has_input(task, 3) && task->in[3].data != task->out.data)
    memcpy(task->out.data, task->in[3].data,
           tc_shape_count(task->out.shape) * (task->out.bf16 ? 2 : 4));
  dnnl_memory_set_data_handle(convolution->arguments[0].memory, scratch);
  for (int i = 2; i < convolution->n_arguments; i++) {
    int tensor = convolution->tensors[i];
    dnnl_memory_set_data_handle(convolution->arguments[i].memory,
                                tensor < 0 ? task->out.data : task->in[tensor].data);
  }
  dnnl_primitive_execute(convolution->primitive, convolution->stream, convolution->n_arguments,
                         convolution->arguments);
  if (is_gradient(task)) {
    const Packing *packing = convolution->packing;
    dnnl_memory_set_data_handle(packing->plain, task->out.data);
    reorder(convolution->stream, packing, packing->packed, packing->plain);
  }
}
