#include "network/tc-instance.h"

#include "base/tc-error.h"
#include "graph/tc-listing.h"
#include "graph/tc-ops.h"

#include <glib/gi18n.h>

struct TcInstance {
  const TcModel *model;
  const TcListing *listing;
  int beat;
  TcGraph *graph;
  TcNode **nodes;     /* by entry of the listing; NULL until needed */
  int *stand_ins;     /* by entry: an earlier one that gives the same, or 0 */
  GHashTable *inputs; /* TcNode -> one of its names */
  TcProgram *program;
  char *missing; /* the first name that could not be had */
};

#define FORMAT_NAME(name, format)                                                                  \
  va_list arguments;                                                                               \
  va_start(arguments, format);                                                                     \
  g_autofree char *name = g_strdup_vprintf(format, arguments);                                     \
  va_end(arguments)

TcInputs *tc_inputs_new(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)tc_array_unref);
}

void tc_inputs_set(TcInputs *inputs, TcArray *array, const char *format, ...) {
  g_return_if_fail(array->type == TC_F32 && array->rank == 4);
  FORMAT_NAME(name, format);
  g_hash_table_insert(inputs, g_steal_pointer(&name), array);
}

void tc_inputs_set_acquisition(TcInputs *inputs, const TcAcquisition *acquisition) {
  tc_inputs_set(inputs, tc_array_ref(acquisition->index), "index");
  tc_inputs_set(inputs, tc_array_ref(acquisition->maps), "maps");
  tc_inputs_set(inputs, tc_array_ref(acquisition->lines), "lines");
}

void tc_inputs_set_cine(TcInputs *inputs, const TcModel *model, TcArray *magnitude) {
  for (int i = 0; i <= tc_model_get_iterations(model); i++)
    tc_inputs_set(inputs, i ? tc_array_ref(magnitude) : magnitude, "magnitude.%d", i);
}

void tc_inputs_set_box(TcInputs *inputs, const TcView *box, int nx, int ny) {
  TcView mirror = {box->nx, box->ny, {(box->nx - 1) / 2.F, (box->ny - 1) / 2.F}, {0, -1}, {-1, 0}};
  tc_inputs_set(inputs, tc_view_field(box), "box");
  tc_inputs_set(inputs, tc_view_field(&mirror), "mirror");
  tc_inputs_set(inputs, tc_view_return_field(box, nx, ny), "unbox");
}

static GList *sorted_names(TcInputs *inputs) {
  return g_list_sort(g_hash_table_get_keys(inputs), (GCompareFunc)strcmp);
}

char *tc_inputs_describe(TcInputs *inputs) {
  GString *text = g_string_new(NULL);
  g_autoptr(GList) names = sorted_names(inputs);
  for (const GList *name = names; name; name = name->next) {
    const int *dims = ((TcArray *)g_hash_table_lookup(inputs, name->data))->dims;
    g_string_append_printf(text, "%s %d %d %d %d;", (char *)name->data, dims[0], dims[1], dims[2],
                           dims[3]);
  }
  return g_string_free(text, FALSE);
}

TcInstance *tc_instance_new(const TcModel *model, TcInputs *inputs, int beat) {
  TcInstance *instance = g_new0(TcInstance, 1);
  instance->model = model;
  instance->listing = tc_model_get_listing(model);
  instance->beat = beat;
  instance->graph = tc_graph_new();
  instance->nodes = g_new0(TcNode *, instance->listing->n_entries);
  instance->stand_ins = g_new0(int, instance->listing->n_entries);
  instance->inputs = g_hash_table_new_full(NULL, NULL, NULL, g_free);

  g_autoptr(GHashTable) by_array = g_hash_table_new(NULL, NULL); /* one array, one node */
  g_autoptr(GList) names = sorted_names(inputs);
  for (const GList *link = names; link; link = link->next) {
    const char *name = link->data;
    TcArray *array = g_hash_table_lookup(inputs, name);
    TcNode *node = g_hash_table_lookup(by_array, array);
    if (!node) {
      const int *dims = array->dims;
      node = tc_input(instance->graph, (TcShape){dims[0], dims[1], dims[2], dims[3]});
      g_hash_table_insert(by_array, array, node);
      g_hash_table_insert(instance->inputs, node, g_strdup(name));
    }
    tc_node_name(node, "%s", name);
    const TcEntry *entry = g_hash_table_lookup(instance->listing->names, name);
    if (entry)
      instance->nodes[entry - instance->listing->entries] = node;
  }
  const TcArray *maps = g_hash_table_lookup(inputs, "maps");
  if (maps && maps->dims[0] == 1)
    tc_instance_skip_coil_steps(instance);
  return instance;
}

void tc_instance_skip_coil_steps(TcInstance *instance) {
  const TcListing *listing = instance->listing;
  for (int i = 1; i <= tc_model_get_iterations(instance->model); i++) {
    g_autofree char *before = g_strdup_printf("unsettled.%d", i),
                    *after = g_strdup_printf("images.%d", i);
    const TcEntry *unsettled = g_hash_table_lookup(listing->names, before);
    const TcEntry *images = g_hash_table_lookup(listing->names, after);
    if (unsettled && images && unsettled < images)
      instance->stand_ins[images - listing->entries] = unsettled - listing->entries;
  }
}

