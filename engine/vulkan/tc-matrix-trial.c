#include "vulkan/tc-matrix-trial.h"

#include "graph/tc-ops.h"

#include <math.h>

/* Side by side; the sizes cross the tiles. */
static TcNode *add_convolutions(TcGraph *graph) {
  TcNode *x = tc_cast(tc_input(graph, (TcShape){2, 9, 19, 24}), TC_HALF);
  TcPart parts[6];
  for (int i = 0, to = 0; i < (int)G_N_ELEMENTS(parts); i++) {
    int size = i % 2 ? 3 : 1, channels = 16 * (1 + i / 2);
    TcNode *kernel = tc_weight(graph, (TcShape){size, size, x->shape.c, channels});
    parts[i] =
        tc_part(tc_conv(x, kernel, NULL, NULL, (TcParams){.precision = TC_HALF}), 1, to, TC_PLAIN);
    to += channels;
  }
  return tc_mix(parts, G_N_ELEMENTS(parts), (TcParams){0});
}

/* On small whole numbers, so that every sum is exact in any order. NULL on failure. */
static float *compute(TcGpu *gpu, TcNode *result) {
  g_autoptr(TcProgram) program = tc_program_new(&gpu->base, &result, 1, NULL);
  if (!program)
    return NULL;
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int id = 0; id < result->id; id++) {
    const TcNode *node = result->graph->nodes->pdata[id];
    if (!tc_node_is_leaf(node))
      continue;
    g_autofree float *values = g_new(float, tc_shape_count(node->shape));
    for (gsize i = 0; i < tc_shape_count(node->shape); i++)
      values[i] = g_rand_int_range(random, -3, 4);
    tc_program_write(program, node, values);
  }
  if (!tc_program_run(program, NULL))
    return NULL;
  return g_memdup2(tc_program_read(program, result), sizeof(float) * tc_shape_count(result->shape));
}

void tc_matrix_trial(TcGpu *gpu) {
  g_autoptr(TcGraph) graph = tc_graph_new();
  TcNode *result = add_convolutions(graph);
  TcMatrices matrices = gpu->adapter.traits.matrices;
  g_autofree float *with = compute(gpu, result);
  gpu->adapter.traits.matrices = (TcMatrices){0};
  g_autofree float *without = compute(gpu, result);
  gboolean agree = with && without;
  for (gsize i = 0; agree && i < tc_shape_count(result->shape); i++)
    agree = fabsf(with[i] - without[i]) < 0.5F;
  if (agree)
    gpu->adapter.traits.matrices = matrices;
}
