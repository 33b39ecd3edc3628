#include "measure/tc-analysis.h"

#include <glib/gi18n.h>
#include <math.h>

static void add_curves(TcAnalysis *analysis) {
  const TcVolumes *volumes = analysis->volumes;
  double full = tc_volumes_voxels(volumes, analysis->measurements.phases.ed, TC_LABEL_LV);
  for (TcLabel label = TC_LABEL_RV; label < TC_N_LABELS; label++) {
    analysis->curves_ml[label] = g_new(double, volumes->frames);
    analysis->curves_percent[label] = g_new(double, volumes->frames);
    for (int frame = 0; frame < volumes->frames; frame++) {
      analysis->curves_ml[label][frame] = tc_volumes_ml(volumes, frame, label);
      analysis->curves_percent[label][frame] =
          full > 0 ? 100 * tc_volumes_voxels(volumes, frame, label) / full : NAN;
    }
  }
}

static void add_wall_quantities(TcAnalysis *analysis) {
  double *values = analysis->measurements.values;
  const TcStrain *strain = analysis->strain;
  for (int kind = 0; kind < TC_N_STRAINS; kind++)
    values[TC_LV_CIRCUMFERENTIAL_STRAIN + kind] =
        tc_strain_peak(strain->global[kind], strain->frames);
  for (int segment = 0; segment < TC_N_SEGMENTS; segment++)
    values[TC_LV_WALL_THICKNESS] = fmax(
        values[TC_LV_WALL_THICKNESS], analysis->regional.values[TC_REGIONAL_ED_THICKNESS][segment]);
}

TcAnalysis *tc_analysis_new(const TcHeart *heart) {
  TcAnalysis *analysis = g_new0(TcAnalysis, 1);
  const TcVolumes *volumes = analysis->volumes = tc_volumes_new(&heart->geometry, heart->labels);
  analysis->measurements = tc_measure_function(heart, volumes);
  add_curves(analysis);

  TcPhases phases = analysis->measurements.phases;
  analysis->anatomy = tc_anatomy_new(heart, volumes, phases.ed);
  analysis->strain = tc_strain_new(heart, analysis->anatomy, phases.ed);
  analysis->regional = tc_measure_regional(heart, analysis->anatomy, analysis->strain, phases.es);
  add_wall_quantities(analysis);
  analysis->warnings =
      tc_run_checks(heart, volumes, &analysis->measurements, analysis->anatomy, analysis->strain);

  gboolean partial = tc_analysis_warns(analysis, TC_CHECK_PARTIAL_STACK);
  for (int i = 0; i < TC_N_QUANTITIES; i++)
    analysis->normals[i] = tc_normal_range(i, partial ? TC_SEX_UNKNOWN : heart->patient.sex);
  return analysis;
}

void tc_analysis_free(TcAnalysis *analysis) {
  tc_volumes_free(analysis->volumes);
  for (int label = 0; label < TC_N_LABELS; label++) {
    g_free(analysis->curves_ml[label]);
    g_free(analysis->curves_percent[label]);
  }
  tc_anatomy_free(analysis->anatomy);
  tc_strain_free(analysis->strain);
  g_array_unref(analysis->warnings);
  g_free(analysis);
}

gboolean tc_analysis_warns(const TcAnalysis *analysis, TcCheck check) {
  for (guint i = 0; i < analysis->warnings->len; i++)
    if (g_array_index(analysis->warnings, TcWarning, i).check == check)
      return TRUE;
  return FALSE;
}

char *tc_analysis_to_text(const TcAnalysis *analysis) {
  GString *text = g_string_new(NULL);
  g_string_printf(text, "%s\t%s\t%s\t%s\n", _("Measurement"), _("Value"), _("Unit"), _("Normal"));
  for (int i = 0; i < TC_N_QUANTITIES; i++) {
    if (isnan(analysis->measurements.values[i]))
      continue;
    g_autoptr(GString) value = g_string_new(NULL);
    g_autofree char *number = tc_quantity_format(i, analysis->measurements.values[i]);
    /* A spreadsheet takes a typographic minus sign for text. */
    g_string_replace(g_string_assign(value, number), "−", "-", 1);
    g_autofree char *normal = tc_normal_format(analysis->normals[i]);
    g_string_append_printf(text, "%s\t%s\t%s\t%s\n", tc_quantity_name(i), value->str,
                           tc_quantity_unit(i), normal);
  }
  return g_string_free(text, FALSE);
}