void tc_instance_free(TcInstance *instance) {
  g_clear_pointer(&instance->program, tc_program_free);
  g_hash_table_unref(instance->inputs);
  tc_graph_free(instance->graph);
  g_free(instance->nodes);
  g_free(instance->stand_ins);
  g_free(instance->missing);
  g_free(instance);
}

static TcNode *add_entry(TcInstance *instance, const TcEntry *entry) {
  int stand_in = instance->stand_ins[entry - instance->listing->entries];
  if (stand_in)
    return instance->nodes[stand_in];
  TcParams params = entry->params;
  if (entry->op == TC_OP_WEIGHT && entry->names[0])
    params.shape = tc_weights_find(tc_model_get_weights(instance->model), entry->names[0])->shape;
  if (entry->op == TC_OP_SCAN)
    params.size = instance->beat;
  g_autofree TcNode **inputs = g_new(TcNode *, entry->n_inputs);
  for (int i = 0; i < entry->n_inputs; i++)
    inputs[i] = entry->inputs[i] < 0 ? NULL : instance->nodes[entry->inputs[i]];
  /* An input that was not given has no shape, and so fails here. */
  return tc_graph_try_add(instance->graph, entry->op, inputs, entry->n_inputs, &params,
                          entry->terms);
}

/* Entries are added in the builder's order, which keeps few tensors alive at once. */
static TcNode *add_with_ancestors(TcInstance *instance, int last) {
  const TcEntry *entries = instance->listing->entries;
  g_autofree gboolean *needed = g_new0(gboolean, last + 1);
  needed[last] = TRUE;
  for (int id = last; id >= 0; id--) {
    needed[id] = needed[id] && !instance->nodes[id];
    if (needed[id] && instance->stand_ins[id]) {
      needed[instance->stand_ins[id]] = TRUE;
      continue;
    }
    for (int i = 0; needed[id] && i < entries[id].n_inputs; i++)
      if (entries[id].inputs[i] >= 0)
        needed[entries[id].inputs[i]] = TRUE;
  }
  for (int id = 0; id <= last; id++)
    if (needed[id] && !(instance->nodes[id] = add_entry(instance, &entries[id])))
      return NULL;
  return instance->nodes[last];
}

static TcNode *find(TcInstance *instance, const char *name, const TcShape *shape) {
  TcNode *node = g_hash_table_lookup(instance->graph->names, name);
  const TcEntry *entry = g_hash_table_lookup(instance->listing->names, name);
  if (!node && entry)
    node = add_with_ancestors(instance, entry - instance->listing->entries);
  if (node && node->params.precision == TC_FULL && (!shape || tc_shape_equal(node->shape, *shape)))
    return node;
  if (!instance->missing)
    instance->missing = g_strdup(name);
  return NULL;
}

gboolean tc_instance_has(const TcInstance *instance, const char *format, ...) {
  FORMAT_NAME(name, format);
  return g_hash_table_contains(instance->listing->names, name);
}

TcNode *tc_instance_get(TcInstance *instance, const char *format, ...) {
  FORMAT_NAME(name, format);
  return find(instance, name, NULL);
}

TcNode *tc_instance_expect(TcInstance *instance, TcShape shape, const char *format, ...) {
  FORMAT_NAME(name, format);
  return find(instance, name, &shape);
}

gboolean tc_instance_check(const TcInstance *instance, GError **error) {
  return !instance->missing ||
         tc_fail(error, TC_ERROR_INVALID, _("The model cannot compute “%s” for this input"),
                 instance->missing);
}

TcNode *tc_instance_find_weight(const TcInstance *instance, const TcWeight *weight) {
  const TcEntry *entry = g_hash_table_lookup(instance->listing->names, weight->name);
  TcNode *node = instance->nodes[entry - instance->listing->entries];
  return node && node->op == TC_OP_WEIGHT ? node : NULL;
}

gboolean tc_instance_compile(TcInstance *instance, TcBackend *backend, TcNode *const *outputs,
                             int n_outputs, GError **error) {
  if (!tc_instance_check(instance, error) ||
      !(instance->program = tc_program_new(backend, outputs, n_outputs, error)))
    return FALSE;
  tc_instance_reload_weights(instance);
  return TRUE;
}

void tc_instance_reload_weights(TcInstance *instance) {
  const TcWeights *weights = tc_model_get_weights(instance->model);
  for (guint i = 0; i < weights->tensors->len; i++) {
    const TcNode *node = tc_instance_find_weight(instance, weights->tensors->pdata[i]);
    if (node)
      tc_program_write(instance->program, node,
                       tc_weights_values(weights, weights->tensors->pdata[i]));
  }
}

gboolean tc_instance_run(TcInstance *instance, TcInputs *inputs, GError **error) {
  GHashTableIter iterator;
  gpointer node, name;
  for (g_hash_table_iter_init(&iterator, instance->inputs);
       g_hash_table_iter_next(&iterator, &node, &name);)
    tc_program_write(instance->program, node, ((TcArray *)g_hash_table_lookup(inputs, name))->f32);
  return tc_program_run(instance->program, error);
}

const float *tc_instance_read(TcInstance *instance, const TcNode *output) {
  return tc_program_read(instance->program, output);
}
