#include "measure/tc-insertion.h"

#include "measure/tc-scores.h"

#include <math.h>

/* How much a known patient orientation counts beside the RV's shape, which in a typical heart
 * scores about 0.7. It settles doubtful shapes, but a wrong header cannot overrule a clear one. */
#define ORIENTATION_WEIGHT 0.25

typedef struct {
  int slice;
  double angle_deg;
  gboolean touches; /* the LV wall */
} RvPixel;

static gboolean touches_wall(const guint8 *labels, int nx, int ny, int x, int y) {
  for (int row = MAX(y - 1, 0); row <= MIN(y + 1, ny - 1); row++)
    for (int column = MAX(x - 1, 0); column <= MIN(x + 1, nx - 1); column++)
      if (labels[row * nx + column] == TC_LABEL_MYOCARDIUM)
        return TRUE;
  return FALSE;
}

static GArray *list_rv(const TcAnatomy *anatomy, const TcHeart *heart, int frame) {
  int nx = heart->geometry.nx, ny = heart->geometry.ny;
  GArray *rv = g_array_new(FALSE, FALSE, sizeof(RvPixel));
  for (int slice = 0; slice < anatomy->slices; slice++) {
    const TcWall *wall = &anatomy->walls[slice];
    const guint8 *labels = tc_heart_mask(heart, slice, frame);
    TcBox box = tc_label_box(labels, nx, ny, 0);
    for (int y = box.y; wall->found && y < box.y + box.height; y++)
      for (int x = box.x; x < box.x + box.width; x++)
        if (labels[y * nx + x] == TC_LABEL_RV) {
          RvPixel pixel = {slice, tc_wall_direction_deg(wall, (TcPoint){x, y}),
                           touches_wall(labels, nx, ny, x, y)};
          g_array_append_val(rv, pixel);
        }
  }
  return rv;
}

/* Gives the RV's mean direction, and leaves each angle measured from it. */
static double centre_angles(GArray *rv) {
  double x = 0, y = 0;
  RvPixel *pixels = &g_array_index(rv, RvPixel, 0);
  for (guint i = 0; i < rv->len; i++) {
    x += cos(pixels[i].angle_deg * G_PI / 180);
    y += sin(pixels[i].angle_deg * G_PI / 180);
  }
  double mean_deg = atan2(y, x) * 180 / G_PI;
  for (guint i = 0; i < rv->len; i++)
    pixels[i].angle_deg = remainder(pixels[i].angle_deg - mean_deg, 360);
  return mean_deg;
}

/* Above zero if the anterior side is that of the larger angles. The RV is bulky at its inferior
 * margin and tails off anteriorly, which skews its angles; and towards the base it swings
 * anteriorly into its outflow tract, which correlates them with the slice. */
static double anterior_by_shape(const TcAnatomy *anatomy, const GArray *rv) {
  const RvPixel *pixels = &g_array_index(rv, RvPixel, 0);
  double mean_angle = 0, mean_rank = 0;
  for (guint i = 0; i < rv->len; i++) {
    mean_angle += pixels[i].angle_deg / rv->len;
    mean_rank += (double)tc_anatomy_from_base(anatomy, pixels[i].slice) / rv->len;
  }
  double squares = 1e-6, cubes = 0, rank_squares = 1e-6, products = 0;
  for (guint i = 0; i < rv->len; i++) {
    double angle = pixels[i].angle_deg - mean_angle;
    double rank = tc_anatomy_from_base(anatomy, pixels[i].slice) - mean_rank;
    squares += angle * angle;
    cubes += angle * angle * angle;
    rank_squares += rank * rank;
    products += angle * rank;
  }
  return cubes * sqrt(rv->len) / pow(squares, 1.5) - products / sqrt(squares * rank_squares);
}

/* Likewise, from -1 to 1: the anterior point is the one nearer the head and the chest wall. */
static double anterior_by_orientation(const TcGeometry *geometry, double rv_deg) {
  static const double head_and_chest[3] = {0, -0.447, 0.894};
  double angle = rv_deg * G_PI / 180, score = 0;
  for (int i = 0; geometry->oriented && i < 3; i++)
    score +=
        head_and_chest[i] * (cos(angle) * geometry->axes[1][i] - sin(angle) * geometry->axes[0][i]);
  return score;
}

static int compare_doubles(gconstpointer a, gconstpointer b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The end of the RV's contact with the wall on the side of `sign`: the median over the basal and
 * mid slices, since the RV dwindles in the apical ones. */
static double end_of_contact(const TcAnatomy *anatomy, const GArray *rv, int sign) {
  g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(double));
  int slice = -1;
  for (guint i = 0; i < rv->len; i++) {
    RvPixel pixel = g_array_index(rv, RvPixel, i);
    double reach = sign * pixel.angle_deg;
    if (!pixel.touches || anatomy->levels[pixel.slice] == TC_LEVEL_APICAL)
      continue;
    if (pixel.slice != slice)
      g_array_append_val(ends, reach);
    slice = pixel.slice;
    double *end = &g_array_index(ends, double, ends->len - 1);
    *end = MAX(*end, reach);
  }
  if (ends->len == 0)
    return NAN;
  g_array_sort(ends, compare_doubles);
  const double *sorted = &g_array_index(ends, double, 0);
  return sign * (sorted[(ends->len - 1) / 2] + sorted[ends->len / 2]) / 2;
}

/* From 0 to 360. */
static double wrap(double degrees) {
  return degrees - 360 * floor(degrees / 360);
}

void tc_insertion_complete(TcAnatomy *anatomy, const TcHeart *heart, int ed_frame) {
  TcLandmarks *landmarks = &anatomy->landmarks;
  g_autoptr(GArray) rv = list_rv(anatomy, heart, ed_frame);
  double rv_deg = rv->len > 0 ? centre_angles(rv) : NAN;
  if (isnan(landmarks->anterior_deg + landmarks->inferior_deg) && rv->len > 0) {
    double score = anterior_by_shape(anatomy, rv) +
                   ORIENTATION_WEIGHT * anterior_by_orientation(&heart->geometry, rv_deg);
    int side = score > 0 ? 1 : -1;
    landmarks->anterior_deg = wrap(rv_deg + end_of_contact(anatomy, rv, side));
    landmarks->inferior_deg = wrap(rv_deg + end_of_contact(anatomy, rv, -side));
  }

  /* The septum is the arc between the points that faces the RV, or else the shorter one. */
  double arc = wrap(landmarks->inferior_deg - landmarks->anterior_deg);
  gboolean rising = isnan(rv_deg) ? arc < 180 : wrap(rv_deg - landmarks->anterior_deg) < arc;
  anatomy->turn = isnan(arc) ? 0 : rising ? 1 : -1;
}
