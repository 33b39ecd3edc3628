/* The numeric variables of a MATLAB file: version 7.3, which is HDF5, or the earlier 5 to 7. */
#pragma once

#include "base/tc-array.h"

#define TC_MAT_MAX_RANK 5

typedef struct {
  gint64 sizes[TC_MAT_MAX_RANK]; /* in MATLAB's order, the first fastest, and 1 beyond the rank */
  gboolean is_complex;
  gpointer storage;
} TcMatVariable;

/* Whether the file begins as one of version 5 to 7 does. */
gboolean tc_mat_file_is_classic(const char *path);

/* Those of the NULL-terminated `names` that the file has, in that order; borrowed strings. */
GPtrArray *tc_mat_file_find(const char *path, const char *const *names, GError **error);

TcMatVariable *tc_mat_variable_open(const char *path, const char *name, GError **error);

/* Fills `values`, C32 or F32 as the variable is complex or not, with the block that spans the first
 * `rank` axes and lies at `index`, counted over the remaining ones. A classic file cannot be read
 * in part, so the first call loads the whole variable: check its size before. */
gboolean tc_mat_variable_read(TcMatVariable *variable, int rank, gint64 index, TcArray *values,
                              GError **error);

void tc_mat_variable_free(TcMatVariable *variable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcMatVariable, tc_mat_variable_free)
