/* The meaning of a NIfTI header, in both directions. For the NIfTI reader and writer alone. */
#pragma once

#include "base/tc-geometry.h"

#include <nifti2_io.h>

typedef struct {
  TcGeometry geometry; /* within the size limits */
  const char *note;    /* translated: how a contradiction in the header was settled; or NULL */
  int datatype;
  gboolean swapped; /* the byte order is not this machine's */
  gint64 offset;    /* of the voxels */
  double slope, intercept;
} TcNiftiHeader;

/* 1 or 2, from the first four bytes of a header; 0 if they are not those of one. */
int tc_nifti_header_version(const void *bytes);

/* `bytes` is the start of the file. */
gboolean tc_nifti_header_parse(const void *bytes, gsize length, TcNiftiHeader *header,
                               GError **error);

/* A 3D header that lacks only its data type. An unknown spacing becomes 1 of an unknown unit. */
nifti_1_header tc_nifti_header_make(const TcGeometry *geometry);

/* The step in LPS mm from one voxel to the next along `axis`, as that header has it. */
void tc_nifti_header_step(const TcGeometry *geometry, int axis, double step[3]);
