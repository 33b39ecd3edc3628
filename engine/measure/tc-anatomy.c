#include "measure/tc-anatomy.h"

#include "measure/tc-insertion.h"

/* The heart tapers towards its apex, so its bulk lies on the basal side of its middle. */
static TcBaseEnd find_base(const TcVolumes *volumes, int frame) {
  int first = -1, last = -1;
  double total = 0, moment = 0;
  for (int slice = 0; slice < volumes->slices; slice++) {
    double area = 0;
    for (TcLabel label = TC_LABEL_RV; label < TC_N_LABELS; label++)
      area += tc_volumes_pixels(volumes, slice, frame, label);
    if (area == 0)
      continue;
    first = first < 0 ? slice : first;
    last = slice;
    total += area;
    moment += area * slice;
  }
  if (first == last)
    return TC_BASE_UNKNOWN;
  return 2 * moment <= total * (first + last) ? TC_BASE_FIRST : TC_BASE_LAST;
}

int tc_anatomy_from_base(const TcAnatomy *anatomy, int rank) {
  return anatomy->landmarks.base == TC_BASE_LAST ? anatomy->slices - 1 - rank : rank;
}

static void split_into_thirds(TcAnatomy *anatomy) {
  int count = 0, seen = 0;
  for (int slice = 0; slice < anatomy->slices; slice++)
    count += anatomy->walls[slice].found;
  for (int rank = 0; count >= TC_N_LEVELS && rank < anatomy->slices; rank++) {
    int slice = tc_anatomy_from_base(anatomy, rank);
    if (anatomy->walls[slice].found)
      anatomy->levels[slice] = (int)(TC_N_LEVELS * (seen++ + 0.5) / count);
  }
}

TcAnatomy *tc_anatomy_new(const TcHeart *heart, const TcVolumes *volumes, int ed_frame) {
  int slices = heart->geometry.slices;
  TcAnatomy *anatomy = g_new(TcAnatomy, 1);
  *anatomy = (TcAnatomy){slices, g_new0(TcWall, slices), g_new(int, slices), heart->landmarks, 0};
  for (int slice = 0; slice < slices; slice++)
    anatomy->levels[slice] = -1;
  if (ed_frame < 0 || !volumes->complete)
    return anatomy;

  for (int slice = 0; slice < slices; slice++)
    anatomy->walls[slice] =
        tc_wall_measure(&heart->geometry, tc_heart_mask(heart, slice, ed_frame));
  if (anatomy->landmarks.base == TC_BASE_UNKNOWN)
    anatomy->landmarks.base = find_base(volumes, ed_frame);
  split_into_thirds(anatomy);
  tc_insertion_complete(anatomy, heart, ed_frame);
  return anatomy;
}

void tc_anatomy_free(TcAnatomy *anatomy) {
  g_free(anatomy->walls);
  g_free(anatomy->levels);
  g_free(anatomy);
}

int tc_anatomy_segment(const TcAnatomy *anatomy, int slice, double direction_deg) {
  if (anatomy->levels[slice] < 0 || anatomy->turn == 0)
    return -1;
  return tc_segment_at(anatomy->levels[slice],
                       anatomy->turn * (direction_deg - anatomy->landmarks.anterior_deg));
}

double tc_anatomy_direction_deg(const TcAnatomy *anatomy, double angle_deg) {
  return anatomy->landmarks.anterior_deg + anatomy->turn * angle_deg;
}

int tc_anatomy_slice_of_segment(const TcAnatomy *anatomy, int segment) {
  int level = tc_segment_sector(segment).level, count = 0;
  g_autofree int *slices = g_new(int, anatomy->slices);
  for (int slice = 0; slice < anatomy->slices; slice++)
    if (anatomy->levels[slice] == level)
      slices[count++] = slice;
  return count > 0 ? slices[count / 2] : -1;
}
