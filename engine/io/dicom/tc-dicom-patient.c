#include "io/dicom/tc-dicom-patient.h"

#include <math.h>
#include <string.h>

/* The standard's unit is the metre, but centimetres get typed in as well. */
#define TALLEST_M 3

/* "Family^Given=...", in up to three scripts, becomes "Family Given" in the first of them. */
static char *read_name(TcItem *header) {
  g_autofree char *stored = tc_item_text(header, "PatientName");
  g_auto(GStrv) scripts = g_strsplit(stored != NULL ? stored : "", "=", -1);
  g_autoptr(GRegex) separators = g_regex_new("[ ^]+", 0, 0, NULL);
  for (char **script = scripts; *script != NULL; script++) {
    g_autofree char *name = g_regex_replace_literal(separators, *script, -1, 0, " ", 0, NULL);
    if (*g_strstrip(name) != '\0')
      return g_steal_pointer(&name);
  }
  return NULL;
}

static TcSex read_sex(TcItem *header) {
  g_autofree char *sex = tc_item_text(header, "PatientSex");
  switch (sex != NULL ? g_ascii_toupper(*sex) : 0) {
  case 'F':
    return TC_SEX_FEMALE;
  case 'M':
    return TC_SEX_MALE;
  default:
    return TC_SEX_UNKNOWN;
  }
}

TcPatient tc_dicom_patient_read(TcItem *header) {
  g_autofree char *date = tc_item_text(header, "StudyDate");
  double size = tc_item_number(header, "PatientSize", 0);
  double weight_kg = tc_item_number(header, "PatientWeight", 0);
  double height_cm = size > TALLEST_M ? size : 100 * size;
  return (TcPatient){
      .name = read_name(header),
      .id = tc_item_text(header, "PatientID"),
      .study_date = tc_dicom_date_to_iso(date),
      .sex = read_sex(header),
      .height_cm = height_cm > 0 && height_cm < 100 * TALLEST_M ? height_cm : NAN,
      .weight_kg = weight_kg > 0 ? weight_kg : NAN,
      .heart_rate_bpm = NAN,
  };
}

char *tc_dicom_date_to_iso(const char *date) {
  guint64 digits;
  if (date == NULL || strlen(date) != 8 ||
      !g_ascii_string_to_unsigned(date, 10, 0, G_MAXINT, &digits, NULL))
    return NULL;
  int year = digits / 10000, month = digits / 100 % 100, day = digits % 100;
  return g_date_valid_dmy(day, month, year) ? g_strdup_printf("%04d-%02d-%02d", year, month, day)
                                            : NULL;
}
