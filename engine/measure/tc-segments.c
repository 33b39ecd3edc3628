#include "measure/tc-segments.h"

#include <glib/gi18n.h>
#include <math.h>

/* Each level begins with its anterior segment. */
static const struct {
  int first, count;
  double start_deg;
} levels[TC_N_LEVELS] = {{0, 6, -60}, {6, 6, -60}, {12, 4, -75}};

TcSector tc_segment_sector(int segment) {
  TcLevel level = segment / 6;
  double width = 360.0 / levels[level].count;
  return (TcSector){level, levels[level].start_deg + (segment - levels[level].first) * width,
                    width};
}

int tc_segment_at(TcLevel level, double angle_deg) {
  double turns = (angle_deg - levels[level].start_deg) / 360;
  int count = levels[level].count;
  return levels[level].first + (int)((turns - floor(turns)) * count) % count;
}

const char *tc_segment_name(int segment) {
  static const char *const names[TC_N_SEGMENTS] = {
      N_("Basal anterior"),  N_("Basal anteroseptal"),  N_("Basal inferoseptal"),
      N_("Basal inferior"),  N_("Basal inferolateral"), N_("Basal anterolateral"),
      N_("Mid anterior"),    N_("Mid anteroseptal"),    N_("Mid inferoseptal"),
      N_("Mid inferior"),    N_("Mid inferolateral"),   N_("Mid anterolateral"),
      N_("Apical anterior"), N_("Apical septal"),       N_("Apical inferior"),
      N_("Apical lateral"),
  };
  return _(names[segment]);
}
