/* Published normal ranges for adults, by sex. All count papillary muscles in the cavity. */
#pragma once

#include "measure/tc-quantity.h"

typedef enum {
  TC_SOURCE_BIOBANK,
  TC_SOURCE_STRAIN,
  TC_N_SOURCES,
} TcSource;

typedef struct {
  double low, high; /* NAN where there is none */
  TcSource source;
} TcNormal;

/* There is none for an unknown sex. */
TcNormal tc_normal_range(TcQuantity quantity, TcSex sex);

/* "48 to 68", or empty where there is none. */
char *tc_normal_format(TcNormal normal);

/* -1 if reduced, 1 if raised, else 0. A circumferential strain too near zero counts as reduced. */
int tc_normal_compare(TcNormal normal, double value);

/* The reference and its population; translated. */
const char *tc_source_describe(TcSource source);
