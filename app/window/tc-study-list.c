#include "window/tc-study-list.h"

#include "model/tc-signal.h"
#include "window/tc-application.h"

#include <glib/gi18n.h>
#include <math.h>

struct _TcStudyList {
  GtkBox parent;
  TcLibrary *library;
  TcSession *session;
  GtkSorter *sorter;
  GtkFilter *filter;
  GtkSingleSelection *selection;
  TcDocument *followed; /* weak */
  gboolean following;   /* the selection is being moved to the study in view */

  GtkEditable *search;
  GtkDropDown *order;
  GtkListView *list;
};

G_DEFINE_FINAL_TYPE(TcStudyList, tc_study_list, GTK_TYPE_BOX)

enum {
  TITLE,
  STATUS,
  DETAILS,
  WARNINGS
};

void tc_status_label_show(GtkWidget *label, TcStatus status) {
  gtk_label_set_text(GTK_LABEL(label), tc_status_describe(status));
  gtk_widget_set_css_classes(label, (const char *[]){"status", tc_status_to_string(status), NULL});
}

static GtkWidget *get_cell(GtkGrid *row, int cell) {
  return gtk_grid_get_child_at(row, cell % 2, cell / 2);
}

static void show_entry(GtkGrid *row, TcEntry *entry) {
  const TcSummary *summary = entry->summary;
  gtk_label_set_text(GTK_LABEL(get_cell(row, TITLE)), tc_entry_get_title(entry));
  tc_status_label_show(get_cell(row, STATUS), summary->status);
  gtk_label_set_text(GTK_LABEL(get_cell(row, STATUS)), tc_entry_describe_state(entry));

  g_autoptr(GString) details = g_string_new(NULL);
  g_autofree char *ef = tc_quantity_format(TC_LV_EF, summary->lv_ef_percent);
  if (entry->state == TC_ENTRY_READY)
    g_string_printf(details, isnan(summary->lv_ef_percent) ? _("EF %s") : _("EF %s%%"), ef);
  if (summary->study_date)
    g_string_append_printf(details, " · %s", summary->study_date);
  gtk_label_set_text(GTK_LABEL(get_cell(row, DETAILS)),
                     entry->problem ? entry->problem : details->str);

  g_autofree char *warnings =
      g_strdup_printf(ngettext("%d warning", "%d warnings", summary->warnings), summary->warnings);
  gtk_label_set_text(GTK_LABEL(get_cell(row, WARNINGS)), summary->warnings > 0 ? warnings : "");
  g_autofree char *tip =
      g_strjoin("\n", entry->name, entry->problem ? entry->problem : summary->flag_comment, NULL);
  gtk_widget_set_tooltip_text(GTK_WIDGET(row), tip);
}

static void make_row(G_GNUC_UNUSED GtkListItemFactory *factory, GtkListItem *item) {
  static const char *const styles[] = {"heading", "status", "details", "warnings"};
  GtkGrid *row = g_object_new(GTK_TYPE_GRID, "column-spacing", 6, "row-spacing", 2, NULL);
  for (int cell = TITLE; cell <= WARNINGS; cell++) {
    gboolean left = cell % 2 == 0;
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "hexpand", left, "halign",
                                    left ? GTK_ALIGN_START : GTK_ALIGN_END, "ellipsize",
                                    left ? PANGO_ELLIPSIZE_END : PANGO_ELLIPSIZE_NONE, NULL);
    gtk_widget_add_css_class(label, styles[cell]);
    gtk_grid_attach(row, label, cell % 2, cell / 2, 1, 1);
  }
  gtk_list_item_set_child(item, GTK_WIDGET(row));
}

static void bind_row(G_GNUC_UNUSED GtkListItemFactory *factory, GtkListItem *item) {
  tc_signal_follow(gtk_list_item_get_item(item), "changed", show_entry,
                   gtk_list_item_get_child(item));
  show_entry(GTK_GRID(gtk_list_item_get_child(item)), gtk_list_item_get_item(item));
}

static void unbind_row(G_GNUC_UNUSED GtkListItemFactory *factory, GtkListItem *item) {
  g_signal_handlers_disconnect_by_data(gtk_list_item_get_item(item), gtk_list_item_get_child(item));
}

static int compare(gconstpointer a, gconstpointer b, gpointer data) {
  return tc_entry_compare((TcEntry *)a, (TcEntry *)b,
                          gtk_drop_down_get_selected(TC_STUDY_LIST(data)->order));
}

static gboolean matches(gpointer entry, gpointer data) {
  return tc_entry_matches(entry, gtk_editable_get_text(TC_STUDY_LIST(data)->search));
}

static TcDocument *get_wanted(TcStudyList *self) {
  return self->session->opening ? self->session->opening : self->session->document;
}

