/* What the parts of the report share: a page that is filled from the top down, in points. */
#pragma once

#include "draw/tc-text.h"
#include "report/tc-report.h"

#define TC_PAGE_WIDTH 595.28
#define TC_PAGE_HEIGHT 841.89
#define TC_PAGE_LEFT 42.0
#define TC_PAGE_TOP 38.0
#define TC_PAGE_BOTTOM (TC_PAGE_HEIGHT - 50)
#define TC_PAGE_COLUMN (TC_PAGE_WIDTH - 2 * TC_PAGE_LEFT)
#define TC_PAGE_RIGHT (TC_PAGE_LEFT + TC_PAGE_COLUMN)

typedef struct {
  cairo_t *cr;
  TcInk ink;
  const TcReport *report;
  double y; /* where the next thing goes */
} TcPage;

TcTextStyle tc_page_style(const TcPage *page);

/* A line across the column at `y`. */
void tc_page_rule(const TcPage *page, double y, TcColour colour);

/* These move `y` down. A paragraph's type shrinks until it ends above `bottom`. */
void tc_page_heading(TcPage *page, const char *text);
void tc_page_paragraph(TcPage *page, TcTextStyle style, const char *text, double bottom);

/* The parts. */
void tc_page_values(TcPage *page);
void tc_page_sheet(TcPage *page, double height);
void tc_page_facts(TcPage *page);
void tc_page_checks(TcPage *page);
void tc_page_methods(TcPage *page);
