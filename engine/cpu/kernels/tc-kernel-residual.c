/* The two halves of data consistency. Both take TC_FFT_LANES columns at a time, a strip, through
 * the transform while it is in the cache. Of k-space only the acquired lines are ever stored. */
#include "cpu/kernels/tc-strip-fft.h"

#include <math.h>

enum {
  WIDTH = TC_STRIP_WIDTH
};

typedef int Place __attribute__((may_alias));

/* One element of W: how much a row of a frame's k-space takes from an acquired line. */
typedef struct __attribute__((may_alias)) {
  int row, line;
  float weight;
} Tap;

typedef struct {
  const TcTask *task;
  const TcTensor *misfit;
  int frames, rows, coils, strips;
  TcStripFft fft;
  Place *in_image, *in_kspace; /* where each row lies in the transform's strips */
  float *totals;               /* [row] */
  Tap *taps;                   /* of the frame at hand */
  int n_taps;
} Work;

static TcNeeds needs(const TcNode *node) {
  TcShape index = node->inputs[0]->shape;
  gboolean by_strip = node->params.transposed; /* then every frame adds to every line */
  return (TcNeeds){.items = by_strip ? node->shape.t / node->inputs[1]->shape.t : index.t,
                   .scratch_floats = (2 * WIDTH + 3 + 3 * (gsize)index.t) * index.y};
}

static Work start(const TcTask *task, const TcTensor *misfit, TcFftDirection direction,
                  float *scratch) {
  int rows = task->in[0].shape.y, coils = task->in[1].shape.t;
  float *tables = scratch + 2 * WIDTH * rows;
  Work work = {task,
               misfit,
               task->in[0].shape.t,
               rows,
               coils,
               misfit->shape.t / coils,
               tc_strip_fft(rows, direction, scratch),
               (Place *)tables,
               (Place *)tables + rows,
               tables + 2 * rows,
               (Tap *)(tables + 3 * rows),
               0};
  for (int y = 0; y < rows; y++) {
    (direction == TC_TO_KSPACE ? work.in_image : work.in_kspace)[y] = tc_fft_uncentre(y, rows);
    (direction == TC_TO_KSPACE ? work.in_kspace : work.in_image)[y] =
        tc_strip_fft_place(&work.fft, y);
  }
  return work;
}

/* Appends the lines of `frame` that frame `t` draws on. */
static void add_taps(Work *work, int t, int frame, float weight) {
  const float *own = tc_row(&work->task->in[0], t, 0),
              *index = tc_row(&work->task->in[0], frame, 0);
  for (int ky = 0; ky < work->rows; ky++)
    if (index[ky] >= 1 && (frame == t || !(own[ky] >= 1)))
      work->taps[work->n_taps++] =
          (Tap){work->in_kspace[ky], (int)MIN(index[ky], work->misfit->shape.y) - 1, weight};
}

/* With the scale that makes the transform unitary. */
static void find_taps(Work *work, int t, float share) {
  float scale = 1 / sqrtf(work->rows);
  work->n_taps = 0;
  for (int frame = 0; share != 0 && frame < work->frames; frame++) {
    int distance = MIN(ABS(frame - t), work->frames - ABS(frame - t));
    if (distance > 0)
      add_taps(work, t, frame, powf(distance, -work->task->node->params.falloff));
  }
  memset(work->totals, 0, sizeof *work->totals * work->rows);
  for (int i = 0; i < work->n_taps; i++)
    work->totals[work->taps[i].row] += work->taps[i].weight;
  for (int i = 0; i < work->n_taps; i++)
    work->taps[i].weight *= scale * share / work->totals[work->taps[i].row];
  add_taps(work, t, t, scale);
}

static float *lines_of(const Work *work, int strip, int coil) {
  return tc_row(work->misfit, strip * work->coils + coil, 0);
}

/* The floats of an image's row that lie in a strip: fewer than WIDTH in the last. */
static int floats_in(const Work *work, int strip) {
  return MIN(WIDTH, tc_row_length(work->task->in[1].shape) - strip * WIDTH);
}

TC_INLINE void prefetch(const float *row) {
  __builtin_prefetch(row, 0, 2);
  __builtin_prefetch(row + WIDTH / 2, 0, 2);
}

/* One row of a strip: itself, or in the last strip a padded copy. The rows lie too far apart for
 * the processor to foresee, so each asks for its part of the next strip. */
TC_INLINE const TcPairs *load(float copy[WIDTH], const float *row, int floats) {
  prefetch(row + WIDTH);
  for (int i = 0; floats < WIDTH && i < WIDTH; i++)
    copy[i] = i < floats ? row[i] : 0;
  return (const TcPairs *)(floats < WIDTH ? copy : row);
}

/* out = kept + a b, with b conjugated if `sign` is -1. `kept` may be NULL. */
TC_INLINE void multiply(float *out, const TcPairs *kept, const TcPairs *a, const TcPairs *b,
                        float sign) {
  for (int i = 0; i < TC_STRIP_VECTORS; i++) {
    TcPairs product =
        TC_TURN(a[i], TC_SHUFFLE(b[i], TC_REAL), sign * TC_SHUFFLE(b[i], TC_IMAGINARY));
    if (kept)
      product += kept[i];
    ((TcPairs *)out)[i] = product;
  }
}

