/* What an empty window offers, and the list of recent studies. */
#pragma once

#include <adwaita.h>

#define TC_TYPE_START_PAGE (tc_start_page_get_type())
G_DECLARE_FINAL_TYPE(TcStartPage, tc_start_page, TC, START_PAGE, AdwBin)

/* Keeps the recent studies in `menu` too. It outlives the page. */
void tc_start_page_set_menu(TcStartPage *self, GMenu *menu);

/* Only the path is recorded. */
void tc_start_page_remember(const char *path);
