/* The CPU back end. */
#pragma once

#include "graph/tc-backend.h"

typedef enum {
  TC_CPU_FAST,  /* features in bf16 where the processor has it */
  TC_CPU_EXACT, /* everything in fp32 */
} TcCpuPrecision;

/* With `threads` 0, one for each processor. */
TcBackend *tc_cpu_new(int threads, TcCpuPrecision precision);

/* The size of tensor from which work is taken frame by frame; see tc-cpu-schedule.h. */
void tc_cpu_set_large_bytes(TcBackend *backend, gsize bytes);
