#include "measure/tc-normal.h"

#include <glib/gi18n.h>
#include <math.h>

/* For what is published as a mean and a standard deviation. */
#define AROUND(mean, deviation) (mean) - 2 * (deviation), (mean) + 2 * (deviation)

static const struct {
  double women[2], men[2];
  TcSource source;
} ranges[TC_N_QUANTITIES] = {
    [TC_LV_EDV] = {{80, 175}, {93, 232}},
    [TC_LV_ESV] = {{25, 73}, {34, 103}},
    [TC_LV_SV] = {{47, 110}, {49, 140}},
    [TC_LV_EF] = {{AROUND(61, 5)}, {AROUND(58, 5)}},
    [TC_LV_EDV_INDEX] = {{50, 101}, {52, 117}},
    [TC_LV_ESV_INDEX] = {{16, 43}, {19, 52}},
    [TC_LV_SV_INDEX] = {{29, 63}, {28, 70}},
    [TC_LV_MASS_INDEX] = {{AROUND(42, 7)}, {AROUND(53, 9)}},
    [TC_LV_CIRCUMFERENTIAL_STRAIN] = {{AROUND(-18.2, 1.7)}, {AROUND(-17.1, 1.8)}, TC_SOURCE_STRAIN},
    [TC_LV_RADIAL_STRAIN] = {{AROUND(30.7, 4.7)}, {AROUND(27.8, 4.6)}, TC_SOURCE_STRAIN},
    [TC_RV_EDV] = {{83, 192}, {99, 260}},
    [TC_RV_ESV] = {{26, 95}, {34, 135}},
    [TC_RV_SV] = {{47, 107}, {54, 140}},
    [TC_RV_EDV_INDEX] = {{51, 110}, {55, 128}},
    [TC_RV_ESV_INDEX] = {{16, 55}, {19, 67}},
    [TC_RV_SV_INDEX] = {{29, 61}, {30, 69}},
};

TcNormal tc_normal_range(TcQuantity quantity, TcSex sex) {
  const double *range = sex == TC_SEX_FEMALE ? ranges[quantity].women : ranges[quantity].men;
  if (sex == TC_SEX_UNKNOWN || range[0] == range[1])
    return (TcNormal){.low = NAN, .high = NAN};
  return (TcNormal){range[0], range[1], ranges[quantity].source};
}

char *tc_normal_format(TcNormal normal) {
  if (isnan(normal.low))
    return g_strdup("");
  int decimals = normal.source == TC_SOURCE_STRAIN;
  g_autofree char *low = tc_number_format(normal.low, decimals);
  g_autofree char *high = tc_number_format(normal.high, decimals);
  /* Translators: a range of numbers, which may be negative. */
  return g_strdup_printf(_("%s to %s"), low, high);
}

int tc_normal_compare(TcNormal normal, double value) {
  int side = (value > normal.high) - (value < normal.low);
  return normal.high < 0 ? -side : side;
}

const char *tc_source_describe(TcSource source) {
  if (source == TC_SOURCE_STRAIN)
    return _("Normal strain: 67 healthy adults, by feature tracking, mean ± 2 SD "
             "(doi:10.1007/s00330-020-07539-5). Strain differs between programs.");
  return _("Normal volumes, EF and mass: UK Biobank, 804 healthy white adults aged 45 to 74 "
           "(Petersen et al. 2017, doi:10.1186/s12968-017-0327-9). Volumes are the limits beyond "
           "which it calls a value abnormal; EF and mass are mean ± 2 SD.");
}
