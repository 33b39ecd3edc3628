#include "graph/tc-backend-class.h"

#include <glib/gi18n.h>

typedef struct {
  char *kernel;
  guint calls;
  double seconds, operations;
} Timing;

const char *tc_backend_get_name(const TcBackend *backend) {
  return backend->name;
}

void tc_backend_start_profile(TcBackend *backend) {
  if (!backend->profile)
    backend->profile = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

/* A convolution's kernel, else NULL. */
static const TcShape *kernel_of(const TcNode *node) {
  if (node->op == TC_OP_CONV)
    return &node->inputs[1]->shape;
  return node->op == TC_OP_CONV_KERNEL_GRADIENT ? &node->shape : NULL;
}

void tc_backend_record(TcBackend *backend, const TcNode *node, double seconds) {
  const TcShape *kernel = kernel_of(node);
  g_autofree char *name =
      kernel ? g_strdup_printf("%s %dx%d", tc_op_name(node->op), kernel->t, kernel->y)
             : g_strdup(tc_op_name(node->op));
  Timing *timing = g_hash_table_lookup(backend->profile, name);
  if (!timing) {
    timing = g_new0(Timing, 1);
    timing->kernel = g_steal_pointer(&name);
    g_hash_table_insert(backend->profile, timing->kernel, timing);
  }
  timing->calls++;
  timing->seconds += seconds;
  if (kernel) {
    TcShape image = node->inputs[0]->shape;
    timing->operations += 2.0 * image.t * image.y * image.x * tc_shape_count(*kernel);
  }
}

static int longest_first(gconstpointer a, gconstpointer b) {
  double difference = ((const Timing *)b)->seconds - ((const Timing *)a)->seconds;
  return (difference > 0) - (difference < 0);
}

char *tc_backend_format_profile(const TcBackend *backend) {
  g_return_val_if_fail(backend->profile, NULL);
  g_autoptr(GList) timings = g_list_sort(g_hash_table_get_values(backend->profile), longest_first);
  GString *table = g_string_new(NULL);
  g_string_printf(table, "%-26s %8s %10s %10s\n", _("Kernel"), _("Calls"), "ms", "GFLOP");
  for (const GList *link = timings; link; link = link->next) {
    const Timing *timing = link->data;
    g_string_append_printf(table, "%-26s %8u %10.1f", timing->kernel, timing->calls,
                           1e3 * timing->seconds);
    if (timing->operations > 0)
      g_string_append_printf(table, " %10.1f", 1e-9 * timing->operations);
    g_string_append_c(table, '\n');
  }
  return g_string_free(table, FALSE);
}

void tc_backend_free(TcBackend *backend) {
  g_clear_pointer(&backend->name, g_free);
  g_clear_pointer(&backend->profile, g_hash_table_unref);
  backend->class->free(backend);
}

TcProgram *tc_program_new(TcBackend *backend, TcNode *const *outputs, int n_outputs,
                          GError **error) {
  for (int i = 0; i < n_outputs; i++)
    g_return_val_if_fail(outputs[i]->params.precision == TC_FULL, NULL);
  return backend->class->compile(backend, outputs, n_outputs, error);
}

void tc_program_write(TcProgram *program, const TcNode *leaf, const float *values) {
  g_return_if_fail(tc_node_is_leaf(leaf));
  program->backend->class->write(program, leaf, values);
}

gboolean tc_program_run(TcProgram *program, GError **error) {
  return program->backend->class->run(program, error);
}

const float *tc_program_read(TcProgram *program, const TcNode *output) {
  return program->backend->class->read(program, output);
}

void tc_program_free(TcProgram *program) {
  program->backend->class->free_program(program);
}
