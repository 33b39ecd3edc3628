/* An item is a strip of TC_FFT_LANES columns, taken through the whole operation while it is in the
 * cache. Of its k-space only the acquired lines are ever stored. */
#include "base/tc-fft.h"
#include "cpu/kernels/tc-rows.h"

#include <math.h>

enum {
  WIDTH = 2 * TC_FFT_LANES
}; /* floats in one row of a strip */

typedef struct {
  int line;
  float weight;
} Tap;

/* W as a sparse matrix. Acquired lines are numbered afresh, by ky and then frame, so that those
 * which one (frame, ky) draws on are neighbours. */
typedef struct {
  int *own;        /* [ky][frame]: the line acquired there, or -1 */
  int *frames;     /* [line] */
  int *starts;     /* [ky][frame] and one more: where its taps begin */
  float *falloffs; /* by distance */
  Tap *taps;
} Sharing;

static Sharing sharing_of(const TcTask *task) {
  TcShape index = task->in[0].shape;
  gsize cells = (gsize)index.t * index.y;
  int *own = task->shared, *starts = own + 2 * cells;
  float *falloffs = (float *)(starts + cells + 1);
  return (Sharing){own, own + cells, starts, falloffs, (Tap *)(falloffs + index.t)};
}

static TcNeeds needs(const TcNode *node) {
  TcShape index = node->inputs[0]->shape, maps = node->inputs[1]->shape;
  gsize cells = (gsize)index.t * index.y;
  gsize most_taps = cells + cells * (index.t / 4 + 1); /* with every second frame acquired */
  return (TcNeeds){
      .items = (maps.x + TC_FFT_LANES - 1) / TC_FFT_LANES,
      .scratch_floats = WIDTH * ((3 + (gsize)maps.t) * index.y + maps.t * cells),
      .shared_bytes = sizeof(int) * (3 * cells + 1 + index.t) + sizeof(Tap) * most_taps,
  };
}

/* Appends the taps by which `frame` draws on the lines from `first` to `end`. */
static int add_shared_taps(const TcTask *task, const Sharing *sharing, int n_taps, int frame,
                           int first, int end) {
  int frames = task->in[0].shape.t;
  Tap *taps = sharing->taps + n_taps;
  float total = 0;
  for (int line = first; line < end; line++) {
    int distance = ABS(sharing->frames[line] - frame);
    taps[line - first] = (Tap){line, sharing->falloffs[MIN(distance, frames - distance)]};
    total += taps[line - first].weight;
  }
  for (int i = 0; i < end - first; i++)
    taps[i].weight *= task->node->params.share / total;
  return n_taps + end - first;
}

static void prepare(const TcTask *task) {
  int frames = task->in[0].shape.t, rows = task->in[0].shape.y, n_lines = 0, n_taps = 0;
  const float *index = task->in[0].data;
  Sharing sharing = sharing_of(task);
  for (int distance = 1; distance < frames; distance++)
    sharing.falloffs[distance] = powf(distance, -task->node->params.falloff);
  for (int ky = 0; ky < rows; ky++) {
    int first = n_lines, *own = sharing.own + ky * frames;
    for (int t = 0; t < frames; t++) {
      own[t] = index[t * rows + ky] >= 1 ? n_lines : -1;
      if (own[t] >= 0)
        sharing.frames[n_lines++] = t;
    }
    for (int t = 0; t < frames; t++) {
      sharing.starts[ky * frames + t] = n_taps;
      if (own[t] >= 0)
        sharing.taps[n_taps++] = (Tap){own[t], 1};
      else if (task->node->params.share != 0)
        n_taps = add_shared_taps(task, &sharing, n_taps, t, first, n_lines);
    }
  }
  sharing.starts[rows * frames] = n_taps;
}

typedef struct {
  const TcTask *task;
  Sharing sharing;
  int frames, rows, coils;
  int start, floats;             /* of the strip within an image row */
  float *image, *before, *after; /* [row][WIDTH], uncentred */
  float *maps;                   /* [coil][row][WIDTH], uncentred */
  float *lines;                  /* [line][coil][WIDTH] */
} Strip;

