/* Builds an untrained model. docs/model-file.md lists the names of its inputs and outputs. */
#pragma once

#include "network/tc-layers.h"
#include "network/tc-model.h"

typedef struct {
  int iterations;
  int motion_every;  /* motion is updated in the first iteration, and then this often */
  int coil_steps;    /* of data consistency after each iteration, where there are several coils */
  int refinements;   /* updates of the last iteration's motion that also see its masks */
  int polishes;      /* steps after those that only align the masks */
  gboolean untied;   /* each iteration has its own kernels for reconstruction and motion */
  gboolean mirrored; /* masks are the mean of two looks, one of them in a mirror */
  gboolean paper;    /* only the paper's inputs and outputs, from a zero-filled start */
  TcWidths reconstruction; /* with no levels, the images stay as they start */
  TcWidths motion, segmentation, refinement, locator;
  TcWidths encoder; /* with two levels or more, one for all three; they are then only decoders */
  TcModelViews views;
  guint32 seed;
} TcArchitecture;

TcModel *tc_build_model(const TcArchitecture *architecture);
