/* The measurements in a GtkGrid, each beside its normal range. */
#pragma once

#include "measure/tc-analysis.h"

#include <gtk/gtk.h>

/* Fills an empty grid with its labels. */
void tc_value_table_build(GtkGrid *grid);

/* `analysis` may be NULL. */
void tc_value_table_show(GtkGrid *grid, const TcAnalysis *analysis);

/* One value in a label, marked where it is outside its range. */
void tc_value_label_show(GtkLabel *label, const TcAnalysis *analysis, TcQuantity quantity);
