#include "window/tc-keys.h"

#include <glib/gi18n.h>

/* With neither action nor keys it heads a group; with no action it is a use of the mouse. */
typedef struct {
  const char *title;
  const char *action;
  const char *keys; /* with a space between */
} Shortcut;

static const Shortcut shortcuts[] = {
    {N_("Moving About"), NULL, NULL},
    {N_("Play or pause"), "win.playing", "space p"},
    {N_("Previous frame"), "win.previous-frame", "Left"},
    {N_("Next frame"), "win.next-frame", "Right"},
    {N_("Slice towards the base"), "win.towards-base", "Up"},
    {N_("Slice towards the apex"), "win.towards-apex", "Down"},
    {N_("End-diastole"), "win.go-to-ed", "d"},
    {N_("End-systole"), "win.go-to-es", "s"},
    {N_("Least confident slice"), "win.go-to-doubt", "u"},
    {N_("One slice or all"), "win.toggle-stack", "v"},
    {N_("Next long-axis view"), "win.next-long-axis", "x"},

    {N_("Looking"), NULL, NULL},
    {N_("Fit to the heart"), "win.framing::heart", "f"},
    {N_("Whole image"), "win.framing::image", "<Shift>f"},
    {N_("Zoom in"), "win.zoom-in", "<Control>plus <Control>equal"},
    {N_("Zoom out"), "win.zoom-out", "<Control>minus"},
    {N_("Reset the grey window"), "win.reset-grey", "w"},
    {N_("Hide the overlays"), "win.hide-overlays", "h"},
    {N_("Outline or fill"), "win.fill", "o"},
    {N_("Study list"), "win.show-list", "F9"},
    {N_("Measurements"), "win.show-panel", "<Control>F9"},

    {N_("Cascade and Motion"), NULL, NULL},
    {N_("Previous iteration"), "win.previous-iteration", "comma"},
    {N_("Next iteration"), "win.next-iteration", "period"},
    {N_("Flick to the reference"), "win.flick", "r"},
    {N_("Compare two iterations"), "win.layout::compare", "c"},
    {N_("Deformed grid"), "win.grid", "g"},
    {N_("Arrows"), "win.arrows", "a"},
    {N_("Jacobian map"), "win.toggle-jacobian", "j"},
    {N_("Track a point"), "win.tool::track", "t"},
    {N_("Line against time"), "win.tool::line", "i"},

    {N_("Mouse"), NULL, NULL},
    {N_("Slice"), NULL, N_("Wheel")},
    {N_("Frame"), NULL, N_("Shift and wheel")},
    {N_("Zoom"), NULL, N_("Ctrl and wheel")},
    {N_("Grey window"), NULL, N_("Right drag")},
    {N_("Pan"), NULL, N_("Middle drag, or left drag with no tool")},
    {N_("Erase"), NULL, N_("Shift and left drag")},

    {N_("Tools"), NULL, NULL},
    {N_("Paint the RV"), "win.paint-rv", "1 KP_1"},
    {N_("Paint the myocardium"), "win.paint-myocardium", "2 KP_2"},
    {N_("Paint the LV"), "win.paint-lv", "3 KP_3"},
    {N_("Brush"), "win.tool::brush", "b"},
    {N_("Eraser"), "win.tool::eraser", "e"},
    {N_("Lasso"), "win.tool::lasso", "l"},
    {N_("Nudge an edge"), "win.tool::nudge", "n"},
    {N_("Smaller brush"), "win.smaller-brush", "bracketleft minus"},
    {N_("Larger brush"), "win.larger-brush", "bracketright plus"},
    {N_("Cancel the stroke, or leave the tool"), "win.escape", "Escape"},

    {N_("Correcting"), NULL, NULL},
    {N_("Undo"), "win.undo", "<Control>z"},
    {N_("Redo"), "win.redo", "<Control><Shift>z <Control>y"},
    {N_("Copy the mask"), "win.copy", "<Control>c"},
    {N_("Paste the mask"), "win.paste", "<Control>v"},
    {N_("Clear the structure"), "win.clear", "Delete"},
    {N_("Clear all structures"), "win.clear-all", "<Shift>Delete"},
    {N_("Smooth"), "win.smooth", "m"},
    {N_("Spread the corrections"), "win.spread", "<Control>r"},
    {N_("Make this frame ED"), "win.make-ed", "<Control><Shift>d"},
    {N_("Make this frame ES"), "win.make-es", "<Control><Shift>s"},

    {N_("Studies"), NULL, NULL},
    {N_("Open a file"), "win.open", "<Control>o"},
    {N_("Open a folder"), "win.open-folder", "<Control><Shift>o"},
    {N_("Save"), "win.save", "<Control>s"},
    {N_("Export"), "win.export", "<Control>e"},
    {N_("Save the report"), "win.save-report", "<Control>p"},
    {N_("Previous study"), "win.previous-study", "Page_Up"},
    {N_("Next study"), "win.next-study", "Page_Down"},
    {N_("Approve and go on"), "win.approve-and-go-on", "<Control>Return <Control>KP_Enter"},
    {N_("Flag"), "win.flag", "<Control><Shift>f"},

    {N_("General"), NULL, NULL},
    {N_("Keyboard shortcuts"), "win.show-shortcuts", "<Control>question"},
    {N_("Close the study"), "win.close", "<Control>w"},
    {N_("Quit"), "win.quit", "<Control>q"},
};

