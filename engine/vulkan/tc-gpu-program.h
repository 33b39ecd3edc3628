/* The back end's programs: the functions of TcBackendClass, for a TcGpu. */
#pragma once

#include "graph/tc-backend.h"

TcProgram *tc_gpu_program_new(TcBackend *backend, TcNode *const *outputs, int n_outputs,
                              GError **error);
void tc_gpu_program_write(TcProgram *base, const TcNode *leaf, const float *values);
gboolean tc_gpu_program_run(TcProgram *base, GError **error);
const float *tc_gpu_program_read(TcProgram *base, const TcNode *output);
void tc_gpu_program_free(TcProgram *base);
