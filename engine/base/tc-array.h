/* Dense, reference-counted arrays. Shapes are written in C order: the last axis is fastest.
 * An array that has been shared is not changed any more, so any thread may read it. */
#pragma once

#include <complex.h>
#include <glib.h>

#define TC_ARRAY_MAX_RANK 5

typedef enum {
  TC_U8,
  TC_I32,
  TC_F32,
  TC_C32, /* float complex */
} TcType;

typedef struct {
  TcType type;
  int rank;
  int dims[TC_ARRAY_MAX_RANK];
  gsize count; /* the product of dims */
  union {
    void *data;
    guint8 *u8;
    gint32 *i32;
    float *f32;
    float complex *c32;
  };
} TcArray;

/* Filled with zeros. Sizes that come from a file are checked against the limits first. */
TcArray *tc_array_new_shaped(TcType type, int rank, const int *dims);

/* tc_array_new(TC_F32, frames, ny, nx) */
#define tc_array_new(type, ...)                                                                    \
  tc_array_new_shaped(type, G_N_ELEMENTS(((int[]){__VA_ARGS__})), (int[]){__VA_ARGS__})

TcArray *tc_array_copy(const TcArray *array);
TcArray *tc_array_ref(const TcArray *array);
void tc_array_unref(TcArray *array);

gsize tc_array_bytes(const TcArray *array);
gboolean tc_array_same_shape(const TcArray *a, const TcArray *b);
gboolean tc_array_is_finite(const TcArray *array);

/* The start of entry `index` along the first axis: one frame of a cine, say. */
void *tc_array_at(const TcArray *array, int index);

/* F32, from an F32 or C32 array. */
TcArray *tc_array_magnitude(const TcArray *array);

/* The value below which `share` of the values lie, to 1/4096 of their range. */
float tc_quantile(const float *values, gsize count, double share);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcArray, tc_array_unref)
