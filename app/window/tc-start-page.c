#include "config.h"

#include "window/tc-start-page.h"

#include "model/tc-request.h"
#include "model/tc-signal.h"
#include "window/tc-application.h"

#define RECENT_STUDIES 4
#define STUDY_TYPE "application/x-tricine-study"

struct _TcStartPage {
  AdwBin parent;
  GMenu *menu;
  GtkListBox *recent;
};

G_DEFINE_FINAL_TYPE(TcStartPage, tc_start_page, ADW_TYPE_BIN)

void tc_start_page_remember(const char *path) {
  g_autofree char *uri = g_filename_to_uri(path, NULL, NULL);
  GtkRecentData data = {.mime_type = STUDY_TYPE,
                        .app_name = TC_APPLICATION_ID,
                        .app_exec = "tricine %f",
                        .is_private = TRUE};
  gtk_recent_manager_add_full(gtk_recent_manager_get_default(), uri, &data);
}

static int compare_ages(gconstpointer a, gconstpointer b) {
  return g_date_time_compare(gtk_recent_info_get_modified((GtkRecentInfo *)b),
                             gtk_recent_info_get_modified((GtkRecentInfo *)a));
}

static void add_recent(TcStartPage *self, const char *path, GDateTime *used) {
  g_autofree char *title = tc_path_get_title(path), *markup = g_markup_escape_text(title, -1);
  g_autoptr(GDateTime) local = g_date_time_to_local(used);
  g_autofree char *when = g_date_time_format(local, "%F %R"),
                  *place = g_filename_display_name(path);
  GtkWidget *row =
      g_object_new(ADW_TYPE_ACTION_ROW, "title", markup, "title-lines", 1, "activatable", TRUE,
                   "tooltip-text", place, "action-target", g_variant_new_bytestring(path),
                   "action-name", "win.open-recent", NULL);
  adw_action_row_add_suffix(ADW_ACTION_ROW(row),
                            g_object_new(GTK_TYPE_LABEL, "label", when, "css-classes",
                                         (const char *[]){"dim-label", "numeric", NULL}, NULL));
  gtk_list_box_append(self->recent, row);

  g_autoptr(GString) label = g_string_new(title);
  g_string_replace(label, "_", "__", 0);
  g_autoptr(GMenuItem) item = g_menu_item_new(label->str, NULL);
  g_menu_item_set_action_and_target_value(item, "win.open-recent", g_variant_new_bytestring(path));
  g_menu_append_item(self->menu, item);
}

static void list_recent(TcStartPage *self) {
  g_menu_remove_all(self->menu);
  for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(self->recent, 0));)
    gtk_list_box_remove(self->recent, GTK_WIDGET(row));
  GList *items =
      g_list_sort(gtk_recent_manager_get_items(gtk_recent_manager_get_default()), compare_ages);
  int count = 0;
  for (GList *item = items; item && count < RECENT_STUDIES; item = item->next) {
    g_autofree char *path = g_filename_from_uri(gtk_recent_info_get_uri(item->data), NULL, NULL);
    if (path && gtk_recent_info_has_application(item->data, TC_APPLICATION_ID) &&
        g_str_equal(gtk_recent_info_get_mime_type(item->data), STUDY_TYPE) &&
        gtk_recent_info_exists(item->data)) {
      add_recent(self, path, gtk_recent_info_get_modified(item->data));
      count++;
    }
  }
  g_list_free_full(items, (GDestroyNotify)gtk_recent_info_unref);
  gtk_widget_set_visible(GTK_WIDGET(self->recent), count > 0);
}

void tc_start_page_set_menu(TcStartPage *self, GMenu *menu) {
  self->menu = menu;
  tc_signal_follow(gtk_recent_manager_get_default(), "changed", list_recent, self);
  list_recent(self);
}

static void tc_start_page_class_init(TcStartPageClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  gtk_widget_class_set_template_from_resource(widget_class, TC_RESOURCES "ui/tc-start-page.ui");
  gtk_widget_class_bind_template_child(widget_class, TcStartPage, recent);
}

static void tc_start_page_init(TcStartPage *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
