#include "base/tc-array.h"

#include <math.h>
#include <string.h>

TcArray *tc_array_new_shaped(TcType type, int rank, const int *dims) {
  g_assert(rank >= 1 && rank <= TC_ARRAY_MAX_RANK);
  TcArray *array = g_atomic_rc_box_new0(TcArray);
  array->type = type;
  array->rank = rank;
  array->count = 1;
  for (int axis = 0; axis < rank; axis++) {
    array->dims[axis] = dims[axis];
    array->count *= dims[axis];
  }
  array->data = g_malloc0(MAX(tc_array_bytes(array), 1));
  return array;
}

TcArray *tc_array_copy(const TcArray *array) {
  TcArray *copy = tc_array_new_shaped(array->type, array->rank, array->dims);
  memcpy(copy->data, array->data, tc_array_bytes(array));
  return copy;
}

TcArray *tc_array_ref(const TcArray *array) {
  return g_atomic_rc_box_acquire((TcArray *)array);
}

static void clear(gpointer array) {
  g_free(((TcArray *)array)->data);
}

void tc_array_unref(TcArray *array) {
  g_atomic_rc_box_release_full(array, clear);
}

gsize tc_array_bytes(const TcArray *array) {
  static const gsize sizes[] = {[TC_U8] = 1, [TC_I32] = 4, [TC_F32] = 4, [TC_C32] = 8};
  return array->count * sizes[array->type];
}

gboolean tc_array_same_shape(const TcArray *a, const TcArray *b) {
  return a->rank == b->rank && memcmp(a->dims, b->dims, sizeof a->dims) == 0;
}

gboolean tc_array_is_finite(const TcArray *array) {
  if (array->type != TC_F32 && array->type != TC_C32)
    return TRUE;
  gsize count = tc_array_bytes(array) / sizeof(float);
  int finite = 1;
  for (gsize i = 0; i < count; i++)
    finite &= fabsf(array->f32[i]) <= G_MAXFLOAT;
  return finite;
}

void *tc_array_at(const TcArray *array, int index) {
  return array->u8 + tc_array_bytes(array) / array->dims[0] * index;
}

TcArray *tc_array_magnitude(const TcArray *array) {
  TcArray *magnitude = tc_array_new_shaped(TC_F32, array->rank, array->dims);
  if (array->type == TC_F32) {
    for (gsize i = 0; i < array->count; i++)
      magnitude->f32[i] = fabsf(array->f32[i]);
    return magnitude;
  }
  /* Squares are taken in double, where no float overflows, and unlike cabsf() this vectorises. */
  for (gsize i = 0; i < array->count; i++) {
    double re = array->f32[2 * i], im = array->f32[2 * i + 1];
    magnitude->f32[i] = (float)sqrt(re * re + im * im);
  }
  return magnitude;
}

float tc_quantile(const float *values, gsize count, double share) {
  enum {
    BINS = 4096
  };
  float low = G_MAXFLOAT, high = -G_MAXFLOAT;
#pragma omp simd reduction(min : low) reduction(max : high)
  for (gsize i = 0; i < count; i++) {
    low = MIN(low, values[i]);
    high = MAX(high, values[i]);
  }
  if (high <= low || share >= 1)
    return count ? high : 0;
  double per_value = (BINS - 1) / ((double)high - low);
  guint histogram[BINS] = {0};
  for (gsize i = 0; i < count; i++)
    histogram[(int)(((double)values[i] - low) * per_value + 0.5)]++;
  int bin = 0;
  for (gsize below = histogram[0]; bin < BINS - 1 && below < share * count;)
    below += histogram[++bin];
  return (float)(low + bin / per_value);
}
