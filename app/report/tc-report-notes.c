/* The report's words: who and what was measured, what to doubt, and how the numbers are defined. */
#include "report/tc-report-page.h"

#include <glib/gi18n.h>
#include <math.h>

#define FACT_HEIGHT 11.0
#define LABEL_WIDTH 66.0

/* Takes over `value`. */
static void draw_fact(TcPage *page, const char *label, char *value) {
  TcTextStyle style = {page->ink.font_size, page->ink.muted, .width = LABEL_WIDTH, .lines = 1};
  tc_draw_text(page->cr, &style, TC_PAGE_LEFT, page->y, label);
  style =
      (TcTextStyle){style.size, page->ink.text, .width = TC_PAGE_COLUMN - LABEL_WIDTH, .lines = 2};
  double height = tc_draw_text(page->cr, &style, TC_PAGE_LEFT + LABEL_WIDTH, page->y, value).height;
  page->y += MAX(FACT_HEIGHT, height + 1);
  g_free(value);
}

static void add_part(GString *text, const char *format, ...) G_GNUC_PRINTF(2, 3);

static void add_part(GString *text, const char *format, ...) {
  if (text->len > 0)
    g_string_append(text, "  ·  ");
  va_list arguments;
  va_start(arguments, format);
  g_string_append_vprintf(text, format, arguments);
  va_end(arguments);
}

static void add_quantity(GString *text, const TcReport *report, TcQuantity quantity) {
  double value = report->analysis->measurements.values[quantity];
  g_autofree char *number = tc_quantity_format(quantity, value);
  if (isfinite(value))
    add_part(text, "%s %s %s", tc_quantity_name(quantity), number, tc_quantity_unit(quantity));
}

static char *describe_identity(const TcPatient *patient) {
  GString *text = g_string_new(patient->name ? patient->name : _("Name unknown"));
  g_strdelimit(text->str, "^", ' ');
  if (patient->id)
    add_part(text, _("ID %s"), patient->id);
  if (patient->study_date)
    add_part(text, _("Scanned on %s"), patient->study_date);
  return g_string_free(text, FALSE);
}

static char *describe_body(const TcReport *report) {
  const char *sexes[] = {[TC_SEX_UNKNOWN] = _("Sex unknown"),
                         [TC_SEX_FEMALE] = _("Female"),
                         [TC_SEX_MALE] = _("Male")};
  GString *text = g_string_new(sexes[report->heart->patient.sex]);
  for (TcQuantity quantity = TC_HEIGHT; quantity <= TC_HEART_RATE; quantity++)
    add_quantity(text, report, quantity);
  return g_string_free(text, FALSE);
}

static char *describe_stack(const TcReport *report) {
  const TcGeometry *geometry = &report->heart->geometry;
  const double *spacing = geometry->spacing_mm;
  TcPhases phases = report->analysis->measurements.phases;
  GString *text = g_string_new(NULL);
  add_part(text, ngettext("%d slice", "%d slices", geometry->slices), geometry->slices);
  add_part(text, ngettext("%d frame", "%d frames", geometry->frames), geometry->frames);
  if (isfinite(spacing[0] * spacing[1] * spacing[2]))
    add_part(text, "%.3g × %.3g × %.3g mm", spacing[0], spacing[1], spacing[2]);
  else if (isfinite(spacing[0] * spacing[1]))
    add_part(text, _("%.3g × %.3g mm, slice spacing unknown"), spacing[0], spacing[1]);
  else
    add_part(text, "%s", _("Spacing unknown"));
  if (phases.ed >= 0)
    add_part(text, _("ED is frame %d"), phases.ed + 1);
  if (phases.es >= 0)
    add_part(text, _("ES is frame %d"), phases.es + 1);
  return g_string_free(text, FALSE);
}

static char *describe_origin(const TcReport *report) {
  const TcStudyInfo *info = report->info;
  GString *text = g_string_new(NULL);
  if (info->coils == 0)
    add_part(text, "%s", _("Fully sampled images"));
  else if (info->simulated)
    add_part(text, _("Simulated k-space, acceleration %.1f"), report->acceleration);
  else
    add_part(text, _("k-space, acceleration %.1f"), report->acceleration);
  add_part(text, _("Model %s"), info->model_name);
  return g_string_free(text, FALSE);
}

