#include "measure/tc-quantity.h"

#include "base/tc-error.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct {
  const char *text;
  int decimals;
} Unit;

static const Unit ml = {"mL", 1}, ml_m2 = {"mL/m²", 1}, percent = {"%", 1}, l_min = {"L/min", 1},
                  l_min_m2 = {"L/min/m²", 1}, ml_s = {"mL/s", 0}, per_s = {"EDV/s", 1},
                  g = {"g", 1}, g_m2 = {"g/m²", 1}, mm = {"mm", 1}, cm = {"cm", 0}, kg = {"kg", 1},
                  m2 = {"m²", 2}, per_min = {"/min", 0};

static const struct {
  const char *key, *name;
  const Unit *unit;
} quantities[TC_N_QUANTITIES] = {
    [TC_LV_EDV] = {"lv_edv_ml", N_("LV end-diastolic volume"), &ml},
    [TC_LV_ESV] = {"lv_esv_ml", N_("LV end-systolic volume"), &ml},
    [TC_LV_SV] = {"lv_sv_ml", N_("LV stroke volume"), &ml},
    [TC_LV_EF] = {"lv_ef_percent", N_("LV ejection fraction"), &percent},
    [TC_LV_CO] = {"lv_co_l_min", N_("LV cardiac output"), &l_min},
    [TC_LV_EDV_INDEX] = {"lv_edv_ml_m2", N_("LV end-diastolic volume index"), &ml_m2},
    [TC_LV_ESV_INDEX] = {"lv_esv_ml_m2", N_("LV end-systolic volume index"), &ml_m2},
    [TC_LV_SV_INDEX] = {"lv_sv_ml_m2", N_("LV stroke volume index"), &ml_m2},
    [TC_LV_CO_INDEX] = {"lv_co_l_min_m2", N_("LV cardiac index"), &l_min_m2},
    [TC_LV_EJECTION_RATE] = {"lv_per_ml_s", N_("LV peak ejection rate"), &ml_s},
    [TC_LV_FILLING_RATE] = {"lv_pfr_ml_s", N_("LV peak filling rate"), &ml_s},
    [TC_LV_EJECTION_PER_EDV] = {"lv_per_edv_s", N_("LV peak ejection rate / EDV"), &per_s},
    [TC_LV_FILLING_PER_EDV] = {"lv_pfr_edv_s", N_("LV peak filling rate / EDV"), &per_s},
    [TC_LV_MASS] = {"lv_mass_g", N_("LV mass"), &g},
    [TC_LV_MASS_INDEX] = {"lv_mass_g_m2", N_("LV mass index"), &g_m2},
    [TC_LV_CIRCUMFERENTIAL_STRAIN] = {"lv_gcs_percent", N_("Peak circumferential strain"),
                                      &percent},
    [TC_LV_RADIAL_STRAIN] = {"lv_grs_percent", N_("Peak radial strain"), &percent},
    [TC_LV_WALL_THICKNESS] = {"lv_max_wall_mm", N_("Thickest segment at ED"), &mm},
    [TC_RV_EDV] = {"rv_edv_ml", N_("RV end-diastolic volume"), &ml},
    [TC_RV_ESV] = {"rv_esv_ml", N_("RV end-systolic volume"), &ml},
    [TC_RV_SV] = {"rv_sv_ml", N_("RV stroke volume"), &ml},
    [TC_RV_EF] = {"rv_ef_percent", N_("RV ejection fraction"), &percent},
    [TC_RV_CO] = {"rv_co_l_min", N_("RV cardiac output"), &l_min},
    [TC_RV_EDV_INDEX] = {"rv_edv_ml_m2", N_("RV end-diastolic volume index"), &ml_m2},
    [TC_RV_ESV_INDEX] = {"rv_esv_ml_m2", N_("RV end-systolic volume index"), &ml_m2},
    [TC_RV_SV_INDEX] = {"rv_sv_ml_m2", N_("RV stroke volume index"), &ml_m2},
    [TC_RV_CO_INDEX] = {"rv_co_l_min_m2", N_("RV cardiac index"), &l_min_m2},
    [TC_RV_EJECTION_RATE] = {"rv_per_ml_s", N_("RV peak ejection rate"), &ml_s},
    [TC_RV_FILLING_RATE] = {"rv_pfr_ml_s", N_("RV peak filling rate"), &ml_s},
    [TC_RV_EJECTION_PER_EDV] = {"rv_per_edv_s", N_("RV peak ejection rate / EDV"), &per_s},
    [TC_RV_FILLING_PER_EDV] = {"rv_pfr_edv_s", N_("RV peak filling rate / EDV"), &per_s},
    [TC_HEIGHT] = {"height_cm", N_("Height"), &cm},
    [TC_WEIGHT] = {"weight_kg", N_("Weight"), &kg},
    [TC_BSA] = {"bsa_m2", N_("Body surface area"), &m2},
    [TC_HEART_RATE] = {"heart_rate_bpm", N_("Heart rate"), &per_min},
    [TC_MASS_DIFFERENCE] = {"mass_difference_percent", N_("LV mass, ES against ED"), &percent},
    [TC_SV_DIFFERENCE] = {"sv_difference_percent", N_("Stroke volume, RV against LV"), &percent},
};

TcMeasurements tc_measurements_unknown(void) {
  TcMeasurements measurements = {.phases = {-1, -1}};
  for (int i = 0; i < TC_N_QUANTITIES; i++)
    measurements.values[i] = NAN;
  return measurements;
}

const char *tc_quantity_key(TcQuantity quantity) {
  return quantities[quantity].key;
}

const char *tc_quantity_name(TcQuantity quantity) {
  return _(quantities[quantity].name);
}

const char *tc_quantity_unit(TcQuantity quantity) {
  return quantities[quantity].unit->text;
}

/* Adding zero turns a negative zero into a plain one. */
static double round_to(double value, int decimals) {
  return round(value * pow(10, decimals)) / pow(10, decimals) + 0.0;
}

char *tc_number_format(double value, int decimals) {
  double rounded = round_to(value, decimals);
  return isfinite(value)
             ? g_strdup_printf("%s%.*f", rounded < 0 ? "−" : "", decimals, fabs(rounded))
             : g_strdup("–");
}

char *tc_quantity_format(TcQuantity quantity, double value) {
  return tc_number_format(value, quantities[quantity].unit->decimals);
}

gboolean tc_number_parse(const char *text, double *value, GError **error) {
  g_autofree char *plain = g_strdelimit(g_strstrip(g_strdup(text)), ",", '.');
  if (!g_regex_match_simple("^([0-9]+[.]?[0-9]*|[.][0-9]+)?$", plain, 0, 0))
    return tc_fail(error, TC_ERROR_INVALID, _("“%s” is not a number such as 72.5."), text);
  *value = *plain ? g_ascii_strtod(plain, NULL) : NAN;
  return TRUE;
}

char *tc_number_serialize(double value) {
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  return isfinite(value) ? g_strdup(g_ascii_formatd(text, sizeof text, "%.3f", round_to(value, 3)))
                         : NULL;
}
