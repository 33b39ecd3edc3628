#include "window/tc-sketch.h"

#include "model/tc-signal.h"

#include <adwaita.h>

#define FONT_SIZE 11.0

struct _TcSketch {
  GtkWidget parent;
  TcSession *session;
  const TcSketchKind *kind;
  int variant, frame;
};

G_DEFINE_FINAL_TYPE(TcSketch, tc_sketch, GTK_TYPE_WIDGET)

TcInk tc_sketch_get_ink(void) {
  return tc_ink(adw_style_manager_get_dark(adw_style_manager_get_default()), FONT_SIZE);
}

static cairo_rectangle_t get_area(TcSketch *self) {
  return (cairo_rectangle_t){0, 0, gtk_widget_get_width(GTK_WIDGET(self)),
                             gtk_widget_get_height(GTK_WIDGET(self))};
}

static void tc_sketch_snapshot(GtkWidget *widget, GtkSnapshot *snapshot) {
  TcSketch *self = TC_SKETCH(widget);
  TcScene scene = tc_session_get_scene(self->session);
  cairo_rectangle_t area = get_area(self);
  if (!scene.contents || area.width < 1 || area.height < 1)
    return;
  g_autoptr(cairo_t) cr =
      gtk_snapshot_append_cairo(snapshot, &GRAPHENE_RECT_INIT(0, 0, area.width, area.height));
  TcInk ink = tc_sketch_get_ink();
  self->kind->draw(cr, &ink, area, &scene, self->variant);
}

static void on_changed(TcSketch *self) {
  const TcViewState *view = self->session->view;
  if (!(self->kind->still && view->playing && view->frame != self->frame))
    gtk_widget_queue_draw(GTK_WIDGET(self));
  self->frame = view->frame;
}

static void pick(TcSketch *self, double x, double y) {
  TcInk ink = tc_sketch_get_ink();
  if (self->session->document)
    self->kind->pick(self->session, &ink, get_area(self), x, y, self->variant);
}

static void on_drag(TcSketch *self, double across, double down, GtkGestureDrag *gesture) {
  double x, y;
  gtk_gesture_drag_get_start_point(gesture, &x, &y);
  pick(self, x + across, y + down);
}

void tc_sketch_set_up(TcSketch *self, TcSession *session, const TcSketchKind *kind) {
  self->session = g_object_ref(session);
  self->kind = kind;
  tc_signal_follow(session, "changed", on_changed, self);
}

void tc_sketch_set_variant(TcSketch *self, int variant) {
  self->variant = variant;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void tc_sketch_finalize(GObject *object) {
  g_clear_object(&TC_SKETCH(object)->session);
  G_OBJECT_CLASS(tc_sketch_parent_class)->finalize(object);
}

static void tc_sketch_class_init(TcSketchClass *class) {
  G_OBJECT_CLASS(class)->finalize = tc_sketch_finalize;
  GTK_WIDGET_CLASS(class)->snapshot = tc_sketch_snapshot;
  gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_IMG);
}

static void tc_sketch_init(TcSketch *self) {
  GtkGesture *drag = gtk_gesture_drag_new();
  tc_signal_follow(drag, "drag-begin", pick, self);
  tc_signal_follow(drag, "drag-update", on_drag, self);
  gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(drag));
  tc_signal_follow(adw_style_manager_get_default(), "notify::dark", gtk_widget_queue_draw, self);
}