static void add_property(GString *xml, const char *name, const char *value) {
  g_autofree char *element =
      g_markup_printf_escaped("<property name='%s'>%s</property>", name, value);
  g_string_append(xml, element);
}

/* GTK 4.8 can only make this window from XML. */
static char *describe_shortcuts(void) {
  GString *xml = g_string_new("<interface><object class='GtkShortcutsWindow' id='window'><child>"
                              "<object class='GtkShortcutsSection' id='section'>");
  /* Paging after each group that is added would shuffle them, so it is done once, afterwards. */
  add_property(xml, "max-height", "1000");
  for (gsize i = 0; i < G_N_ELEMENTS(shortcuts); i++) {
    const Shortcut *shortcut = &shortcuts[i];
    if (!shortcut->keys && i > 0)
      g_string_append(xml, "</object></child>");
    g_string_append_printf(xml, "<child><object class='GtkShortcuts%s'>",
                           shortcut->keys ? "Shortcut" : "Group");
    add_property(xml, "title", _(shortcut->title));
    if (!shortcut->keys)
      continue;
    g_autoptr(GString) keys = g_string_new(shortcut->keys);
    if (strstr(keys->str, "KP_"))
      g_string_truncate(keys, strcspn(keys->str, " "));
    if (!shortcut->action)
      add_property(xml, "shortcut-type", "gesture");
    add_property(xml, shortcut->action ? "accelerator" : "subtitle",
                 shortcut->action ? keys->str : _(shortcut->keys));
    g_string_append(xml, "</object></child>");
  }
  return g_string_free(
      g_string_append(xml, "</object></child></object></child></object></interface>"), FALSE);
}

/* Made when it is asked for, since that takes longer than showing the first image. */
static void show_shortcuts(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *none,
                           gpointer parent) {
  g_autofree char *xml = describe_shortcuts();
  g_autoptr(GtkBuilder) builder = gtk_builder_new_from_string(xml, -1);
  g_object_set(gtk_builder_get_object(builder, "section"), "max-height", 12, NULL);
  GObject *window = gtk_builder_get_object(builder, "window");
  g_object_set(window, "title", _("Shortcuts"), "transient-for", parent, "modal", TRUE,
               "destroy-with-parent", TRUE, NULL);
  gtk_window_present(GTK_WINDOW(window));
}

/* Shortcuts come before the focused widget, so that they still work after a click on a control.
 * Text fields are the exception. */
static gboolean offer_to_text(GtkEventControllerKey *controller, G_GNUC_UNUSED guint key,
                              G_GNUC_UNUSED guint code, G_GNUC_UNUSED GdkModifierType state,
                              GtkWindow *window) {
  GtkWidget *focus = gtk_window_get_focus(window);
  return focus && GTK_IS_TEXT(focus) && gtk_event_controller_key_forward(controller, focus);
}

void tc_keys_install(TcWindow *window) {
  GtkApplication *application = gtk_window_get_application(GTK_WINDOW(window));
  for (gsize i = 0; i < G_N_ELEMENTS(shortcuts); i++) {
    g_auto(GStrv) keys = shortcuts[i].action ? g_strsplit(shortcuts[i].keys, " ", -1) : NULL;
    if (keys)
      gtk_application_set_accels_for_action(application, shortcuts[i].action, (const char **)keys);
  }
  const GActionEntry entry = {.name = "show-shortcuts", .activate = show_shortcuts};
  g_action_map_add_action_entries(G_ACTION_MAP(window), &entry, 1, window);

  GtkEventController *controller = gtk_event_controller_key_new();
  gtk_event_controller_set_propagation_phase(controller, GTK_PHASE_CAPTURE);
  g_signal_connect(controller, "key-pressed", G_CALLBACK(offer_to_text), window);
  gtk_widget_add_controller(GTK_WIDGET(window), controller);
}
