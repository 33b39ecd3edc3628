#include "cpu/tc-cpu.h"

#include "base/tc-error.h"
#include "cpu/tc-cpu-conv.h"
#include "graph/tc-backend-class.h"
#include "graph/tc-plan.h"

#include <glib/gi18n.h>
#include <omp.h>
#include <string.h>
#include <sys/mman.h>

enum {
  ALIGNMENT = 128,
  SMALL_TENSOR = 8192, /* elements; not worth waking a thread for */
};

typedef struct {
  TcBackend base;
  int threads;
  gboolean bf16;
  const TcKernel *const *kernels;
} Cpu;

typedef struct {
  TcTask task;
  TcConvolution *convolution; /* or else: */
  const TcKernel *kernel;
  int items;
} Step;

typedef struct {
  void *data;
  gsize bytes;
} Pages;

typedef struct {
  TcProgram base;
  TcPlan *plan;
  Step *steps;
  TcConvolutions *convolutions;
  gboolean weights_changed;
  Pages arena, scratch, shared;
  gsize scratch_per_thread;
} Program;

/* Huge pages spare tens of thousands of faults, and most misses of the TLB. */
static gboolean map_pages(Pages *pages, gsize bytes, GError **error) {
  bytes = MAX(bytes, 1);
  void *data = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (data == MAP_FAILED) {
    g_autofree char *size = g_format_size(bytes);
    return tc_fail(error, TC_ERROR_TOO_LARGE, _("The network needs %s of memory"), size);
  }
  madvise(data, bytes, MADV_HUGEPAGE);
  *pages = (Pages){data, bytes};
  return TRUE;
}

static void unmap_pages(const Pages *pages) {
  if (pages->data)
    munmap(pages->data, pages->bytes);
}

static Cpu *cpu_of(const Program *program) {
  return (Cpu *)program->base.backend;
}

static TcTensor tensor_of(const Program *program, const TcNode *node) {
  if (!node)
    return (TcTensor){0};
  return (TcTensor){(char *)program->arena.data + program->plan->offsets[node->id], node->shape,
                    cpu_of(program)->bf16 && node->params.precision == TC_HALF};
}

static gboolean add_steps(Program *program, GError **error) {
  const Cpu *cpu = cpu_of(program);
  gsize convolution_bytes = 0, shared_bytes = 0, floats = 0;
  for (guint i = 0; i < program->plan->steps->len; i++) {
    const TcNode *node = program->plan->steps->pdata[i];
    Step *step = &program->steps[i];
    step->task = (TcTask){node, tensor_of(program, node), g_new(TcTensor, node->n_inputs), NULL};
    for (int input = 0; input < node->n_inputs; input++)
      step->task.in[input] = tensor_of(program, node->inputs[input]);
    if ((step->kernel = cpu->kernels[node->op])) {
      TcNeeds needs = step->kernel->needs(node);
      step->items = needs.items;
      floats = MAX(floats, needs.scratch_floats);
      shared_bytes = MAX(shared_bytes, needs.shared_bytes);
    } else if ((step->convolution =
                    tc_convolutions_add(program->convolutions, &step->task, error))) {
      convolution_bytes = MAX(convolution_bytes, tc_convolution_scratch_bytes(step->convolution));
    } else {
      return FALSE;
    }
  }
  program->scratch_per_thread = (floats * sizeof(float) / ALIGNMENT + 1) * ALIGNMENT;
  return map_pages(&program->scratch,
                   MAX(convolution_bytes, program->scratch_per_thread * cpu->threads), error) &&
         map_pages(&program->shared, shared_bytes, error);
}