TC_INLINE void copy_row(float *to, const float *from, int floats) {
  if (floats == WIDTH)
    memcpy(to, from, sizeof *to * WIDTH);
  else
    memcpy(to, from, sizeof *to * floats);
}

static void load_strip(const Strip *strip, const TcTensor *tensor, int t, float *to) {
  if (strip->floats < WIDTH)
    memset(to, 0, sizeof *to * WIDTH * strip->rows);
  const float *from = (const float *)tc_row(tensor, t, 0) + strip->start;
  for (int y = 0, length = tc_row_length(tensor->shape); y < strip->rows; y++)
    copy_row(to + WIDTH * tc_fft_uncentre(y, strip->rows), from + (gsize)y * length, strip->floats);
}

/* One row: out = kept + a b, with b conjugated if `sign` is -1. `kept` may be NULL. */
TC_INLINE void multiply(float *out, const float *kept, const float *a, const float *b, float sign) {
  float product[WIDTH];
  for (int i = 0; i < WIDTH; i += 2) {
    product[i] = a[i] * b[i] - sign * a[i + 1] * b[i + 1];
    product[i + 1] = a[i + 1] * b[i] + sign * a[i] * b[i + 1];
  }
  for (int i = 0; kept && i < WIDTH; i++)
    product[i] += kept[i];
  memcpy(out, product, sizeof product);
}

TC_INLINE void add_row(float *sum, float weight, const float *row) {
  float result[WIDTH];
  for (int i = 0; i < WIDTH; i++)
    result[i] = sum[i] + weight * row[i];
  memcpy(sum, result, sizeof result);
}

static float *line_of(const Strip *strip, int line, int coil) {
  return strip->lines + ((gsize)line * strip->coils + coil) * WIDTH;
}

/* Starts each line from the data, or from zero. */
static void load_lines(const Strip *strip) {
  const TcTensor *data = &strip->task->in[2];
  const float *index = strip->task->in[0].data;
  for (int ky = 0; ky < strip->rows; ky++)
    for (int t = 0; t < strip->frames; t++) {
      int line = strip->sharing.own[ky * strip->frames + t];
      for (int coil = 0; line >= 0 && coil < strip->coils; coil++) {
        float *to = memset(line_of(strip, line, coil), 0, sizeof *to * WIDTH);
        if (data->data) {
          int row = (int)MIN(index[t * strip->rows + ky], data->shape.y) - 1;
          copy_row(to, (const float *)tc_row(data, coil, row) + strip->start, strip->floats);
        }
      }
    }
}

/* The rows of a strip lie too far apart for the processor to foresee. */
TC_INLINE void prefetch_row(const float *row) {
  __builtin_prefetch(row, 0, 2);
  __builtin_prefetch(row + WIDTH - 1, 0, 2);
}

/* What a coil sees of frame `t`. The first coil leaves the frame in `image` for the others. */
static void observe(const Strip *strip, int t, int coil) {
  const TcTensor *x = &strip->task->in[3];
  const float *map = strip->maps + (gsize)coil * strip->rows * WIDTH;
  if (coil == 0 && (strip->coils > 1 || strip->floats < WIDTH))
    load_strip(strip, x, t, strip->image);
  if (strip->coils > 1 || strip->floats < WIDTH) {
    for (int at = 0; at < strip->rows * WIDTH; at += WIDTH)
      multiply(strip->before + at, NULL, strip->image + at, map + at, 1);
    return;
  }
  const float *from = (const float *)tc_row(x, t, 0) + strip->start;
  const float *ahead = (const float *)tc_row(x, MIN(t + 1, strip->frames - 1), 0) + strip->start;
  for (gsize y = 0, length = tc_row_length(x->shape); y < (gsize)strip->rows; y++) {
    int at = WIDTH * tc_fft_uncentre(y, strip->rows);
    prefetch_row(ahead + y * length);
    multiply(strip->before + at, NULL, from + y * length, map + at, 1);
  }
}

/* Adds `scale` times a frame's k-space to the lines: through all of W if the node is transposed,
 * else to the frame's own lines. */