TC_INLINE void add_row(float *sum, float weight, const float *row) {
  for (int i = 0; i < TC_STRIP_VECTORS; i++)
    ((TcPairs *)sum)[i] += weight * ((const TcPairs *)row)[i];
}

/* What a coil sees of frame `t`, ready for the transform. */
TC_INLINE void observe(Work work, int t, int strip, int coil, int floats) {
  const TcTensor *in = work.task->in;
  const float *x = (float *)tc_row(&in[3], t, 0) + strip * WIDTH;
  const float *map = (float *)tc_row(&in[1], coil, 0) + strip * WIDTH;
  float copies[2][WIDTH];
  for (int y = 0, length = tc_row_length(in[1].shape); y < work.rows;
       y++, x += length, map += length)
    multiply(work.fft.before + WIDTH * work.in_image[y], NULL, load(copies[0], x, floats),
             load(copies[1], map, floats), 1);
}

/* The adjoint of that. The coils add up in the result. */
TC_INLINE void combine(Work work, int t, int strip, int coil, int floats) {
  float *out = (float *)tc_row(&work.task->out, t, 0) + strip * WIDTH;
  const float *map = (float *)tc_row(&work.task->in[1], coil, 0) + strip * WIDTH;
  float copies[2][WIDTH];
  for (int y = 0, length = tc_row_length(work.task->out.shape); y < work.rows;
       y++, out += length, map += length) {
    const TcPairs *kept = load(copies[0], out, floats);
    multiply(floats < WIDTH ? copies[0] : out, coil > 0 ? kept : NULL,
             (TcPairs *)(work.fft.after + WIDTH * work.in_image[y]), load(copies[1], map, floats),
             -1);
    for (int i = 0; floats < WIDTH && i < floats; i++)
      out[i] = copies[0][i];
  }
}

/* Starts the lines that the taps name from the data, or from zero. */
static void start_lines(const Work *work, int strip) {
  const TcTensor *data = &work->task->in[2];
  for (int coil = 0; coil < work->coils; coil++)
    for (const Tap *tap = work->taps; tap < work->taps + work->n_taps; tap++) {
      float *line = lines_of(work, strip, coil) + tap->line * WIDTH;
      if (data->data)
        memmove(line,
                load(line, (float *)tc_row(data, coil, tap->line) + strip * WIDTH,
                     floats_in(work, strip)),
                sizeof *line * WIDTH);
      else
        memset(line, 0, sizeof *line * WIDTH);
    }
}

static void subtract_frame(const Work *work, int t, int strip) {
  for (int coil = 0; coil < work->coils; coil++) {
    if (floats_in(work, strip) == WIDTH)
      observe(*work, t, strip, coil, WIDTH);
    else
      observe(*work, t, strip, coil, floats_in(work, strip));
    tc_strip_fft_execute(&work->fft);
    float *lines = lines_of(work, strip, coil);
    for (const Tap *tap = work->taps; tap < work->taps + work->n_taps; tap++)
      add_row(lines + tap->line * WIDTH, -tap->weight, work->fft.after + tap->row * WIDTH);
  }
}

static void run_transposed(Work *work, int strip) {
  for (int t = 0; t < work->frames; t++) {
    find_taps(work, t, 0);
    start_lines(work, strip);
  }
  for (int t = 0; t < work->frames; t++) {
    find_taps(work, t, work->task->node->params.share);
    subtract_frame(work, t, strip);
  }
}

static void run_misfit(const TcTask *task, int item, float *scratch) {
  Work work = start(task, &task->out, TC_TO_KSPACE, scratch);
  if (task->node->params.transposed) {
    run_transposed(&work, item);
    return;
  }
  find_taps(&work, item, 0);
  for (int strip = 0; strip < work.strips; strip++) {
    start_lines(&work, strip);
    if (task->in[3].data)
      subtract_frame(&work, item, strip);
  }
}

static void run_spread(const TcTask *task, int t, float *scratch) {
  Work work = start(task, &task->in[2], TC_TO_IMAGE, scratch);
  find_taps(&work, t, task->node->params.share);
  for (int strip = 0; strip < work.strips; strip++)
    for (int coil = 0; coil < work.coils; coil++) {
      const float *lines = lines_of(&work, strip, coil), *next = lines_of(&work, strip + 1, coil);
      memset(work.fft.before, 0, sizeof *work.fft.before * WIDTH * work.rows);
      for (const Tap *tap = work.taps; tap < work.taps + work.n_taps; tap++) {
        prefetch(next + tap->line * WIDTH);
        add_row(work.fft.before + tap->row * WIDTH, tap->weight, lines + tap->line * WIDTH);
      }
      tc_strip_fft_execute(&work.fft);
      if (floats_in(&work, strip) == WIDTH)
        combine(work, t, strip, coil, WIDTH);
      else
        combine(work, t, strip, coil, floats_in(&work, strip));
    }
  TcShape shape = task->out.shape;
  memset(tc_row(&task->out, t, work.rows), 0,
         sizeof(float) * (shape.y - work.rows) * tc_row_length(shape));
}

const TcKernel TC_KERNEL(misfit) = {.needs = needs, .run = run_misfit};
const TcKernel TC_KERNEL(spread) = {.needs = needs, .run = run_spread};
