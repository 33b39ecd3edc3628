/* Convolutions and their kernel gradients. The only place that calls oneDNN, whose version 3
 * changed these calls. */
#pragma once

#include "cpu/kernels/tc-kernel.h"

/* The convolutions of one program. Nodes of one kind share a primitive, and a packed kernel. */
typedef struct TcConvolutions TcConvolutions;
typedef struct TcConvolution TcConvolution;

typedef enum {
  TC_NO_AVX2,
  TC_AVX2,
  TC_AVX512,
  TC_AVX512_BF16,
} TcInstructions;

/* The best that the processor has and ONEDNN_MAX_CPU_ISA allows. Our own kernels follow it. */
TcInstructions tc_convolutions_instructions(void);

TcConvolutions *tc_convolutions_new(void);
void tc_convolutions_free(TcConvolutions *all);

/* Owned by `all`. It serves one caller at a time, and will run on as many OpenMP threads as are
 * allowed now. Its addend may lie where its result does. */
TcConvolution *tc_convolutions_add(TcConvolutions *all, const TcTask *task, GError **error);

/* Call after the weights have changed. */
void tc_convolutions_pack(TcConvolutions *all);

gsize tc_convolution_scratch_bytes(const TcConvolution *convolution);
void tc_convolution_run(TcConvolution *convolution, const TcTask *task, void *scratch);
