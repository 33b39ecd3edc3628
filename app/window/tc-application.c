#include "config.h"

#include "window/tc-application.h"

#include "resources/window-resources.h"
#include "ui/ui-resources.h"
#include "window/tc-settings.h"
#include "window/tc-window.h"

#include <glib-unix.h>
#include <glib/gi18n.h>

static void apply_style(GSettings *settings) {
  adw_style_manager_set_color_scheme(adw_style_manager_get_default(),
                                     g_settings_get_boolean(settings, "light")
                                         ? ADW_COLOR_SCHEME_FORCE_LIGHT
                                         : ADW_COLOR_SCHEME_FORCE_DARK);
}

static void show_about(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter,
                       gpointer application) {
  adw_show_about_window(gtk_application_get_active_window(application), "application-name",
                        "Tricine", "application-icon", TC_APPLICATION_ID, "version", TC_VERSION,
                        "developer-name", _("For research only. Not a medical device."), "comments",
                        _("Images, motion and masks from cardiac cine MRI."), "license-type",
                        GTK_LICENSE_GPL_3_0, NULL);
}

typedef struct {
  GSettings *settings;
  const char *path;
} Launch;

static void start_up(GApplication *application, const Launch *launch) {
  const GActionEntry about = {.name = "about", .activate = show_about};
  g_action_map_add_action_entries(G_ACTION_MAP(application), &about, 1, application);
  g_autoptr(GAction) light = g_settings_create_action(launch->settings, "light");
  g_action_map_add_action(G_ACTION_MAP(application), light);
  g_signal_connect(launch->settings, "changed::light", G_CALLBACK(apply_style), NULL);
  apply_style(launch->settings);
  gtk_window_set_default_icon_name(TC_APPLICATION_ID);
}

static void remember_size(GtkWindow *window, GSettings *settings) {
  int width, height;
  gtk_window_get_default_size(window, &width, &height);
  g_settings_set_int(settings, "width", CLAMP(width, 1, 16384));
  g_settings_set_int(settings, "height", CLAMP(height, 1, 16384));
  g_settings_set_boolean(settings, "maximized", gtk_window_is_maximized(window));
}

static void activate(GtkApplication *application, const Launch *launch) {
  TcWindow *window = tc_window_new(application);
  GSettings *settings = launch->settings;
  g_object_set(window, "default-width", g_settings_get_int(settings, "width"), "default-height",
               g_settings_get_int(settings, "height"), "maximized",
               g_settings_get_boolean(settings, "maximized"), NULL);
  g_signal_connect(window, "unmap", G_CALLBACK(remember_size), settings);
  if (launch->path)
    tc_window_open_path(window, launch->path);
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
  g_autoptr(GError) error = NULL;
  g_autoptr(GSettings) settings = tc_settings_open(&error);
  if (!settings) {
    g_printerr("tricine: %s\n", error->message);
    return 1;
  }
  Launch launch = {settings, path};
  tc_application_register_resources();
  g_autoptr(AdwApplication) application =
      adw_application_new(TC_APPLICATION_ID, G_APPLICATION_NON_UNIQUE);
  g_signal_connect_after(application, "startup", G_CALLBACK(start_up), &launch);
  g_signal_connect(application, "activate", G_CALLBACK(activate), &launch);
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