static void add_to_lines(const Strip *strip, int t, int coil, float scale) {
  const Sharing *sharing = &strip->sharing;
  gboolean shared = strip->task->node->params.transposed;
  for (int ky = 0; ky < strip->rows; ky++) {
    int cell = ky * strip->frames + t;
    const float *row = strip->after + WIDTH * tc_fft_uncentre(ky, strip->rows);
    for (int i = sharing->starts[cell];
         (shared || sharing->own[cell] >= 0) && i < sharing->starts[cell + 1]; i++)
      add_row(line_of(strip, sharing->taps[i].line, coil), scale * sharing->taps[i].weight, row);
  }
}

/* The adjoint of that, with W the other way round. */
static void read_lines(const Strip *strip, int t, int coil, float scale) {
  const Sharing *sharing = &strip->sharing;
  const TcTensor *out = &strip->task->out;
  const float *ahead = (const float *)tc_row(out, t, 0) + strip->start;
  gboolean shared = !strip->task->node->params.transposed;
  for (int ky = 0; ky < strip->rows; ky++) {
    int cell = ky * strip->frames + t;
    int end = shared || sharing->own[cell] >= 0 ? sharing->starts[cell + 1] : 0;
    float sum[WIDTH] = {0};
    prefetch_row(ahead + ky * tc_row_length(out->shape));
    for (int i = sharing->starts[cell]; i < end; i++)
      add_row(sum, scale * sharing->taps[i].weight, line_of(strip, sharing->taps[i].line, coil));
    memcpy(strip->before + WIDTH * tc_fft_uncentre(ky, strip->rows), sum, sizeof sum);
  }
}

/* Sums the coils in `image`; the last writes the result. */
static void combine(const Strip *strip, int t, int coil) {
  const TcTensor *out = &strip->task->out;
  const float *map = strip->maps + (gsize)coil * strip->rows * WIDTH;
  float *to = (float *)tc_row(out, t, 0) + strip->start;
  int length = tc_row_length(out->shape);
  gboolean last = coil == strip->coils - 1, direct = last && strip->floats == WIDTH;
  for (int y = 0; y < strip->rows; y++, to += length) {
    int at = WIDTH * tc_fft_uncentre(y, strip->rows);
    multiply(direct ? to : strip->image + at, coil ? strip->image + at : NULL, strip->after + at,
             map + at, -1);
    if (last && !direct)
      copy_row(to, strip->image + at, strip->floats);
  }
  for (int y = strip->rows; last && y < out->shape.y; y++, to += length)
    memset(to, 0, sizeof *to * strip->floats);
}

static void subtract_images(const Strip *strip, float scale) {
  const TcFftPlan *plan = tc_fft_plan(strip->rows, TC_TO_KSPACE);
  for (int t = 0; t < strip->frames; t++)
    for (int coil = 0; coil < strip->coils; coil++) {
      observe(strip, t, coil);
      tc_fft_execute(plan, strip->before, strip->after);
      add_to_lines(strip, t, coil, -scale);
    }
}

static void write_images(const Strip *strip, float scale) {
  const TcFftPlan *plan = tc_fft_plan(strip->rows, TC_TO_IMAGE);
  for (int t = 0; t < strip->frames; t++)
    for (int coil = 0; coil < strip->coils; coil++) {
      read_lines(strip, t, coil, scale);
      tc_fft_execute(plan, strip->before, strip->after);
      combine(strip, t, coil);
    }
}

static void run(const TcTask *task, int item, float *scratch) {
  TcShape index = task->in[0].shape, maps = task->in[1].shape;
  gsize plane = (gsize)index.y * WIDTH;
  Strip strip = {task,
                 sharing_of(task),
                 index.t,
                 index.y,
                 maps.t,
                 item * WIDTH,
                 MIN(WIDTH, 2 * maps.x - item * WIDTH),
                 scratch,
                 scratch + plane,
                 scratch + 2 * plane,
                 scratch + 3 * plane,
                 scratch + (3 + maps.t) * plane};
  float scale = 1 / sqrtf(index.y);
  for (int coil = 0; coil < maps.t; coil++)
    load_strip(&strip, &task->in[1], coil, strip.maps + coil * plane);
  load_lines(&strip);
  if (task->in[3].data)
    subtract_images(&strip, scale);
  write_images(&strip, scale);
}

const TcKernel TC_KERNEL(residual) = {.needs = needs, .prepare = prepare, .run = run};
