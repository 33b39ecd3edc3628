#include "cpu/kernels/tc-rows.h"

/* For -60 <= x <= 0, to 2e-6: a power of two times a Taylor series. Unlike expf() it vectorises. */
static inline float exp_of_negative(float x) {
  int exponent = (int)(x * (float)(1 / G_LN2) - 0.5F);
  float r = x - exponent * (float)G_LN2;
  float series =
      1 + r * (1 + r * (1 / 2.F + r * (1 / 6.F + r * (1 / 24.F + r * (1 / 120.F + r / 720.F)))));
  return series * (TcFloatBits){.bits = (guint32)(exponent + 127) << 23}.real;
}

/* In three passes, as only the middle one is slow, and only alone is it vectorised. */
TC_INLINE void softmax(float *restrict out, const float *restrict in, int pixels, int channels) {
  for (gssize first = 0; first < pixels * channels; first += channels) {
    float largest = in[first];
    for (int c = 1; c < channels; c++)
      largest = MAX(largest, in[first + c]);
    for (int c = 0; c < channels; c++)
      out[first + c] = MAX(in[first + c] - largest, -60);
  }
  for (int i = 0; i < pixels * channels; i++)
    out[i] = exp_of_negative(out[i]);
  for (gssize first = 0; first < pixels * channels; first += channels) {
    float sum = 0;
    for (int c = 0; c < channels; c++)
      sum += out[first + c];
    for (int c = 0; c < channels; c++)
      out[first + c] /= sum;
  }
}

static void run(const TcTask *task, int item, float *scratch G_GNUC_UNUSED) {
  TcShape shape = task->out.shape;
  int t = item / shape.y, y = item % shape.y;
  if (shape.c == 4)
    softmax(tc_row(&task->out, t, y), tc_row(&task->in[0], t, y), shape.x, 4);
  else
    softmax(tc_row(&task->out, t, y), tc_row(&task->in[0], t, y), shape.x, shape.c);
}

static TcNeeds needs(const TcNode *node) {
  return tc_needs_rows(node, 0);
}

const TcKernel TC_KERNEL(softmax) = {.needs = needs, .run = run};
