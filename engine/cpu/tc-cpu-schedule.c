#include "cpu/tc-cpu-schedule.h"

#include "graph/tc-arena.h"
#include "graph/tc-ops.h"

/* All by node id. Time is counted in ids too. */
typedef struct {
  TcSchedule *schedule;
  gsize half_bytes;
  int *last_readers;
  int *run_starts,
      *run_ends; /* the first and last node of its run by frame, else the node itself */
} Scheduler;

/* The number of frames, if the node treats each alone; else 1. */
static int frames_alone(const TcNode *node) {
  switch (node->op) {
  case TC_OP_CONV_KERNEL_GRADIENT:
  case TC_OP_SCAN:
  case TC_OP_SCAN_GRADIENT:
    return 1;
  case TC_OP_MISFIT:
    return node->params.transposed ? 1 : node->inputs[0]->shape.t;
  default: /* a sum over frames leaves one */
    return node->shape.t;
  }
}

static gboolean reads_other_frames(const TcNode *node, int input) {
  if (node->op == TC_OP_MISFIT || node->op == TC_OP_SPREAD)
    return input < 2 || (input == 2 && node->inputs[2]); /* the lines may be absent */
  return node->terms && node->terms[input].dt != 0;
}

/* Whether `node` can follow in a run by frame that began with `first`. */
static gboolean can_join(const TcNode *first, const TcNode *node) {
  for (int i = 0; i < node->n_inputs; i++)
    if (reads_other_frames(node, i) && node->inputs[i]->id >= first->id &&
        !tc_node_is_leaf(node->inputs[i]))
      return FALSE;
  return frames_alone(first) > 1 && frames_alone(node) == frames_alone(first);
}

static void find_runs(const Scheduler *scheduler, gsize large_bytes) {
  const GPtrArray *steps = scheduler->schedule->steps;
  TcNode **nodes = (TcNode **)steps->pdata;
  for (TcRun run = {0}; run.end < (int)steps->len;) {
    run = (TcRun){run.end, run.end + 1, FALSE, frames_alone(nodes[run.end])};
    while (run.end < (int)steps->len && can_join(nodes[run.first], nodes[run.end]))
      run.end++;
    for (int i = run.first; i < run.end - 1; i++)
      run.by_frame |= tc_node_bytes(nodes[i], scheduler->half_bytes) >= large_bytes;
    for (int i = run.first; i < run.end; i++) {
      int id = nodes[i]->id;
      scheduler->run_starts[id] = run.by_frame ? nodes[run.first]->id : id;
      scheduler->run_ends[id] = run.by_frame ? nodes[run.end - 1]->id : id;
      scheduler->schedule->places[id].one_frame =
          scheduler->last_readers[id] <= scheduler->run_ends[id];
    }
    g_array_append_val(scheduler->schedule->runs, run);
  }
}

/* The addend that a convolution may overwrite, or NULL. */
static const TcNode *spent_addend(const Scheduler *scheduler, const TcNode *node) {
  const TcNode *addend = node->op == TC_OP_CONV ? node->inputs[3] : NULL;
  if (!addend || tc_node_is_leaf(addend) || addend == node->inputs[0] ||
      scheduler->last_readers[addend->id] != node->id)
    return NULL;
  /* Another thread could still be reading a common addend through a shift in time. */
  const TcPlace *places = scheduler->schedule->places;
  gboolean alone = scheduler->run_starts[node->id] == scheduler->run_ends[node->id];
  return alone || (places[addend->id].one_frame && places[node->id].one_frame) ? addend : NULL;
}

/* The last node to read this one's memory, which passes on to what adds to it in place. */
static int last_use(const Scheduler *scheduler, const TcNode *node) {
  int last = scheduler->last_readers[node->id];
  if (last == TC_READ_FOR_EVER)
    return last;
  const TcNode *reader = node->graph->nodes->pdata[last];
  return spent_addend(scheduler, reader) == node ? last_use(scheduler, reader) : last;
}

static void place_nodes(const Scheduler *scheduler, const TcGraph *graph) {
  TcSchedule *schedule = scheduler->schedule;
  g_autoptr(TcArena) common = tc_arena_new(TC_CPU_ALIGNMENT, G_MAXSIZE);
  g_autoptr(TcArena) own = tc_arena_new(TC_CPU_ALIGNMENT, G_MAXSIZE);
  for (guint id = 0; id < graph->nodes->len; id++) {
    const TcNode *node = graph->nodes->pdata[id];
    if (tc_node_is_leaf(node))
      schedule->places[id].offset =
          tc_arena_take(common, tc_node_bytes(node, scheduler->half_bytes), 0, TC_READ_FOR_EVER);
  }
  for (guint i = 0; i < schedule->steps->len; i++) {
    const TcNode *node = schedule->steps->pdata[i], *addend = spent_addend(scheduler, node);
    TcPlace *place = &schedule->places[node->id];
    gsize bytes = tc_node_bytes(node, scheduler->half_bytes);
    int last = last_use(scheduler, node);
    if (addend)
      place->offset = schedule->places[addend->id].offset;
    else if (place->one_frame)
      place->offset = tc_arena_take(own, bytes / node->shape.t, node->id, last);
    else /* threads are anywhere in a run, so what it touches is taken for all of it */
      place->offset = tc_arena_take(common, bytes, scheduler->run_starts[node->id], last);
  }
  schedule->common_bytes = tc_arena_get_size(common);
  schedule->thread_bytes = tc_arena_get_size(own);
}

TcSchedule *tc_schedule_new(TcNode *const *outputs, int n_outputs, gsize half_bytes,
                            gsize large_bytes) {
  const TcGraph *graph = outputs[0]->graph;
  guint count = graph->nodes->len;
  g_autofree int *last_readers = tc_graph_find_last_readers(graph, outputs, n_outputs);
  g_autofree int *run_starts = g_new0(int, count), *run_ends = g_new0(int, count);
  TcSchedule *schedule = g_new0(TcSchedule, 1);
  schedule->steps = g_ptr_array_new();
  schedule->runs = g_array_new(FALSE, FALSE, sizeof(TcRun));
  schedule->places = g_new0(TcPlace, count);
  for (guint id = 0; id < count; id++)
    if (!tc_node_is_leaf(graph->nodes->pdata[id]))
      g_ptr_array_add(schedule->steps, graph->nodes->pdata[id]);

  Scheduler scheduler = {schedule, half_bytes, last_readers, run_starts, run_ends};
  find_runs(&scheduler, large_bytes);
  place_nodes(&scheduler, graph);
  return schedule;
}

void tc_schedule_free(TcSchedule *schedule) {
  g_ptr_array_unref(schedule->steps);
  g_array_unref(schedule->runs);
  g_free(schedule->places);
  g_free(schedule);
}
