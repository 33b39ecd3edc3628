#include "window/tc-canvas.h"

#include "draw/tc-text.h"
#include "model/tc-signal.h"
#include "view/tc-captions.h"
#include "view/tc-pointer-drawing.h"
#include "view/tc-scene-drawing.h"

#include <math.h>

#define WHEEL_ZOOM 1.15
#define FOCUS_CLICK_US                                                                             \
  150000 /* a press this soon after the window gained focus is what gave it                        \
          */
#define READOUT_HEIGHT 22
#define READOUT_RISE 50

struct _TcCanvas {
  GtkWidget parent;
  TcSession *session;
  TcPointer *pointer;
  GskRenderNode *scene; /* kept, so that a moving pointer redraws only itself */
  int scene_scale;
  double wheel; /* the part of a step that a touchpad has scrolled */
  gint64 focused_us;
};

G_DEFINE_FINAL_TYPE(TcCanvas, tc_canvas, GTK_TYPE_WIDGET)

static graphene_rect_t to_graphene(TcRect rect) {
  return GRAPHENE_RECT_INIT(rect.x, rect.y, rect.width, rect.height);
}

static void append_texture(cairo_surface_t *picture, TcRect area, gpointer snapshot) {
  int height = cairo_image_surface_get_height(picture),
      stride = cairo_image_surface_get_stride(picture);
  g_autoptr(GBytes) bytes = g_bytes_new_with_free_func(
      cairo_image_surface_get_data(picture), (gsize)height * stride,
      (GDestroyNotify)cairo_surface_destroy, cairo_surface_reference(picture));
  g_autoptr(GdkTexture) texture = gdk_memory_texture_new(cairo_image_surface_get_width(picture),
                                                         height, GDK_MEMORY_DEFAULT, bytes, stride);
  graphene_rect_t bounds = to_graphene(area);
  gtk_snapshot_append_texture(snapshot, texture, &bounds);
}

/* What a picture leaves unpainted is transparent to GTK. */
static void append_picture(cairo_surface_t *picture, TcRect area, gpointer snapshot) {
  graphene_rect_t bounds = to_graphene(area);
  gtk_snapshot_append_color(snapshot, &(GdkRGBA){0, 0, 0, 1}, &bounds);
  append_texture(picture, area, snapshot);
}

/* A Cairo node would only record the overlays, and draw them anew whenever the pointer moves. */
static GskRenderNode *draw_scene(TcCanvas *self, const TcScene *scene) {
  TcRect whole = {0, 0, self->pointer->width, self->pointer->height};
  int scale = self->scene_scale;
  g_autoptr(cairo_surface_t) overlays =
      cairo_image_surface_create(CAIRO_FORMAT_ARGB32, whole.width * scale, whole.height * scale);
  cairo_surface_set_device_scale(overlays, scale, scale);
  g_autoptr(cairo_t) cr = cairo_create(overlays);
  GtkSnapshot *snapshot = gtk_snapshot_new();
  /* Interpolated images gain nothing from a finer screen, unless their pixels are to be seen. */
  tc_scene_draw(cr, scene,
                &(TcTarget){whole.width, whole.height, scene->view->pixels ? scale : 1,
                            append_picture, snapshot});
  cairo_surface_flush(overlays);
  append_texture(overlays, whole, snapshot);
  return gtk_snapshot_free_to_node(snapshot);
}

static void append_readout(GtkSnapshot *snapshot, const TcPointer *pointer) {
  g_autofree char *text = tc_describe_pointer(pointer);
  if (!text)
    return;
  double y = pointer->height - READOUT_RISE;
  g_autoptr(cairo_t) cr = gtk_snapshot_append_cairo(
      snapshot, &GRAPHENE_RECT_INIT(0, y, pointer->width, READOUT_HEIGHT));
  TcTextStyle style = {TC_CAPTION_SIZE, tc_colour(0xF2F2F2), .align_y = 0.5};
  tc_draw_plate(cr, (TcRect){4, y, tc_measure_text(cr, &style, text).width + 14, READOUT_HEIGHT});
  tc_draw_text(cr, &style, 11, y + READOUT_HEIGHT / 2.0, text);
}

