/* Where the readouts of one MRD series belong. Every counter is checked here, so that reading the
 * samples cannot stray. */
#pragma once

#include "io/tc-mrd-header.h"
#include "io/tc-mrd-series.h"

/* The arrays are of TcMrdReadout, and point into the series' group. */
typedef struct {
  int counter;
  double height_mm; /* along the slice direction */
  GPtrArray *images;
  GPtrArray *calibration; /* lines whose contrast may differ from the images' */
} TcMrdSlice;

typedef struct {
  TcMrdHeader header;
  int coils, frames;
  gboolean gated;  /* the frames are cardiac phases, not repetitions */
  int first_frame; /* the counter of frame 0 */
  GArray *slices;  /* of TcMrdSlice, in order along the slice direction */
  GPtrArray *noise;
} TcMrdLayout;

TcMrdLayout *tc_mrd_layout_new(const TcMrdSeries *series, GError **error);

int tc_mrd_layout_get_frame(const TcMrdLayout *layout, const TcMrdReadout *readout);
int tc_mrd_layout_get_row(const TcMrdLayout *layout, const TcMrdReadout *readout);

typedef struct {
  int first, count; /* the samples of a readout that are kept */
  int column;       /* where the first of them lies in the encoded matrix */
} TcMrdSpan;

TcMrdSpan tc_mrd_layout_get_span(const TcMrdLayout *layout, const TcMrdReadout *readout);

void tc_mrd_layout_free(TcMrdLayout *layout);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcMrdLayout, tc_mrd_layout_free)
