#include "window/tc-viewer.h"

#include "model/tc-signal.h"
#include "window/tc-application.h"
#include "window/tc-strips.h"

#include <glib/gi18n.h>
#include <math.h>

struct _TcViewer {
  GtkBox parent;
  TcSession *session;
  int listed[3]; /* the first and last iteration that have buttons, and whether the reference has */

  TcCanvas *canvas;
  TcSketch *frame_strip, *slice_strip;
  GtkButton *play_button;
  GtkWidget *iteration_box, *against_button, *speed_label, *size_label;
  GtkAdjustment *brush_size;
  GMenu *against_menu;
};

G_DEFINE_FINAL_TYPE(TcViewer, tc_viewer, GTK_TYPE_BOX)

static void add_iteration(TcViewer *self, const TcContents *contents, int iteration) {
  g_autofree char *name = tc_contents_name_iteration(contents, iteration);
  g_autofree char *number = g_strdup_printf("%d", iteration);
  gboolean numbered = iteration > 0 && iteration != TC_ITERATION_LAST;
  GtkWidget *button =
      gtk_toggle_button_new_with_label(numbered                                ? number
                                       : iteration == TC_ITERATION_VIEW_SHARED ? _("Shared")
                                                                               : name);
  gtk_widget_set_tooltip_text(button, name);
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "i", iteration);
  gtk_actionable_set_action_name(GTK_ACTIONABLE(button), "win.iteration");
  gtk_box_append(GTK_BOX(self->iteration_box), button);

  g_autoptr(GMenuItem) item = g_menu_item_new(name, NULL);
  g_menu_item_set_action_and_target(item, "win.other-iteration", "i", iteration);
  g_menu_append_item(self->against_menu, item);
}

static void list_iterations(TcViewer *self, const TcContents *contents) {
  const int wanted[] = {tc_contents_clamp_iteration(contents, TC_ITERATION_ZERO_FILLED),
                        contents->iterations, contents->has_reference};
  if (memcmp(wanted, self->listed, sizeof wanted) == 0)
    return;
  memcpy(self->listed, wanted, sizeof wanted);
  for (GtkWidget *child; (child = gtk_widget_get_first_child(self->iteration_box));)
    gtk_box_remove(GTK_BOX(self->iteration_box), child);
  g_menu_remove_all(self->against_menu);
  for (int iteration = wanted[0]; iteration < contents->iterations; iteration++)
    add_iteration(self, contents, iteration);
  add_iteration(self, contents, TC_ITERATION_LAST);
  if (contents->has_reference)
    add_iteration(self, contents, TC_ITERATION_REFERENCE);
}

/* Setting a label lays the window out again, even if it is the same. */
static void set_label(GtkWidget *label, const char *text) {
  if (!g_str_equal(gtk_label_get_text(GTK_LABEL(label)), text))
    gtk_label_set_text(GTK_LABEL(label), text);
}

static void on_changed(TcViewer *self) {
  TcScene scene = tc_session_get_scene(self->session);
  if (!scene.contents)
    return;
  const TcViewState *view = scene.view;
  list_iterations(self, scene.contents);
  gtk_widget_set_visible(self->against_button, view->layout == TC_PANES_COMPARE);
  gtk_widget_set_visible(GTK_WIDGET(self->slice_strip),
                         view->layout != TC_PANES_STACK && scene.contents->geometry.slices > 1);
  g_autofree char *speed = g_strdup_printf("%g×", view->speed / 100.0);
  set_label(self->speed_label, speed);
  gboolean in_mm = isfinite(scene.contents->geometry.spacing_mm[0]);
  g_autofree char *size = g_strdup_printf(in_mm ? _("%d\nmm") : _("%d\npx"), view->brush_size);
  set_label(self->size_label, size);
}

static void show_playing(TcViewer *self) {
  gtk_button_set_icon_name(self->play_button, self->session->view->playing
                                                  ? "media-playback-pause-symbolic"
                                                  : "media-playback-start-symbolic");
}

static void on_switched(TcViewer *self) {
  gtk_widget_grab_focus(GTK_WIDGET(self->canvas));
}

void tc_viewer_set_session(TcViewer *self, TcSession *session) {
  self->session = g_object_ref(session);
  tc_canvas_set_session(self->canvas, session);
  tc_sketch_set_up(self->frame_strip, session, &tc_frame_strip);
  tc_sketch_set_up(self->slice_strip, session, &tc_slice_strip);
  GBindingFlags flags = G_BINDING_BIDIRECTIONAL | G_BINDING_SYNC_CREATE;
  g_object_bind_property(session->view, "brush-size", self->brush_size, "value", flags);
  tc_signal_follow(session, "changed", on_changed, self);
  tc_signal_follow(session, "switched", on_switched, self);
  tc_signal_follow(session->view, "notify::playing", show_playing, self);
}

TcCanvas *tc_viewer_get_canvas(TcViewer *self) {
  return self->canvas;
}

static void tc_viewer_finalize(GObject *object) {
  g_clear_object(&TC_VIEWER(object)->session);
  G_OBJECT_CLASS(tc_viewer_parent_class)->finalize(object);
}

static void tc_viewer_class_init(TcViewerClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = tc_viewer_finalize;
  g_type_ensure(TC_TYPE_CANVAS);
  g_type_ensure(TC_TYPE_SKETCH);
  gtk_widget_class_set_template_from_resource(widget_class, TC_RESOURCES "ui/tc-viewer.ui");
#define BIND(name) gtk_widget_class_bind_template_child(widget_class, TcViewer, name)
  BIND(canvas);
  BIND(frame_strip);
  BIND(slice_strip);
  BIND(play_button);
  BIND(iteration_box);
  BIND(against_button);
  BIND(speed_label);
  BIND(size_label);
  BIND(brush_size);
  BIND(against_menu);
}

static void tc_viewer_init(TcViewer *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