static void tc_canvas_snapshot(GtkWidget *widget, GtkSnapshot *snapshot) {
  TcCanvas *self = TC_CANVAS(widget);
  TcScene scene = tc_session_get_scene(self->session);
  if (!scene.contents)
    return;
  if (!self->scene || self->scene_scale != gtk_widget_get_scale_factor(widget)) {
    g_clear_pointer(&self->scene, gsk_render_node_unref);
    self->scene_scale = gtk_widget_get_scale_factor(widget);
    self->scene = draw_scene(self, &scene);
  }
  gtk_snapshot_append_node(snapshot, self->scene);
  graphene_rect_t bounds = to_graphene(tc_tool_get_bounds(self->pointer));
  if (bounds.size.width > 0) {
    g_autoptr(cairo_t) cr = gtk_snapshot_append_cairo(snapshot, &bounds);
    tc_draw_tool(cr, self->pointer);
  }
  append_readout(snapshot, self->pointer);
}

static void redraw(TcCanvas *self) {
  g_clear_pointer(&self->scene, gsk_render_node_unref);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void tc_canvas_size_allocate(GtkWidget *widget, int width, int height,
                                    G_GNUC_UNUSED int baseline) {
  TcCanvas *self = TC_CANVAS(widget);
  if (width == self->pointer->width && height == self->pointer->height)
    return;
  self->pointer->width = width;
  self->pointer->height = height;
  redraw(self);
}

static void on_motion(TcCanvas *self, double x, double y) {
  tc_pointer_move(self->pointer, x, y);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void on_leave(TcCanvas *self) {
  self->pointer->inside = FALSE;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void on_press(TcCanvas *self, double x, double y, GtkGestureSingle *gesture) {
  GtkWidget *widget = GTK_WIDGET(self);
  guint button = gtk_gesture_single_get_current_button(gesture);
  GdkModifierType state =
      gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(gesture));
  gboolean gives_focus = !gtk_window_is_active(GTK_WINDOW(gtk_widget_get_root(widget))) ||
                         g_get_monotonic_time() - self->focused_us < FOCUS_CLICK_US;
  gtk_widget_grab_focus(widget);
  on_motion(self, x, y);
  if (button <= TC_BUTTON_RIGHT &&
      !(gives_focus && button == TC_BUTTON_LEFT && tc_mode_edits(self->session->view->tool)))
    tc_pointer_press(self->pointer, button, (state & GDK_SHIFT_MASK) != 0);
}

/* GTK hands over one motion for each frame that it draws. A stroke needs those between as well. */
static void on_drag(TcCanvas *self, double across, double down, GtkGestureDrag *gesture) {
  double x, y, surface_x, surface_y;
  gtk_gesture_drag_get_start_point(gesture, &x, &y);
  GdkEvent *event = gtk_event_controller_get_current_event(GTK_EVENT_CONTROLLER(gesture));
  guint count = 0;
  g_autofree GdkTimeCoord *history = self->pointer->drag == TC_DRAG_STROKE && event &&
                                             gdk_event_get_event_type(event) == GDK_MOTION_NOTIFY
                                         ? gdk_event_get_history(event, &count)
                                         : NULL;
  for (guint i = 0; i < count && gdk_event_get_position(event, &surface_x, &surface_y); i++)
    tc_pointer_move(self->pointer, x + across + history[i].axes[GDK_AXIS_X] - surface_x,
                    y + down + history[i].axes[GDK_AXIS_Y] - surface_y);
  on_motion(self, x + across, y + down);
}

static void on_hover(TcCanvas *self, double x, double y) {
  if (self->pointer->drag == TC_DRAG_NONE)
    on_motion(self, x, y);
}

static void on_release(TcCanvas *self) {
  tc_pointer_release(self->pointer);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void on_click(TcCanvas *self, int presses) {
  if (presses == 2)
    tc_pointer_double_click(self->pointer);
}

static gboolean on_scroll(TcCanvas *self, double across, double down,
                          GtkEventController *controller) {
  GdkModifierType state = gtk_event_controller_get_current_event_state(controller);
  gboolean fine = gtk_event_controller_scroll_get_unit(GTK_EVENT_CONTROLLER_SCROLL(controller)) ==
                  GDK_SCROLL_UNIT_SURFACE;
  double steps = (fabs(across) > fabs(down) ? across : down) / (fine ? 25 : 1);
  if (state & GDK_CONTROL_MASK) {
    tc_pointer_zoom(self->pointer, pow(WHEEL_ZOOM, -steps));
    return TRUE;
  }
  gboolean frames = state & GDK_SHIFT_MASK || fabs(across) > fabs(down);
  const char *const actions[2][2] = {{"win.towards-base", "win.towards-apex"},
                                     {"win.previous-frame", "win.next-frame"}};
  double whole;
  self->wheel = modf(self->wheel + steps, &whole);
  for (int i = 0; i < fabs(whole); i++)
    gtk_widget_activate_action(GTK_WIDGET(self), actions[frames][whole > 0], NULL);
  return TRUE;
}

static void note_focus(TcCanvas *self) {
  self->focused_us = g_get_monotonic_time();
}

static void tc_canvas_root(GtkWidget *widget) {
  GTK_WIDGET_CLASS(tc_canvas_parent_class)->root(widget);
  tc_signal_follow(gtk_widget_get_root(widget), "notify::is-active", note_focus, widget);
}

static void show_tool(TcCanvas *self) {
  gtk_widget_set_cursor_from_name(GTK_WIDGET(self),
                                  self->session->view->tool == TC_MODE_LOOK ? NULL : "crosshair");
}

gboolean tc_canvas_cancel(TcCanvas *self) {
  return tc_pointer_cancel(self->pointer);
}

void tc_canvas_zoom(TcCanvas *self, double factor) {
  tc_pointer_zoom(self->pointer, factor);
}

void tc_canvas_set_session(TcCanvas *self, TcSession *session) {
  self->session = g_object_ref(session);
  self->pointer = tc_pointer_new(session);
  tc_signal_follow(session, "changed", redraw, self);
  tc_signal_follow(session, "switched", tc_canvas_cancel, self);
  tc_signal_follow(session->view, "notify::tool", show_tool, self);
}

static void tc_canvas_finalize(GObject *object) {
  TcCanvas *self = TC_CANVAS(object);
  g_clear_pointer(&self->scene, gsk_render_node_unref);
  g_clear_pointer(&self->pointer, tc_pointer_free);
  g_clear_object(&self->session);
  G_OBJECT_CLASS(tc_canvas_parent_class)->finalize(object);
}

static void tc_canvas_class_init(TcCanvasClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = tc_canvas_finalize;
  widget_class->snapshot = tc_canvas_snapshot;
  widget_class->size_allocate = tc_canvas_size_allocate;
  widget_class->root = tc_canvas_root;
  gtk_widget_class_set_css_name(widget_class, "canvas");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static gpointer add_controller(TcCanvas *self, gpointer controller) {
  gtk_widget_add_controller(GTK_WIDGET(self), controller);
  return controller;
}

static void tc_canvas_init(TcCanvas *self) {
  gtk_widget_set_focusable(GTK_WIDGET(self), TRUE);
  gtk_widget_set_overflow(GTK_WIDGET(self), GTK_OVERFLOW_HIDDEN);
  GtkEventController *motion = add_controller(self, gtk_event_controller_motion_new());
  tc_signal_follow(motion, "motion", on_hover, self);
  tc_signal_follow(motion, "leave", on_leave, self);
  tc_signal_follow(add_controller(self, gtk_gesture_click_new()), "released", on_click, self);
  GtkGestureSingle *drag = add_controller(self, gtk_gesture_drag_new());
  gtk_gesture_single_set_button(drag, 0);
  tc_signal_follow(drag, "drag-begin", on_press, self);
  tc_signal_follow(drag, "drag-update", on_drag, self);
  tc_signal_follow(drag, "drag-end", on_release, self);
  tc_signal_follow(
      add_controller(self, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES)),
      "scroll", on_scroll, self);
}