static TcProgram *compile(TcBackend *backend, TcNode *const *outputs, int n_outputs,
                          GError **error) {
  const Cpu *cpu = (Cpu *)backend;
  omp_set_num_threads(cpu->threads);
  Program *program = g_new0(Program, 1);
  program->base.backend = backend;
  program->plan = tc_plan_new(outputs[0]->graph, outputs, n_outputs, cpu->bf16 ? 2 : 4, ALIGNMENT);
  program->steps = g_new0(Step, program->plan->steps->len);
  program->convolutions = tc_convolutions_new();
  g_autoptr(TcProgram) owner = &program->base;
  if (!map_pages(&program->arena, program->plan->size, error) || !add_steps(program, error))
    return NULL;
  return g_steal_pointer(&owner);
}

static void write_leaf(TcProgram *base, const TcNode *leaf, const float *values) {
  Program *program = (Program *)base;
  if (program->plan->offsets[leaf->id] < 0)
    return;
  memcpy(tensor_of(program, leaf).data, values, sizeof *values * tc_shape_count(leaf->shape));
  program->weights_changed |= leaf->op == TC_OP_WEIGHT;
}

static void run_step(const Program *program, Step *step) {
  TcTask *task = &step->task;
  if (step->convolution) {
    tc_convolution_run(step->convolution, task, program->scratch.data);
    return;
  }
  task->shared = program->shared.data;
  if (step->kernel->prepare)
    step->kernel->prepare(task);
#pragma omp parallel if (tc_shape_count(task->out.shape) + tc_shape_count(task->in[0].shape) >     \
                         SMALL_TENSOR)
  {
    void *scratch =
        (char *)program->scratch.data + program->scratch_per_thread * omp_get_thread_num();
#pragma omp for schedule(static) nowait
    for (int item = 0; item < step->items; item++)
      step->kernel->run(task, item, scratch);
  }
}

static gboolean run(TcProgram *base, GError **error G_GNUC_UNUSED) {
  Program *program = (Program *)base;
  omp_set_num_threads(cpu_of(program)->threads);
  if (program->weights_changed)
    tc_convolutions_pack(program->convolutions);
  program->weights_changed = FALSE;
  for (guint i = 0; i < program->plan->steps->len; i++) {
    double start = omp_get_wtime();
    run_step(program, &program->steps[i]);
    if (base->backend->profile)
      tc_backend_record(base->backend, program->steps[i].task.node, omp_get_wtime() - start);
  }
  return TRUE;
}

static const float *read_output(TcProgram *base, const TcNode *output) {
  return tensor_of((Program *)base, output).data;
}

static void free_program(TcProgram *base) {
  Program *program = (Program *)base;
  for (guint i = 0; i < program->plan->steps->len; i++)
    g_free(program->steps[i].task.in);
  g_free(program->steps);
  tc_convolutions_free(program->convolutions);
  tc_plan_free(program->plan);
  unmap_pages(&program->arena);
  unmap_pages(&program->scratch);
  unmap_pages(&program->shared);
  g_free(program);
}

static void free_backend(TcBackend *backend) {
  g_free(backend);
}

TcBackend *tc_cpu_new(int threads, TcCpuPrecision precision) {
  static const TcBackendClass class = {compile,     write_leaf,   run,
                                       read_output, free_program, free_backend};
  Cpu *cpu = g_new0(Cpu, 1);
  cpu->base.class = &class;
  cpu->threads = threads > 0 ? threads : omp_get_num_procs();
  TcInstructions instructions = tc_convolutions_instructions();
  cpu->bf16 = precision == TC_CPU_FAST && instructions == TC_AVX512_BF16;
  cpu->kernels = tc_kernels_plain;
#ifdef __x86_64__
  if (instructions != TC_NO_AVX2)
    cpu->kernels = instructions == TC_AVX2 ? tc_kernels_avx2 : tc_kernels_avx512;
#endif
  cpu->base.name =
      g_strdup_printf(ngettext("CPU (%s, %d thread)", "CPU (%s, %d threads)", cpu->threads),
                      cpu->bf16 ? "bf16" : "fp32", cpu->threads);
  return &cpu->base;
}
