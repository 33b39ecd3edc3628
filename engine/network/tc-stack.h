/* The slices of a scan as the network takes them. They are read when needed, and only a few are
 * kept, so that memory does not grow with their number. */
#pragma once

#include "base/tc-geometry.h"
#include "mri/tc-acquisition.h"

/* Hands over either the slice's lines, with their coils compressed, or its images. */
typedef gboolean (*TcSliceReader)(gpointer data, int slice, TcLines **lines, TcArray **images,
                                  GError **error);

typedef struct {
  TcAcquisition *acquisition; /* of an undersampled slice, or else: */
  TcArray *images;
} TcSlice;

typedef struct TcStack TcStack;

TcStack *tc_stack_new(const TcGeometry *geometry, TcSliceReader read, gpointer data);

/* Good until the next call. */
const TcSlice *tc_stack_get(TcStack *stack, int slice, GError **error);

void tc_stack_free(TcStack *stack);
