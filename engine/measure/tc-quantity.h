/* The one table of the numbers that Tricine reports, for the window, JSON, CSV, PDF and DICOM. */
#pragma once

#include "measure/tc-heart.h"

#define TC_MYOCARDIUM_G_PER_ML 1.05

/* Both ventricles list their quantities in the same order, from EDV to filling per EDV. */
typedef enum {
  TC_LV_EDV,
  TC_LV_ESV,
  TC_LV_SV,
  TC_LV_EF,
  TC_LV_CO,
  TC_LV_EDV_INDEX,
  TC_LV_ESV_INDEX,
  TC_LV_SV_INDEX,
  TC_LV_CO_INDEX,
  TC_LV_EJECTION_RATE,
  TC_LV_FILLING_RATE,
  TC_LV_EJECTION_PER_EDV,
  TC_LV_FILLING_PER_EDV,
  TC_LV_MASS,
  TC_LV_MASS_INDEX,
  TC_LV_CIRCUMFERENTIAL_STRAIN,
  TC_LV_RADIAL_STRAIN,
  TC_LV_WALL_THICKNESS,
  TC_RV_EDV,
  TC_RV_ESV,
  TC_RV_SV,
  TC_RV_EF,
  TC_RV_CO,
  TC_RV_EDV_INDEX,
  TC_RV_ESV_INDEX,
  TC_RV_SV_INDEX,
  TC_RV_CO_INDEX,
  TC_RV_EJECTION_RATE,
  TC_RV_FILLING_RATE,
  TC_RV_EJECTION_PER_EDV,
  TC_RV_FILLING_PER_EDV,
  TC_HEIGHT,
  TC_WEIGHT,
  TC_BSA,
  TC_HEART_RATE,
  TC_MASS_DIFFERENCE,
  TC_SV_DIFFERENCE,
  TC_N_QUANTITIES,
} TcQuantity;

typedef struct {
  TcPhases phases;
  double values[TC_N_QUANTITIES]; /* NAN where unknown */
} TcMeasurements;

TcMeasurements tc_measurements_unknown(void);

const char *tc_quantity_key(TcQuantity quantity);  /* "lv_edv_ml"; never changes */
const char *tc_quantity_name(TcQuantity quantity); /* "LV end-diastolic volume"; translated */
const char *tc_quantity_unit(TcQuantity quantity); /* "mL/m²" */

/* For people: rounded, in the locale's notation, without the unit; a dash where unknown. */
char *tc_quantity_format(TcQuantity quantity, double value);
char *tc_number_format(double value, int decimals);

/* A number as a person types it, with a decimal point or comma. Blank text gives NAN, for unknown.
 */
gboolean tc_number_parse(const char *text, double *value, GError **error);

/* For files: three decimals and a point in every locale. NULL where unknown. */
char *tc_number_serialize(double value);
