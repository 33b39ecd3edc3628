#include "config.h"

#include "window/tc-application.h"

#include "resources/window-resources.h"
#include "ui/ui-resources.h"
#include "window/tc-window.h"

#include <glib-unix.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

static char *get_settings_path(void) {
  return g_build_filename(g_get_user_config_dir(), "tricine", "window.ini", NULL);
}

static void apply_style(gboolean light) {
  adw_style_manager_set_color_scheme(adw_style_manager_get_default(),
                                     light ? ADW_COLOR_SCHEME_FORCE_LIGHT
                                           : ADW_COLOR_SCHEME_FORCE_DARK);
}

/* Where it cannot be stored, the style only lasts until the window closes. */
static void change_style(GSimpleAction *action, GVariant *light, G_GNUC_UNUSED gpointer data) {
  g_simple_action_set_state(action, light);
  apply_style(g_variant_get_boolean(light));
  g_autofree char *path = get_settings_path(), *folder = g_path_get_dirname(path);
  g_autoptr(GKeyFile) settings = g_key_file_new();
  g_key_file_set_boolean(settings, "window", "light", g_variant_get_boolean(light));
  g_mkdir_with_parents(folder, 0700);
  g_key_file_save_to_file(settings, path, NULL);
}

static void show_about(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter,
                       gpointer application) {
  adw_show_about_window(gtk_application_get_active_window(application), "application-name",
                        "Tricine", "application-icon", TC_APPLICATION_ID, "version", TC_VERSION,
                        "developer-name", _("For research only. Not a medical device."), "comments",
                        _("Images, motion and masks from cardiac cine MRI."), "license-type",
                        GTK_LICENSE_GPL_3_0, NULL);
}

static void start_up(GApplication *application) {
  g_autofree char *path = get_settings_path();
  g_autoptr(GKeyFile) settings = g_key_file_new();
  gboolean light = g_key_file_load_from_file(settings, path, G_KEY_FILE_NONE, NULL) &&
                   g_key_file_get_boolean(settings, "window", "light", NULL);
  const GActionEntry entries[] = {
      {.name = "about", .activate = show_about},
      {.name = "light", .state = light ? "true" : "false", .change_state = change_style},
  };
  g_action_map_add_action_entries(G_ACTION_MAP(application), entries, G_N_ELEMENTS(entries),
                                  application);
  apply_style(light);
  gtk_window_set_default_icon_name(TC_APPLICATION_ID);
}

static void activate(GtkApplication *application, const char *path) {
  TcWindow *window = tc_window_new(application);
  if (path)
    tc_window_open_path(window, path);
  gtk_window_present(GTK_WINDOW(window));
}

static gboolean close_windows(gpointer application) {
  for (GList *windows; (windows = gtk_application_get_windows(application));)
    gtk_window_destroy(windows->data);
  return G_SOURCE_CONTINUE;
}

void tc_application_register_resources(void) {
  tc_ui_register_resource();
  tc_window_register_resource();
}

int tc_application_run(const char *path) {
  g_set_prgname(TC_APPLICATION_ID);
  g_set_application_name("Tricine");
  if (!gtk_init_check()) {
    g_printerr("tricine: %s\n",
               _("There is no display. The subcommands need none: see “tricine --help”."));
    return 1;
  }
  tc_application_register_resources();
  g_autoptr(AdwApplication) application =
      adw_application_new(TC_APPLICATION_ID, G_APPLICATION_NON_UNIQUE);
  g_signal_connect_after(application, "startup", G_CALLBACK(start_up), NULL);
  g_signal_connect(application, "activate", G_CALLBACK(activate), (gpointer)path);
  guint signals[] = {g_unix_signal_add(SIGINT, close_windows, application),
                     g_unix_signal_add(SIGTERM, close_windows, application)};
  int status = g_application_run(G_APPLICATION(application), 0, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(signals); i++)
    g_source_remove(signals[i]);

  /* The window is off the screen while its study is still being saved. */
  gdk_display_flush(gdk_display_get_default());
  tc_jobs_finish();
  return status;
}
