/* A row's sample points are found in one vectorised loop, and read in another. The cell of a point
 * never starts on the last column, so the two complex pixels of its edge are one vector. */
#include "cpu/kernels/tc-rows.h"

typedef int Offset __attribute__((may_alias));

#define JOIN(a, b)                                                                                 \
  __builtin_shufflevector(*(const TcFour *)(a), *(const TcFour *)(b), 0, 1, 2, 3, 4, 5, 6, 7)
#define ROWS_AHEAD 6 /* more than most points move */

typedef struct {
  Offset *corner;       /* of each point's cell, in floats from the start of the frame */
  float *across, *down; /* within the cell, 0 to 1 */
  int right, below;     /* from the corner to its neighbours */
} Points;

static Points locate(const TcTask *task, int t, int y, float *scratch) {
  TcShape image = task->in[0].shape;
  int count = task->in[1].shape.x;
  const float *restrict field = tc_row(&task->in[1], t, y);
  Offset *restrict corner = (Offset *)scratch;
  float *restrict across = scratch + count, *restrict down = scratch + 2 * count;
  float last_x = image.x - 1, last_y = image.y - 1;
  int last_left = MAX(image.x - 2, 0), last_top = MAX(image.y - 2, 0);
  for (int x = 0; x < count; x++) {
    float px = x + field[2 * x], py = y + field[2 * x + 1];
    px = px > 0 ? px : 0; /* a NaN lands on the edge too */
    py = py > 0 ? py : 0;
    px = MIN(px, last_x);
    py = MIN(py, last_y);
    int left = MIN((int)px, last_left), top = MIN((int)py, last_top);
    corner[x] = (top * image.x + left) * image.c;
    across[x] = px - left;
    down[x] = py - top;
  }
  return (Points){corner, across, down, image.x > 1 ? image.c : 0,
                  image.y > 1 ? tc_row_length(image) : 0};
}

static TcNeeds needs(const TcNode *node) {
  TcShape field = node->inputs[1]->shape;
  gboolean by_frame = node->op == TC_OP_WARP_IMAGE_GRADIENT; /* its rows write to one another */
  return (TcNeeds){.items = node->shape.t * (by_frame ? 1 : field.y),
                   .scratch_floats = 3 * field.x};
}

TC_INLINE void sample(float *restrict out, const float *restrict image, Points points, int first,
                      int count, int channels) {
  for (int x = first; x < count; x++) {
    const float *upper = image + points.corner[x], *lower = upper + points.below;
    for (int c = 0; c < channels; c++) {
      int r = c + points.right;
      float left = upper[c] + points.down[x] * (lower[c] - upper[c]);
      float right = upper[r] + points.down[x] * (lower[r] - upper[r]);
      out[x * channels + c] = left + points.across[x] * (right - left);
    }
  }
}

/* Four complex points at a time. Gives the number done. */
static int sample_fours(float *restrict out, const float *restrict image, Points points, int y,
                        int count) {
  int x = 0;
  for (; x + 4 <= count; x += 4) {
    tc_prefetch(out + 2 * x, 1);
    tc_prefetch(image + (y + ROWS_AHEAD) * points.below + 2 * x, 1);
    TcFour across = *(const TcFour *)(points.across + x), down = *(const TcFour *)(points.down + x);
    /* Of the even and the odd points: the values on their cells' sides, at their heights. */
    TcEight sides[] = {__builtin_shufflevector(down, down, 0, 0, 0, 0, 2, 2, 2, 2),
                       __builtin_shufflevector(down, down, 1, 1, 1, 1, 3, 3, 3, 3)};
    for (int i = 0; i < 2; i++) {
      const float *a = image + points.corner[x + i], *b = image + points.corner[x + i + 2];
      TcEight upper = JOIN(a, b), lower = JOIN(a + points.below, b + points.below);
      sides[i] = upper + sides[i] * (lower - upper);
    }
    TcEight left = __builtin_shufflevector(sides[0], sides[1], 0, 1, 8, 9, 4, 5, 12, 13);
    TcEight right = __builtin_shufflevector(sides[0], sides[1], 2, 3, 10, 11, 6, 7, 14, 15);
    *(TcEight *)(out + 2 * x) =
        left + __builtin_shufflevector(across, across, 0, 0, 1, 1, 2, 2, 3, 3) * (right - left);
  }
  return x;
}

