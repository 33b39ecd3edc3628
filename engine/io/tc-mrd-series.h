/* The separate cines in an MRD file. Measurements, encodings, sets and contrasts are never mixed,
 * and neither are the repetitions of a cine that has cardiac phases. */
#pragma once

#include "io/tc-mrd-file.h"

typedef struct {
  char *name; /* the group's, and then such as ":set2" for each counter above its first value */
  const TcMrdGroup *group;
  int encoding, set, contrast;
  int repetition; /* -1 where the repetitions are the frames */
  guint readouts;
} TcMrdSeries;

typedef enum {
  TC_MRD_UNRELATED,
  TC_MRD_IMAGE,
  TC_MRD_CALIBRATION, /* and not image data as well */
  TC_MRD_NOISE,
} TcMrdRole;

/* Of TcMrdSeries, in the order of acquisition; never empty. They point into `file`. */
GPtrArray *tc_mrd_series_list(const TcMrdFile *file, GError **error);

/* What a readout of the series' group is to the series. */
TcMrdRole tc_mrd_series_get_role(const TcMrdSeries *series, const TcMrdReadout *readout);
