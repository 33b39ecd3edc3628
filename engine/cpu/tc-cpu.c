#include "cpu/tc-cpu.h"

#include "base/tc-error.h"
#include "cpu/tc-cpu-conv.h"
#include "cpu/tc-cpu-lowering.h"
#include "cpu/tc-cpu-schedule.h"
#include "graph/tc-backend-class.h"

#include <glib/gi18n.h>
#include <omp.h>
#include <string.h>
#include <sys/mman.h>

enum {
  LARGE_TENSOR = 1 << 20, /* bytes; a few of them overflow the last cache */
  SMALL_TENSOR = 8192,    /* elements; not worth waking a thread for */
};

typedef struct {
  TcBackend base;
  int threads;
  gboolean bf16;
  gsize large_bytes;
  const TcKernel *const *kernels;
} Cpu;

/* One node's work. In a run by frame each thread has a step of its own. */
typedef struct {
  TcTask task;
  TcConvolution *convolution; /* or else: */
  const TcKernel *kernel;
  int items;
  double seconds;
} Step;

typedef struct {
  void *data;
  gsize bytes;
} Pages;

typedef struct {
  TcProgram base;
  TcLowering lowering;
  TcSchedule *schedule;
  Step *steps; /* [step][thread] */
  TcConvolutions *convolutions;
  gboolean weights_changed;
  Pages common, own, scratch;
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

static Step *step_of(const Program *program, int step, int thread) {
  return &program->steps[step * cpu_of(program)->threads + thread];
}

static TcTensor tensor_of(const Program *program, const TcNode *node, int thread) {
  if (!node)
    return (TcTensor){0};
  TcPlace place = program->schedule->places[node->id];
  char *arena = place.one_frame
                    ? (char *)program->own.data + thread * program->schedule->thread_bytes
                    : program->common.data;
  TcTensor tensor = {arena + place.offset, node->shape,
                     cpu_of(program)->bf16 && node->params.precision == TC_HALF};
  if (place.one_frame)
    tensor.shape.t = 1;
  return tensor;
}

static TcTensor frame_of(TcTensor tensor, int t) {
  gboolean several = tensor.shape.t > 1;
  tensor.shape.t = 1;
  if (several)
    tensor.data = (char *)tensor.data + t * tc_shape_count(tensor.shape) * (tensor.bf16 ? 2 : 4);
  return tensor;
}

/* A convolution's task, cut down to one frame. `in` has room for its inputs. */
static TcTask convolution_of_frame(const TcTask *task, int t, TcTensor in[4]) {
  for (int i = 0; i < 4; i++) /* the kernel's first axis is not time */
    in[i] = i == 1 ? task->in[i] : frame_of(task->in[i], t);
  return (TcTask){task->node, frame_of(task->out, t), in};
}

typedef struct {
  gsize per_thread, together;
} Scratch;

static gboolean add_step(Program *program, int index, int thread, gboolean by_frame,
                         Scratch *scratch, GError **error) {
  const TcNode *node = program->schedule->steps->pdata[index];
  Step *step = step_of(program, index, thread);
  step->task = (TcTask){node, tensor_of(program, node, thread), g_new(TcTensor, node->n_inputs)};
  for (int i = 0; i < node->n_inputs; i++)
    step->task.in[i] = tensor_of(program, node->inputs[i], thread);
  if ((step->kernel = cpu_of(program)->kernels[node->op])) {
    TcNeeds needs = step->kernel->needs(node);
    step->items = needs.items;
    scratch->per_thread = MAX(scratch->per_thread, needs.scratch_floats * sizeof(float));
    return TRUE;
  }
  TcTensor in[4];
  TcTask task = by_frame ? convolution_of_frame(&step->task, 0, in) : step->task;
  omp_set_num_threads(by_frame ? 1 : cpu_of(program)->threads);
  if (!(step->convolution = tc_convolutions_add(program->convolutions, &task, error)))
    return FALSE;
  gsize *bytes = by_frame ? &scratch->per_thread : &scratch->together;
  *bytes = MAX(*bytes, tc_convolution_scratch_bytes(step->convolution));
  return TRUE;
}

static gboolean add_steps(Program *program, GError **error) {
  int threads = cpu_of(program)->threads;
  Scratch scratch = {0};
  for (guint r = 0; r < program->schedule->runs->len; r++) {
    TcRun run = g_array_index(program->schedule->runs, TcRun, r);
    for (int i = run.first; i < run.end; i++)
      for (int thread = 0; thread < (run.by_frame ? threads : 1); thread++)
        if (!add_step(program, i, thread, run.by_frame, &scratch, error))
          return FALSE;
  }
  program->scratch_per_thread = (scratch.per_thread / TC_CPU_ALIGNMENT + 1) * TC_CPU_ALIGNMENT;
  return map_pages(&program->scratch, MAX(scratch.together, program->scratch_per_thread * threads),
                   error);
}

static TcProgram *compile(TcBackend *backend, TcNode *const *outputs, int n_outputs,
                          GError **error) {
  const Cpu *cpu = (Cpu *)backend;
  TcLowering lowering;
  if (!tc_lowering_init(&lowering, outputs, n_outputs, cpu->large_bytes)) {
    tc_lowering_clear(&lowering);
    g_set_error(error, TC_ERROR, TC_ERROR_TOO_LARGE, _("The scan is too large for the network"));
    return NULL;
  }
  g_autofree TcNode **lowered = g_new(TcNode *, n_outputs);
  for (int i = 0; i < n_outputs; i++)
    lowered[i] = lowering.nodes[outputs[i]->id];
  Program *program = g_new0(Program, 1);
  program->base.backend = backend;
  program->lowering = lowering;
  TcSchedule *schedule = program->schedule =
      tc_schedule_new(lowered, n_outputs, cpu->bf16 ? 2 : 4, cpu->large_bytes);
  program->steps = g_new0(Step, (gsize)schedule->steps->len * cpu->threads);
  program->convolutions = tc_convolutions_new();
  g_autoptr(TcProgram) owner = &program->base;
  if (!map_pages(&program->common, schedule->common_bytes, error) ||
      !map_pages(&program->own, schedule->thread_bytes * cpu->threads, error) ||
      !add_steps(program, error))
    return NULL;
  return g_steal_pointer(&owner);
}

static void write_leaf(TcProgram *base, const TcNode *leaf, const float *values) {
  Program *program = (Program *)base;
  if (!(leaf = program->lowering.nodes[leaf->id]))
    return;
  memcpy(tensor_of(program, leaf, 0).data, values, sizeof *values * tc_shape_count(leaf->shape));
  program->weights_changed |= leaf->op == TC_OP_WEIGHT;
}

static void *own_scratch(const Program *program) {
  return (char *)program->scratch.data + program->scratch_per_thread * omp_get_thread_num();
}

static void run_step(const Program *program, Step *step) {
  TcTask *task = &step->task;
  double start = omp_get_wtime();
  if (step->convolution) {
    tc_convolution_run(step->convolution, task, program->scratch.data);
  } else {
    gboolean worth_sharing =
        tc_shape_count(task->out.shape) + tc_shape_count(task->in[0].shape) > SMALL_TENSOR;
#pragma omp parallel for schedule(static) if (worth_sharing)
    for (int item = 0; item < step->items; item++)
      step->kernel->run(task, item, own_scratch(program));
  }
  step->seconds = omp_get_wtime() - start;
}

static void run_frame(const Program *program, TcRun run, int t) {
  omp_set_num_threads(1);
  for (int i = run.first; i < run.end; i++) {
    Step *step = step_of(program, i, omp_get_thread_num());
    double start = omp_get_wtime();
    if (step->convolution) {
      TcTensor in[4];
      TcTask task = convolution_of_frame(&step->task, t, in);
      tc_convolution_run(step->convolution, &task, own_scratch(program));
    } else {
      int items = step->items / run.frames;
      for (int item = t * items; item < (t + 1) * items; item++)
        step->kernel->run(&step->task, item, own_scratch(program));
    }
    step->seconds += (omp_get_wtime() - start) / omp_get_num_threads();
  }
}

static void record_times(const Program *program) {
  for (guint i = 0; i < program->schedule->steps->len; i++) {
    double seconds = 0;
    for (int thread = 0; thread < cpu_of(program)->threads; thread++) {
      seconds += step_of(program, i, thread)->seconds;
      step_of(program, i, thread)->seconds = 0;
    }
    tc_backend_record(program->base.backend, program->schedule->steps->pdata[i], seconds);
  }
}

static gboolean run_program(TcProgram *base, GError **error G_GNUC_UNUSED) {
  Program *program = (Program *)base;
  omp_set_num_threads(cpu_of(program)->threads);
  if (program->weights_changed)
    tc_convolutions_pack(program->convolutions);
  program->weights_changed = FALSE;
  for (guint r = 0; r < program->schedule->runs->len; r++) {
    TcRun run = g_array_index(program->schedule->runs, TcRun, r);
    if (run.by_frame) {
#pragma omp parallel for schedule(dynamic)
      for (int t = 0; t < run.frames; t++)
        run_frame(program, run, t);
    } else {
      for (int i = run.first; i < run.end; i++)
        run_step(program, step_of(program, i, 0));
    }
  }
  if (base->backend->profile)
    record_times(program);
  return TRUE;
}

static const float *read_output(TcProgram *base, const TcNode *output) {
  const Program *program = (Program *)base;
  return tensor_of(program, program->lowering.nodes[output->id], 0).data;
}

static void free_program(TcProgram *base) {
  Program *program = (Program *)base;
  for (guint i = 0; i < program->schedule->steps->len * cpu_of(program)->threads; i++)
    g_free(program->steps[i].task.in);
  g_free(program->steps);
  tc_convolutions_free(program->convolutions);
  tc_schedule_free(program->schedule);
  unmap_pages(&program->common);
  unmap_pages(&program->own);
  unmap_pages(&program->scratch);
  tc_lowering_clear(&program->lowering);
  g_free(program);
}

static void free_backend(TcBackend *backend) {
  g_free(backend);
}

TcBackend *tc_cpu_new(int threads, TcCpuPrecision precision) {
  static const TcBackendClass class = {compile,     write_leaf,   run_program,
                                       read_output, free_program, free_backend};
  Cpu *cpu = g_new0(Cpu, 1);
  cpu->base.class = &class;
  cpu->threads = threads > 0 ? threads : omp_get_num_procs();
  omp_set_num_threads(cpu->threads); /* also for the loops that prepare a program's input */
  TcInstructions instructions = tc_convolutions_instructions();
  cpu->bf16 = precision == TC_CPU_FAST && instructions == TC_AVX512_BF16;
  cpu->large_bytes = LARGE_TENSOR;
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

void tc_cpu_set_large_bytes(TcBackend *backend, gsize bytes) {
  ((Cpu *)backend)->large_bytes = bytes;
}
