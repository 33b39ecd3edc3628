/* A device that runs graphs. It and its programs are used by one thread at a time.
 *
 *   program = tc_program_new(backend, &output, 1, error);
 *   tc_program_write(program, input, values);
 *   tc_program_run(program, error);
 *   result = tc_program_read(program, output);
 */
#pragma once

#include "graph/tc-graph.h"

typedef struct TcBackend TcBackend;
typedef struct TcProgram TcProgram;

/* For people: "CPU (bf16, 2 threads)", or a GPU's name. */
const char *tc_backend_get_name(const TcBackend *backend);

/* From now on, keeps the time spent in each kernel. */
void tc_backend_start_profile(TcBackend *backend);

/* Those times as a table, longest first. */
char *tc_backend_format_profile(const TcBackend *backend);

void tc_backend_free(TcBackend *backend);

/* Plans the nodes that `outputs`, all TC_FULL, need. Graph and back end outlive the program. */
TcProgram *tc_program_new(TcBackend *backend, TcNode *const *outputs, int n_outputs,
                          GError **error);

/* Sets a leaf, which keeps its values from run to run. A leaf that no output needs is ignored. */
void tc_program_write(TcProgram *program, const TcNode *leaf, const float *values);

gboolean tc_program_run(TcProgram *program, GError **error);

/* One of the outputs; borrowed until the next run of any program on the back end. */
const float *tc_program_read(TcProgram *program, const TcNode *output);

void tc_program_free(TcProgram *program);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcBackend, tc_backend_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcProgram, tc_program_free)
