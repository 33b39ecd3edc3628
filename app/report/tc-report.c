#include "report/tc-report.h"

#include "base/tc-error.h"
#include "config.h"
#include "draw/tc-charts.h"
#include "report/tc-report-file.h"
#include "report/tc-report-page.h"

#include <cairo-pdf.h>
#include <glib/gi18n.h>

#define PAGES 2
#define PLOT_HEIGHT 128.0
#define BULLSEYE_HEIGHT 152.0
#define SHEET_HEIGHT 520.0

static void begin_page(TcPage *page, int number) {
  const TcReport *report = page->report;
  TcTextStyle style = {15, page->ink.text, TRUE, .align_y = 1};
  double baseline = TC_PAGE_TOP + 17;
  const char *title = report->info->synthetic ? _("Synthetic phantom") : _("Cardiac cine MRI");
  double taken = tc_draw_text(page->cr, &style, TC_PAGE_LEFT, baseline, title).width + 20;
  style = (TcTextStyle){9.5, page->ink.text, FALSE, 1, 1, TC_PAGE_COLUMN - taken, 1};
  tc_draw_text(page->cr, &style, TC_PAGE_RIGHT, baseline - 1, report->title);
  page->y = baseline + 7;

  double foot = TC_PAGE_BOTTOM + 8;
  tc_page_rule(page, foot, page->ink.rule);
  style = (TcTextStyle){.size = 6.8, .colour = page->ink.muted};
  tc_draw_text(page->cr, &style, TC_PAGE_LEFT, foot + 4,
               _("For research only. Tricine is not a medical device."));
  g_autofree char *place =
      g_strdup_printf(_("Tricine %s  ·  Page %d of %d"), TC_VERSION, number, PAGES);
  style.align_x = 1;
  tc_draw_text(page->cr, &style, TC_PAGE_RIGHT, foot + 4, place);
}

static void draw_curves(TcPage *page) {
  const TcAnalysis *analysis = page->report->analysis;
  const TcPlot plots[] = {tc_volume_plot(analysis), tc_strain_plot(analysis)};
  TcInk ink = tc_ink(FALSE, 7.2);
  double width = (TC_PAGE_COLUMN - 20) / 2;
  tc_page_heading(page, _("Over the beat"));
  for (int i = 0; i < 2; i++)
    tc_draw_plot(page->cr, &ink,
                 (cairo_rectangle_t){TC_PAGE_LEFT + i * (width + 20), page->y, width, PLOT_HEIGHT},
                 &plots[i]);
  page->y += PLOT_HEIGHT - 2;
}

static void draw_bullseyes(TcPage *page) {
  const TcAnalysis *analysis = page->report->analysis;
  static const TcRegionalKind kinds[] = {TC_REGIONAL_ED_THICKNESS, TC_REGIONAL_THICKENING,
                                         TC_REGIONAL_CIRCUMFERENTIAL, TC_REGIONAL_RADIAL};
  tc_page_heading(page, _("AHA segments"));
  if (analysis->anatomy->turn == 0 || tc_anatomy_slice_of_segment(analysis->anatomy, 0) < 0) {
    tc_page_paragraph(page, tc_page_style(page),
                      _("Not available: the segments need three slices through the LV at ED, and "
                        "the RV insertion points."),
                      TC_PAGE_BOTTOM);
    return;
  }
  TcInk ink = tc_ink(FALSE, 6.8);
  int count = G_N_ELEMENTS(kinds);
  double width = TC_PAGE_COLUMN / count;
  for (int i = 0; i < count; i++) {
    TcBullseye bullseye = tc_regional_bullseye(analysis, kinds[i]);
    tc_draw_bullseye(page->cr, &ink,
                     (cairo_rectangle_t){TC_PAGE_LEFT + i * width, page->y, width, BULLSEYE_HEIGHT},
                     &bullseye);
  }
  page->y += BULLSEYE_HEIGHT - 2;
}

static void draw_pages(cairo_t *cr, const TcReport *report) {
  TcPage page = {.cr = cr, .ink = tc_ink(FALSE, 8), .report = report};
  begin_page(&page, 1);
  tc_page_facts(&page);
  tc_page_values(&page);
  draw_curves(&page);
  draw_bullseyes(&page);
  tc_page_checks(&page);
  cairo_show_page(cr);

  begin_page(&page, 2);
  tc_page_sheet(&page, SHEET_HEIGHT);
  tc_page_methods(&page);
  cairo_show_page(cr);
}

static cairo_status_t append_bytes(void *bytes, const unsigned char *data, unsigned length) {
  g_byte_array_append(bytes, data, length);
  return CAIRO_STATUS_SUCCESS;
}

GBytes *tc_report_render(const TcReport *report, GError **error) {
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  g_autoptr(cairo_surface_t) pdf =
      cairo_pdf_surface_create_for_stream(append_bytes, bytes, TC_PAGE_WIDTH, TC_PAGE_HEIGHT);
  cairo_pdf_surface_set_metadata(pdf, CAIRO_PDF_METADATA_CREATOR, "Tricine " TC_VERSION);
  g_autoptr(cairo_t) cr = cairo_create(pdf);
  draw_pages(cr, report);
  cairo_surface_finish(pdf);
  cairo_status_t status = cairo_status(cr) ? cairo_status(cr) : cairo_surface_status(pdf);
  if (status == CAIRO_STATUS_SUCCESS)
    return g_byte_array_free_to_bytes(g_steal_pointer(&bytes));
  g_set_error(error, TC_ERROR, TC_ERROR_FAILED, _("The report cannot be drawn: %s"),
              cairo_status_to_string(status));
  return NULL;
}

int tc_report_count_masks(const TcReview *review, TcMaskKind kind) {
  int count = 0;
  for (gsize i = 0; i < review->kinds->count; i++)
    count += review->kinds->u8[i] == kind;
  return count;
}

TcArray *tc_report_pick_images(const TcArray *cine, TcPhases phases) {
  g_autoptr(TcArray) pair = tc_array_new(cine->type, 2, cine->dims[1], cine->dims[2]);
  memcpy(tc_array_at(pair, 0), tc_array_at(cine, MAX(phases.ed, 0)), tc_array_bytes(pair) / 2);
  memcpy(tc_array_at(pair, 1), tc_array_at(cine, MAX(phases.es, 0)), tc_array_bytes(pair) / 2);
  return tc_array_magnitude(pair);
}

gboolean tc_report_save(TcStudy *study, const char *path, gboolean identify, GError **error) {
  g_autoptr(TcSnapshot) snapshot = tc_snapshot_new(study, error);
  if (!snapshot)
    return FALSE;
  g_autoptr(TcAnalysis) analysis = tc_analysis_new(&snapshot->heart);
  g_autoptr(GPtrArray) images = g_ptr_array_new_with_free_func((GDestroyNotify)tc_array_unref);
  for (int slice = 0; slice < snapshot->heart.geometry.slices; slice++) {
    g_autoptr(TcResult) result = tc_study_read_result(study, slice, error);
    if (!result)
      return FALSE;
    g_ptr_array_add(images, tc_report_pick_images(result->images, analysis->measurements.phases));
  }
  g_autofree char *title = g_filename_display_basename(tc_study_get_path(study));
  TcReport report = {
      title,    tc_study_get_info(study),         snapshot->review,          &snapshot->heart,
      analysis, tc_study_get_acceleration(study), (TcArray **)images->pdata, identify};
  g_autoptr(GBytes) pdf = tc_report_render(&report, error);
  return pdf && tc_report_write_file(path, ".pdf", pdf, error);
}
