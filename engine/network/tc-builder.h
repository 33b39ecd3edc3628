/* Builds an untrained model. docs/model-file.md lists the names of its inputs and outputs. */
#pragma once

#include "network/tc-layers.h"
#include "network/tc-model.h"

typedef struct {
  int iterations;
  int motion_every; /* motion is updated in the first iteration, and then this often */
  int coil_steps;   /* of data consistency after each iteration, where there are several coils */
  int refinements;  /* updates of the last iteration's motion that also see its masks */
  gboolean untied;  /* each iteration has its own kernels for reconstruction and motion */
  TcWidths reconstruction, motion, segmentation, refinement, locator;
  TcModelViews views;
  guint32 seed;
} TcArchitecture;

TcModel *tc_build_model(const TcArchitecture *architecture);
