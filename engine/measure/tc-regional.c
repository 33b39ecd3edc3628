#include "measure/tc-regional.h"

#include <glib/gi18n.h>
#include <math.h>

static const struct {
  const char *key, *name, *unit;
} kinds[TC_N_REGIONALS] = {
    [TC_REGIONAL_ED_THICKNESS] = {"ed_thickness_mm", N_("Wall thickness at ED"), "mm"},
    [TC_REGIONAL_ES_THICKNESS] = {"es_thickness_mm", N_("Wall thickness at ES"), "mm"},
    [TC_REGIONAL_THICKENING_MM] = {"thickening_mm", N_("Absolute thickening"), "mm"},
    [TC_REGIONAL_THICKENING] = {"thickening_percent", N_("Wall thickening"), "%"},
    [TC_REGIONAL_CIRCUMFERENTIAL] = {"circumferential_percent", N_("Circumferential strain"), "%"},
    [TC_REGIONAL_RADIAL] = {"radial_percent", N_("Radial strain"), "%"},
};

const char *tc_regional_key(TcRegionalKind kind) {
  return kinds[kind].key;
}

const char *tc_regional_name(TcRegionalKind kind) {
  return _(kinds[kind].name);
}

const char *tc_regional_unit(TcRegionalKind kind) {
  return kinds[kind].unit;
}

typedef struct {
  double sums[TC_N_SEGMENTS], counts[TC_N_SEGMENTS];
} Thickness;

static void add_wall(Thickness *thickness, const TcAnatomy *anatomy, int slice,
                     const TcWall *wall) {
  for (int ray = 0; wall->found && ray < TC_WALL_RAYS; ray++) {
    int segment = tc_anatomy_segment(anatomy, slice, tc_wall_ray_deg(ray));
    if (segment >= 0 && isfinite(wall->rays[ray].thickness)) {
      thickness->sums[segment] += wall->rays[ray].thickness;
      thickness->counts[segment]++;
    }
  }
}

static double mean_of(const Thickness *thickness, int segment) {
  double count = thickness->counts[segment];
  return count > 0 ? thickness->sums[segment] / count : NAN;
}

TcRegional tc_measure_regional(const TcHeart *heart, const TcAnatomy *anatomy,
                               const TcStrain *strain, int es_frame) {
  Thickness at_ed = {0}, at_es = {0};
  for (int slice = 0; slice < anatomy->slices; slice++) {
    add_wall(&at_ed, anatomy, slice, &anatomy->walls[slice]);
    if (es_frame >= 0 && anatomy->levels[slice] >= 0) {
      TcWall wall = tc_wall_measure(&heart->geometry, tc_heart_mask(heart, slice, es_frame));
      add_wall(&at_es, anatomy, slice, &wall);
    }
  }

  const double *spacing = heart->geometry.spacing_mm;
  double mm = isnan(spacing[0] * spacing[1]) ? NAN : 1;
  TcRegional regional;
  for (int segment = 0; segment < TC_N_SEGMENTS; segment++) {
    double ed = mean_of(&at_ed, segment), es = mean_of(&at_es, segment);
    regional.values[TC_REGIONAL_ED_THICKNESS][segment] = ed * mm;
    regional.values[TC_REGIONAL_ES_THICKNESS][segment] = es * mm;
    regional.values[TC_REGIONAL_THICKENING_MM][segment] = (es - ed) * mm;
    regional.values[TC_REGIONAL_THICKENING][segment] = 100 * (es - ed) / ed;
    for (int kind = 0; kind < TC_N_STRAINS; kind++)
      regional.values[TC_REGIONAL_CIRCUMFERENTIAL + kind][segment] =
          tc_strain_peak(strain->segments[kind][segment], strain->frames);
  }
  return regional;
}
