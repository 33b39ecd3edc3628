#include "window/tc-value-table.h"

#include "draw/tc-colour.h"

#include <glib/gi18n.h>
#include <math.h>

#define LAST_PAIRED TC_LV_FILLING_PER_EDV /* up to here, the RV has each quantity too */

enum {
  NAME,
  LV_VALUE,
  LV_RANGE,
  RV_VALUE,
  RV_RANGE
};

/* A row that is not `always` there is left out while it is unknown. */
static const struct {
  const char *name;
  TcQuantity quantity;
  gboolean always, starts_group;
} rows[] = {
    {N_("EDV"), TC_LV_EDV, TRUE, FALSE},
    {N_("ESV"), TC_LV_ESV, TRUE, FALSE},
    {N_("SV"), TC_LV_SV, TRUE, FALSE},
    {N_("EF"), TC_LV_EF, TRUE, FALSE},
    {N_("CO"), TC_LV_CO, TRUE, FALSE},
    {N_("Mass"), TC_LV_MASS, TRUE, FALSE},
    {N_("EDVi"), TC_LV_EDV_INDEX, FALSE, TRUE},
    {N_("ESVi"), TC_LV_ESV_INDEX, FALSE, FALSE},
    {N_("SVi"), TC_LV_SV_INDEX, FALSE, FALSE},
    {N_("CI"), TC_LV_CO_INDEX, FALSE, FALSE},
    {N_("Mass"), TC_LV_MASS_INDEX, FALSE, FALSE},
    {N_("PER"), TC_LV_EJECTION_RATE, FALSE, TRUE},
    {N_("PFR"), TC_LV_FILLING_RATE, FALSE, FALSE},
    {N_("PER"), TC_LV_EJECTION_PER_EDV, FALSE, FALSE},
    {N_("PFR"), TC_LV_FILLING_PER_EDV, FALSE, FALSE},
    {N_("GCS"), TC_LV_CIRCUMFERENTIAL_STRAIN, TRUE, TRUE},
    {N_("GRS"), TC_LV_RADIAL_STRAIN, TRUE, FALSE},
    {N_("Wall"), TC_LV_WALL_THICKNESS, FALSE, FALSE},
};

static GtkWidget *add_cell(GtkGrid *grid, int column, int row, const char *style) {
  GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "xalign", column % 2 ? 1.0 : 0.0, "hexpand",
                                  column % 2, "valign", GTK_ALIGN_BASELINE, NULL);
  gtk_widget_add_css_class(label, style);
  if (row > 0 && rows[row - 1].starts_group)
    gtk_widget_set_margin_top(label, 8);
  gtk_grid_attach(grid, label, column, row, 1, 1);
  return label;
}

void tc_value_table_build(GtkGrid *grid) {
  const char *headings[] = {"", tc_label_name(TC_LABEL_LV), _("Normal"), tc_label_name(TC_LABEL_RV),
                            _("Normal")};
  for (int column = NAME; column <= RV_RANGE; column++)
    gtk_label_set_text(GTK_LABEL(add_cell(grid, column, 0, column % 2 ? "heading" : "range")),
                       headings[column]);
  for (gsize i = 0; i < G_N_ELEMENTS(rows); i++) {
    g_autofree char *markup =
        g_markup_printf_escaped("%s <span size='smaller' alpha='60%%'>%s</span>", _(rows[i].name),
                                tc_quantity_unit(rows[i].quantity));
    g_object_set(add_cell(grid, NAME, i + 1, "name"), "label", markup, "use-markup", TRUE,
                 "tooltip-text", tc_quantity_name(rows[i].quantity), NULL);
    for (int column = LV_VALUE; column <= RV_RANGE; column++)
      add_cell(grid, column, i + 1, column % 2 ? "numeric" : "range");
  }
}

void tc_value_label_show(GtkLabel *label, const TcAnalysis *analysis, TcQuantity quantity) {
  double value = analysis ? analysis->measurements.values[quantity] : NAN;
  int side = analysis ? tc_normal_compare(analysis->normals[quantity], value) : 0;
  g_autofree char *number = tc_quantity_format(quantity, value);
  g_autofree char *text = g_strconcat(side < 0 ? "↓" : side > 0 ? "↑" : "", number, NULL);
  gtk_label_set_text(label, text);
  gtk_widget_set_tooltip_text(GTK_WIDGET(label), tc_quantity_name(quantity));
  (side ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(GTK_WIDGET(label), "warning");
}

static void show_range(GtkLabel *label, TcNormal normal) {
  g_autofree char *text = tc_normal_format(normal);
  gtk_label_set_text(label, text);
  gtk_widget_set_tooltip_text(GTK_WIDGET(label), *text ? tc_source_describe(normal.source) : NULL);
}

void tc_value_table_show(GtkGrid *grid, const TcAnalysis *analysis) {
  gboolean has_ranges = analysis && !isnan(analysis->normals[TC_LV_EF].low);
  for (int row = 0; row <= (int)G_N_ELEMENTS(rows); row++) {
    TcQuantity quantity = rows[MAX(row - 1, 0)].quantity;
    gboolean shown = row == 0 || rows[row - 1].always ||
                     (analysis && !isnan(analysis->measurements.values[quantity]));
    for (int column = NAME; column <= RV_RANGE; column++) {
      GtkWidget *cell = gtk_grid_get_child_at(grid, column, row);
      gboolean is_range = column == LV_RANGE || column == RV_RANGE;
      gtk_widget_set_visible(cell, shown && (has_ranges || !is_range));
      if (row == 0 || column == NAME || (column >= RV_VALUE && quantity > LAST_PAIRED))
        continue;
      TcQuantity own = quantity + (column >= RV_VALUE ? TC_RV_EDV : 0);
      if (!is_range)
        tc_value_label_show(GTK_LABEL(cell), analysis, own);
      else if (has_ranges)
        show_range(GTK_LABEL(cell), analysis->normals[own]);
    }
  }
}
