/* How the LV lies in the stack at ED: where its base and its RV insertion points are, and so which
 * AHA segment each piece of wall belongs to. */
#pragma once

#include "measure/tc-segments.h"
#include "measure/tc-volumes.h"
#include "measure/tc-wall.h"

typedef struct {
  int slices;
  TcWall *walls;         /* one a slice */
  int *levels;           /* each slice's TcLevel; -1 with no wall, or under three slices of wall */
  TcLandmarks landmarks; /* the heart's own, completed where the masks allow */
  int turn; /* 1 or -1: the way from the anterior point through the septum; 0 if unknown */
} TcAnatomy;

/* With `ed_frame` -1 nothing is found. */
TcAnatomy *tc_anatomy_new(const TcHeart *heart, const TcVolumes *volumes, int ed_frame);
void tc_anatomy_free(TcAnatomy *anatomy);

/* The segment in that direction from the slice's centre, or -1. */
int tc_anatomy_segment(const TcAnatomy *anatomy, int slice, double direction_deg);

/* The direction that lies `angle_deg` round from the anterior point, such as a TcSector's start. */
double tc_anatomy_direction_deg(const TcAnatomy *anatomy, double angle_deg);

/* The middle slice of a segment's level, or -1. */
int tc_anatomy_slice_of_segment(const TcAnatomy *anatomy, int segment);

/* The slice that comes `rank` places from the basal end of the stack, and the other way round. */
int tc_anatomy_from_base(const TcAnatomy *anatomy, int rank);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcAnatomy, tc_anatomy_free)
