#include "report/tc-report-page.h"

TcTextStyle tc_page_style(const TcPage *page) {
  return (TcTextStyle){.size = page->ink.font_size, .colour = page->ink.text};
}

void tc_page_rule(const TcPage *page, double y, TcColour colour) {
  tc_set_colour(page->cr, colour, 1);
  cairo_rectangle(page->cr, TC_PAGE_LEFT, y, TC_PAGE_COLUMN, 0.5);
  cairo_fill(page->cr);
}

void tc_page_heading(TcPage *page, const char *text) {
  TcTextStyle style = {.size = 9.5, .colour = page->ink.text, .bold = TRUE};
  tc_draw_text(page->cr, &style, TC_PAGE_LEFT, page->y + 9, text);
  tc_page_rule(page, page->y + 22, page->ink.muted);
  page->y += 27;
}

void tc_page_paragraph(TcPage *page, TcTextStyle style, const char *text, double bottom) {
  style.width = TC_PAGE_COLUMN;
  while (style.size > 4 && page->y + tc_measure_text(page->cr, &style, text).height > bottom)
    style.size *= 0.95;
  page->y += tc_draw_text(page->cr, &style, TC_PAGE_LEFT, page->y, text).height + 3;
}