static char *describe_review(const TcReview *review) {
  GString *text = g_string_new(NULL);
  if (review->status == TC_STATUS_APPROVED) {
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(review->approved_at, NULL);
    g_autofree char *when =
        time ? g_date_time_format(time, "%F %R UTC") : g_strdup(review->approved_at);
    add_part(text, _("Approved by %s on %s"), review->approved_by, when);
  } else {
    add_part(text, "%s", _("Not approved"));
  }
  int corrected = tc_report_count_masks(review, TC_MASK_CORRECTED);
  int carried = tc_report_count_masks(review, TC_MASK_CARRIED);
  int kept = tc_report_count_masks(review, TC_MASK_KEPT);
  add_part(text, ngettext("%d mask corrected", "%d masks corrected", corrected), corrected);
  if (carried > 0)
    add_part(text, ngettext("%d carried by the motion", "%d carried by the motion", carried),
             carried);
  if (kept > 0)
    add_part(text, ngettext("%d kept from an earlier model", "%d kept from an earlier model", kept),
             kept);
  if (isfinite(review->choices.landmarks.anterior_deg))
    add_part(text, "%s", _("Insertion points set by a person"));
  return g_string_free(text, FALSE);
}

void tc_page_facts(TcPage *page) {
  const TcReport *report = page->report;
  if (report->identify)
    draw_fact(page, _("Identity"), describe_identity(&report->heart->patient));
  draw_fact(page, _("Patient"), describe_body(report));
  draw_fact(page, _("Stack"), describe_stack(report));
  draw_fact(page, _("Input"), describe_origin(report));
  draw_fact(page, _("Review"), describe_review(report->review));
  /* A comment is free text, which may well name the patient. */
  if (report->review->status == TC_STATUS_FLAGGED)
    draw_fact(page, _("Flagged"),
              g_strdup(report->identify ? report->review->flag_comment
                                        : _("A reviewer has flagged this study.")));
}

/* One line for all the warnings of a check. */
static void add_check(GString *text, const GArray *warnings, TcCheck check) {
  g_autoptr(GString) slices = g_string_new(NULL);
  int count = 0;
  for (guint i = 0; i < warnings->len; i++) {
    TcWarning warning = g_array_index(warnings, TcWarning, i);
    if (warning.check != check)
      continue;
    if (warning.slice >= 0)
      g_string_append_printf(slices, "%s%d", count > 0 ? ", " : "", warning.slice + 1);
    count++;
  }
  if (count == 0)
    return;
  g_string_append_printf(text, "%s•  %s ", text->len > 0 ? "\n" : "", tc_check_message(check));
  if (slices->len > 0)
    g_string_append_printf(text, ngettext("See slice %s.", "See slices %s.", count), slices->str);
}

void tc_page_checks(TcPage *page) {
  tc_page_heading(page, _("Checks"));
  g_autoptr(GString) text = g_string_new(NULL);
  for (TcCheck check = 0; check < TC_N_CHECKS; check++)
    add_check(text, page->report->analysis->warnings, check);
  tc_page_paragraph(page, tc_page_style(page),
                    text->len > 0 ? text->str : _("The automatic checks found nothing to warn of."),
                    TC_PAGE_BOTTOM - FACT_HEIGHT);

  g_string_truncate(text, 0);
  add_quantity(text, page->report, TC_MASS_DIFFERENCE);
  add_quantity(text, page->report, TC_SV_DIFFERENCE);
  tc_page_paragraph(page, (TcTextStyle){.size = 6.8, .colour = page->ink.muted}, text->str,
                    TC_PAGE_BOTTOM);
}

void tc_page_methods(TcPage *page) {
  const char *conventions[] = {
      _("Volumes are sums of voxels over the slices, gaps between slices included. Papillary "
        "muscles and trabeculae count as cavity, and the septum as LV. Mass is the myocardium at "
        "ED × 1.05 g/mL. Body surface area is Mosteller’s."),
      _("ED and ES are the frames of largest and smallest LV, unless the input or a person named "
        "others. Peak rates are the steepest unsmoothed steps between frames; for filling, that "
        "is the higher of the early and the late peak."),
      _("Strain is the in-plane Lagrangian engineering strain from ED, taken from the motion field "
        "and averaged over the myocardium. It is far less reliable in a single segment than in "
        "the whole LV."),
      _("Wall thickness is measured at right angles to the wall’s mid-line. Bull’s-eyes show the "
        "16 AHA segments with the base outermost."),
  };
  tc_page_heading(page, _("Conventions and sources"));
  TcTextStyle style = {.size = 7.4, .colour = page->ink.text};
  for (gsize i = 0; i < G_N_ELEMENTS(conventions); i++)
    tc_page_paragraph(page, style, conventions[i], TC_PAGE_BOTTOM);
  if (isfinite(page->report->analysis->normals[TC_LV_EDV].low))
    for (TcSource source = 0; source < TC_N_SOURCES; source++)
      tc_page_paragraph(page, style, tc_source_describe(source), TC_PAGE_BOTTOM);
}