static void follow_session(TcStudyList *self) {
  TcDocument *document = get_wanted(self);
  g_set_weak_pointer(&self->followed, document);
  GListModel *rows = G_LIST_MODEL(self->selection);
  guint found = GTK_INVALID_LIST_POSITION;
  for (guint i = 0; document && i < g_list_model_get_n_items(rows); i++) {
    g_autoptr(TcEntry) entry = g_list_model_get_item(rows, i);
    found = tc_entry_is_for(entry, document) ? i : found;
  }
  self->following = TRUE;
  gtk_single_selection_set_selected(self->selection, found);
  self->following = FALSE;
}

static void on_session_changed(TcStudyList *self) {
  if (!self->followed || self->followed != get_wanted(self))
    follow_session(self);
}

static void refresh(TcStudyList *self) {
  self->following = TRUE;
  gtk_sorter_changed(self->sorter, GTK_SORTER_CHANGE_DIFFERENT);
  gtk_filter_changed(self->filter, GTK_FILTER_CHANGE_DIFFERENT);
  follow_session(self);
}

static void on_selected(TcStudyList *self) {
  TcEntry *entry = gtk_single_selection_get_selected_item(self->selection);
  if (entry && !self->following)
    tc_library_open(self->library, entry);
}

static gboolean open_row(TcStudyList *self, gint64 row) {
  if (row < 0 || row >= g_list_model_get_n_items(G_LIST_MODEL(self->selection)))
    return FALSE;
  gtk_single_selection_set_selected(self->selection, row);
  gtk_widget_activate_action(GTK_WIDGET(self->list), "list.scroll-to-item", "u", (guint)row);
  return TRUE;
}

gboolean tc_study_list_step(TcStudyList *self, int step) {
  guint selected = gtk_single_selection_get_selected(self->selection);
  for (gint64 row = selected == GTK_INVALID_LIST_POSITION ? 0 : (gint64)selected + step; row >= 0;
       row += step) {
    g_autoptr(TcEntry) entry = g_list_model_get_item(G_LIST_MODEL(self->selection), row);
    if (!entry || entry->state != TC_ENTRY_FAILED)
      return open_row(self, row);
  }
  return FALSE;
}

void tc_study_list_open_first(TcStudyList *self) {
  gtk_editable_set_text(self->search, "");
  refresh(self);
  if (!gtk_single_selection_get_selected_item(self->selection))
    tc_study_list_step(self, 1);
}

void tc_study_list_set_library(TcStudyList *self, TcLibrary *library, TcSession *session) {
  self->library = g_object_ref(library);
  self->session = g_object_ref(session);
  self->sorter = GTK_SORTER(gtk_custom_sorter_new(compare, self, NULL));
  self->filter = GTK_FILTER(gtk_custom_filter_new(matches, self, NULL));
  GtkSortListModel *sorted =
      gtk_sort_list_model_new(g_object_ref(tc_library_get_entries(library)), self->sorter);
  g_autoptr(GtkFilterListModel) found =
      gtk_filter_list_model_new(G_LIST_MODEL(sorted), self->filter);
  g_autoptr(GtkSingleSelection) selection = g_object_new(
      GTK_TYPE_SINGLE_SELECTION, "autoselect", FALSE, "can-unselect", TRUE, "model", found, NULL);
  self->selection = selection;
  gtk_list_view_set_model(self->list, GTK_SELECTION_MODEL(selection));
  tc_signal_follow(selection, "notify::selected-item", on_selected, self);
  tc_signal_follow(self->order, "notify::selected", refresh, self);
  tc_signal_follow(self->search, "search-changed", refresh, self);
  tc_signal_follow(session, "changed", on_session_changed, self);
}

static void tc_study_list_finalize(GObject *object) {
  g_clear_weak_pointer(&TC_STUDY_LIST(object)->followed);
  g_clear_object(&TC_STUDY_LIST(object)->library);
  g_clear_object(&TC_STUDY_LIST(object)->session);
  G_OBJECT_CLASS(tc_study_list_parent_class)->finalize(object);
}

static void tc_study_list_class_init(TcStudyListClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = tc_study_list_finalize;
  gtk_widget_class_set_template_from_resource(widget_class, TC_RESOURCES "ui/tc-study-list.ui");
  gtk_widget_class_bind_template_child(widget_class, TcStudyList, search);
  gtk_widget_class_bind_template_child(widget_class, TcStudyList, order);
  gtk_widget_class_bind_template_child(widget_class, TcStudyList, list);
  gtk_widget_class_bind_template_callback(widget_class, make_row);
  gtk_widget_class_bind_template_callback(widget_class, bind_row);
  gtk_widget_class_bind_template_callback(widget_class, unbind_row);
}

static void tc_study_list_init(TcStudyList *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
