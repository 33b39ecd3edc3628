/* The 16 AHA segments. In code they count from 0, so segment 0 is the AHA's 1, basal anterior.
 * Angles round the LV start at the anterior RV insertion point and run through the septum. */
#pragma once

#include <glib.h>

#define TC_N_SEGMENTS 16

typedef enum {
  TC_LEVEL_BASAL,
  TC_LEVEL_MID,
  TC_LEVEL_APICAL,
  TC_N_LEVELS,
} TcLevel;

typedef struct {
  TcLevel level;
  double start_deg, width_deg;
} TcSector;

TcSector tc_segment_sector(int segment);

/* `angle_deg` may be any number of turns either way. */
int tc_segment_at(TcLevel level, double angle_deg);

/* "Basal anteroseptal"; translated. */
const char *tc_segment_name(int segment);