static void run(const TcTask *task, int item, float *scratch) {
  TcShape shape = task->out.shape;
  int t = item / shape.y, y = item % shape.y;
  Points points = locate(task, t, y, scratch);
  const float *image = tc_row(&task->in[0], t, 0);
  float *restrict out = tc_row(&task->out, t, y);
  if (points.right == 2)
    sample(out, image, points, sample_fours(out, image, points, y, shape.x), shape.x, 2);
  else if (shape.c == 1)
    sample(out, image, points, 0, shape.x, 1);
  else if (shape.c == 4)
    sample(out, image, points, 0, shape.x, 4);
  else
    sample(out, image, points, 0, shape.x, shape.c);
}

TC_INLINE void scatter(float *image, const float *restrict gradient, Points points, int count,
                       int channels) {
  for (int x = 0; x < count; x++) {
    float *upper = image + points.corner[x], *lower = upper + points.below;
    float across = points.across[x], down = points.down[x];
    if (channels == 2 && points.right) {
      TcFour edge =
          (TcFour){gradient[2 * x], gradient[2 * x + 1], gradient[2 * x], gradient[2 * x + 1]} *
          (TcFour){1 - across, 1 - across, across, across};
      *(TcFour *)upper += (1 - down) * edge;
      *(TcFour *)lower += down * edge;
      continue;
    }
    for (int c = 0; c < channels; c++) {
      float right = gradient[x * channels + c] * across, left = gradient[x * channels + c] - right;
      upper[c] += left * (1 - down);
      upper[c + points.right] += right * (1 - down);
      lower[c] += left * down;
      lower[c + points.right] += right * down;
    }
  }
}

static void run_image_gradient(const TcTask *task, int t, float *scratch) {
  TcShape shape = task->in[2].shape;
  float *image = tc_row(&task->out, t, 0);
  memset(image, 0, sizeof *image * task->out.shape.y * tc_row_length(task->out.shape));
  for (int y = 0; y < shape.y; y++) {
    Points points = locate(task, t, y, scratch);
    if (shape.c == 2)
      scatter(image, tc_row(&task->in[2], t, y), points, shape.x, 2);
    else
      scatter(image, tc_row(&task->in[2], t, y), points, shape.x, shape.c);
  }
}

TC_INLINE void slopes(float *restrict out, const float *restrict image,
                      const float *restrict gradient, Points points, int count, int channels) {
  for (int x = 0; x < count; x++) {
    const float *upper = image + points.corner[x], *lower = upper + points.below;
    float along_x = 0, along_y = 0;
    for (int c = 0; c < channels; c++) {
      float top = upper[c + points.right] - upper[c];
      float twist = lower[c + points.right] - lower[c] - top;
      along_x += gradient[x * channels + c] * (top + points.down[x] * twist);
      along_y += gradient[x * channels + c] * (lower[c] - upper[c] + points.across[x] * twist);
    }
    out[2 * x] = along_x;
    out[2 * x + 1] = along_y;
  }
}

static void run_field_gradient(const TcTask *task, int item, float *scratch) {
  TcShape shape = task->in[2].shape, source = task->in[0].shape;
  int t = item / shape.y, y = item % shape.y;
  Points points = locate(task, t, y, scratch);
  const float *image = tc_row(&task->in[0], t, 0), *restrict field = tc_row(&task->in[1], t, y);
  const float *gradient = tc_row(&task->in[2], t, y);
  float *restrict out = tc_row(&task->out, t, y);
  if (shape.c == 1)
    slopes(out, image, gradient, points, shape.x, 1);
  else if (shape.c == 2)
    slopes(out, image, gradient, points, shape.x, 2);
  else
    slopes(out, image, gradient, points, shape.x, shape.c);
  for (int x = 0; x < shape.x; x++) {
    float px = x + field[2 * x], py = y + field[2 * x + 1];
    out[2 * x] *= (px > 0) & (px < source.x - 1);
    out[2 * x + 1] *= (py > 0) & (py < source.y - 1);
  }
}

const TcKernel TC_KERNEL(warp) = {.needs = needs, .run = run};
const TcKernel TC_KERNEL(warp_image_gradient) = {.needs = needs, .run = run_image_gradient};
const TcKernel TC_KERNEL(warp_field_gradient) = {.needs = needs, .run = run_field_gradient};
