/* The colour scales of the panes. They are fixed, so that two pictures can be compared. */
#pragma once

#include "draw/tc-colour.h"
#include "model/tc-panes.h"

typedef struct {
  TcColourScale scale;
  const char *title; /* translated, with the unit; NULL for a grey image, which needs no key */
} TcLegend;

/* Of the pane's own image. A difference is in per cent of the study's white. */
TcLegend tc_legend_of_pane(const TcScene *scene, const TcPane *pane);

TcLegend tc_legend_of_map(const TcScene *scene, TcMapKind map);

/* Where the Jacobian is not positive. */
#define TC_FOLD_COLOUR 0x2BFF4F
