/* The table of measurements beside their normal ranges. */
#include "report/tc-report-page.h"

#include <glib/gi18n.h>
#include <math.h>

#define ROW_HEIGHT 12.0
#define UNIT_X (TC_PAGE_LEFT + 178)

/* Where each ventricle's values end. Its normal range follows them. */
static const double value_x[2] = {TC_PAGE_LEFT + 270, TC_PAGE_LEFT + 420};

/* The RV's quantity is the LV's moved along the table; those after the rates are the LV's alone. */
static const struct {
  TcQuantity quantity;
  const char *name; /* NULL for the quantity's own */
} rows[] = {
    {TC_LV_EF, N_("Ejection fraction")},
    {TC_LV_EDV, N_("End-diastolic volume")},
    {TC_LV_ESV, N_("End-systolic volume")},
    {TC_LV_SV, N_("Stroke volume")},
    {TC_LV_CO, N_("Cardiac output")},
    {TC_LV_MASS, NULL},
    {TC_LV_EDV_INDEX, N_("End-diastolic volume index")},
    {TC_LV_ESV_INDEX, N_("End-systolic volume index")},
    {TC_LV_SV_INDEX, N_("Stroke volume index")},
    {TC_LV_CO_INDEX, N_("Cardiac index")},
    {TC_LV_MASS_INDEX, NULL},
    {TC_LV_EJECTION_RATE, N_("Peak ejection rate")},
    {TC_LV_FILLING_RATE, N_("Peak filling rate")},
    {TC_LV_EJECTION_PER_EDV, N_("Peak ejection rate / EDV")},
    {TC_LV_FILLING_PER_EDV, N_("Peak filling rate / EDV")},
    {TC_LV_CIRCUMFERENTIAL_STRAIN, NULL},
    {TC_LV_RADIAL_STRAIN, NULL},
    {TC_LV_WALL_THICKNESS, NULL},
};

static void draw_value(const TcPage *page, TcQuantity quantity, double x, double y) {
  const TcAnalysis *analysis = page->report->analysis;
  double value = analysis->measurements.values[quantity];
  int side = tc_normal_compare(analysis->normals[quantity], value);
  TcTextStyle style = {page->ink.font_size, side ? page->ink.series[0] : page->ink.text,
                       .bold = side != 0, .align_x = 1, .align_y = 0.5};
  g_autofree char *text = tc_quantity_format(quantity, value);
  tc_draw_text(page->cr, &style, x, y, text);
  style.align_x = 0;
  if (side)
    tc_draw_text(page->cr, &style, x + 2, y, side > 0 ? "↑" : "↓");
  style.bold = FALSE;
  style.colour = page->ink.muted;
  g_autofree char *normal = tc_normal_format(analysis->normals[quantity]);
  tc_draw_text(page->cr, &style, x + 20, y, normal);
}

static void draw_row(const TcPage *page, TcQuantity quantity, const char *name) {
  double y = page->y + ROW_HEIGHT / 2;
  TcTextStyle style = {page->ink.font_size, page->ink.text, .align_y = 0.5,
                       .width = UNIT_X - TC_PAGE_LEFT - 6, .lines = 1};
  tc_draw_text(page->cr, &style, TC_PAGE_LEFT + 3, y, name ? _(name) : tc_quantity_name(quantity));
  style.colour = page->ink.muted;
  tc_draw_text(page->cr, &style, UNIT_X, y, tc_quantity_unit(quantity));
  draw_value(page, quantity, value_x[0], y);
  if (quantity <= TC_LV_FILLING_PER_EDV)
    draw_value(page, TC_RV_EDV + quantity, value_x[1], y);
}

static void draw_column_names(const TcPage *page, double y) {
  const char *ventricles[] = {tc_label_name(TC_LABEL_LV), tc_label_name(TC_LABEL_RV)};
  gboolean female = page->report->heart->patient.sex == TC_SEX_FEMALE;
  for (int i = 0; i < 2; i++) {
    TcTextStyle style = {page->ink.font_size, page->ink.text, TRUE, .align_x = 1, .align_y = 1};
    tc_draw_text(page->cr, &style, value_x[i], y, ventricles[i]);
    style = (TcTextStyle){page->ink.font_size, page->ink.muted, .align_y = 1};
    if (isfinite(page->report->analysis->normals[TC_LV_EDV].low))
      tc_draw_text(page->cr, &style, value_x[i] + 20, y,
                   female ? _("Normal, women") : _("Normal, men"));
  }
}

static void add_sentence(GString *text, gboolean applies, const char *sentence) {
  if (applies)
    g_string_append_printf(text, "%s ", sentence);
}

/* Says why each dash is there. */
static char *explain_unknowns(const TcReport *report) {
  const TcMeasurements *measurements = &report->analysis->measurements;
  GString *text = g_string_new(NULL);
  add_sentence(text, isfinite(report->analysis->normals[TC_LV_EDV].low),
               _("Arrows mark values that are raised or reduced in size."));
  add_sentence(text, TRUE, _("A dash means not available."));
  add_sentence(text, measurements->phases.ed < 0 || measurements->phases.es < 0,
               _("ED and ES are not both known."));
  add_sentence(text, isnan(report->analysis->volumes->voxel_ml),
               _("Volumes and mass need the voxel spacing."));
  add_sentence(text, isnan(measurements->values[TC_BSA]),
               _("Indexed values need height and weight."));
  add_sentence(text, isnan(measurements->values[TC_HEART_RATE]), _("Output needs the heart rate."));
  add_sentence(text, isnan(measurements->values[TC_LV_EJECTION_PER_EDV]),
               _("Rates need the frame time and ten frames."));
  add_sentence(text, report->heart->patient.sex == TC_SEX_UNKNOWN,
               _("Normal ranges need the patient’s sex."));
  return g_string_free(text, FALSE);
}

void tc_page_values(TcPage *page) {
  gboolean partial = tc_analysis_warns(page->report->analysis, TC_CHECK_PARTIAL_STACK);
  tc_page_heading(page, partial ? _("Function in these slices only") : _("Ventricular function"));
  page->y -= 4;
  draw_column_names(page, page->y - 3);
  for (gsize row = 0; row < G_N_ELEMENTS(rows); row++) {
    if (row % 2) {
      tc_set_colour(page->cr, tc_colour(0xF3F4F6), 1);
      cairo_rectangle(page->cr, TC_PAGE_LEFT, page->y, TC_PAGE_COLUMN, ROW_HEIGHT);
      cairo_fill(page->cr);
    }
    draw_row(page, rows[row].quantity, rows[row].name);
    page->y += ROW_HEIGHT;
  }
  page->y += 4;
  g_autofree char *note = explain_unknowns(page->report);
  tc_page_paragraph(page, (TcTextStyle){.size = 6.8, .colour = page->ink.muted}, note,
                    page->y + 18);
}
