#include "model/tc-view-state.h"

#include "measure/tc-segments.h"
#include "model/tc-signal.h"

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

G_DEFINE_FINAL_TYPE(TcViewState, tc_view_state, G_TYPE_OBJECT)

/* Every property is an int: a switch, a choice, or else a number from `least` to `most`. */
typedef struct {
  const char *name;
  gsize offset;
  int initial, least, most;
  const char *choices; /* in the order of the enum, with a space between */
} Setting;

#define AT(field) G_STRUCT_OFFSET(TcViewState, field)
#define SWITCH(name, field, initial)                                                               \
  { name, AT(field), initial, FALSE, TRUE, NULL }
#define NUMBER(name, field, initial, least, most)                                                  \
  { name, AT(field), initial, least, most, NULL }
#define CHOICE(name, field, initial, choices)                                                      \
  { name, AT(field), initial, 0, 0, choices }

static const Setting settings[] = {
    NUMBER("slice", slice, 0, 0, G_MAXINT),
    NUMBER("frame", frame, 0, 0, G_MAXINT),
    NUMBER("iteration", iteration, TC_ITERATION_LAST, TC_ITERATION_REFERENCE, G_MAXINT),
    NUMBER("other-iteration", other_iteration, TC_ITERATION_ZERO_FILLED, TC_ITERATION_REFERENCE,
           G_MAXINT),
    CHOICE("layout", layout, TC_PANES_SLICE, "slice stack phases compare iterations"),
    CHOICE("image", image, TC_IMAGE_MAGNITUDE,
           "magnitude phase kspace augmented template corrected"),
    CHOICE("framing", framing, TC_FRAMING_HEART, "heart image free"),
    SWITCH("playing", playing, FALSE),
    NUMBER("speed", speed, 100, 10, 200),
    SWITCH("flick", flick, FALSE),
    SWITCH("pixels", pixels, FALSE),
    SWITCH("hide-overlays", hide_overlays, FALSE),
    SWITCH("contours", contours, TRUE),
    SWITCH("fill", fill, FALSE),
    SWITCH("prediction", prediction, FALSE),
    SWITCH("segments", segments, FALSE),
    SWITCH("grid", grid, FALSE),
    SWITCH("arrows", arrows, FALSE),
    SWITCH("inverse", inverse, FALSE),
    NUMBER("grid-spacing", grid_spacing, 4, 2, 32),
    CHOICE("map", map, TC_MAP_NONE, "none displacement jacobian circumferential radial"),
    CHOICE("origin", origin, TC_ORIGIN_ED, "ed frame template"),
    NUMBER("origin-frame", origin_frame, 0, 0, G_MAXINT),
    SWITCH("long-axis", long_axis, TRUE),
    NUMBER("long-axis-index", long_axis_index, 0, 0, G_MAXINT),
    SWITCH("profile", profile, FALSE),
    NUMBER("segment", segment, -1, -1, TC_N_SEGMENTS - 1),
    CHOICE("tool", tool, TC_MODE_LOOK, "look brush eraser lasso nudge track line"),
    CHOICE("label", label, TC_LABEL_LV, "none rv myocardium lv"),
    NUMBER("brush-size", brush_size, 6, 1, TC_LARGEST_BRUSH),
};

static int *get_field(GObject *object, guint id) {
  return G_STRUCT_MEMBER_P(object, settings[id - 1].offset);
}

static void tc_view_state_get_property(GObject *object, guint id, GValue *value,
                                       G_GNUC_UNUSED GParamSpec *spec) {
  if (G_VALUE_HOLDS_ENUM(value))
    g_value_set_enum(value, *get_field(object, id));
  else if (G_VALUE_HOLDS_BOOLEAN(value))
    g_value_set_boolean(value, *get_field(object, id));
  else
    g_value_set_int(value, *get_field(object, id));
}

static void tc_view_state_set_property(GObject *object, guint id, const GValue *value,
                                       GParamSpec *spec) {
  int number = G_VALUE_HOLDS_ENUM(value)      ? g_value_get_enum(value)
               : G_VALUE_HOLDS_BOOLEAN(value) ? g_value_get_boolean(value)
                                              : g_value_get_int(value);
  if (number == *get_field(object, id))
    return;
  *get_field(object, id) = number;
  g_object_notify_by_pspec(object, spec);
}

static void tc_view_state_dispatch_properties_changed(GObject *object, guint count,
                                                      GParamSpec **specs) {
  G_OBJECT_CLASS(tc_view_state_parent_class)->dispatch_properties_changed(object, count, specs);
  tc_view_state_changed(TC_VIEW_STATE(object));
}

static GType register_choices(const Setting *setting) {
  g_auto(GStrv) words = g_strsplit(setting->choices, " ", -1);
  GEnumValue *values = g_new0(GEnumValue, g_strv_length(words) + 1);
  for (int i = 0; words[i]; i++)
    values[i] = (GEnumValue){i, g_intern_string(words[i]), g_intern_string(words[i])};
  g_autofree char *name = g_strconcat("TcViewState-", setting->name, NULL);
  return g_enum_register_static(g_intern_string(name), values);
}

static GParamSpec *make_spec(const Setting *setting) {
  GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | G_PARAM_EXPLICIT_NOTIFY;
  if (setting->choices)
    return g_param_spec_enum(setting->name, NULL, NULL, register_choices(setting), setting->initial,
                             flags);
  if (setting->most == TRUE)
    return g_param_spec_boolean(setting->name, NULL, NULL, setting->initial, flags);
  return g_param_spec_int(setting->name, NULL, NULL, setting->least, setting->most,
                          setting->initial, flags);
}

static void tc_view_state_class_init(TcViewStateClass *class) {
  GObjectClass *object_class = G_OBJECT_CLASS(class);
  object_class->get_property = tc_view_state_get_property;
  object_class->set_property = tc_view_state_set_property;
  object_class->dispatch_properties_changed = tc_view_state_dispatch_properties_changed;
  for (guint i = 0; i < G_N_ELEMENTS(settings); i++)
    g_object_class_install_property(object_class, i + 1, make_spec(&settings[i]));
  tc_signal_new(class, "changed", G_TYPE_NONE);
}

static void tc_view_state_init(TcViewState *self) {
  for (guint i = 0; i < G_N_ELEMENTS(settings); i++)
    *get_field(G_OBJECT(self), i + 1) = settings[i].initial;
  self->white = 1;
}

gboolean tc_mode_edits(TcMode tool) {
  return tool >= TC_MODE_BRUSH && tool <= TC_MODE_NUDGE;
}

TcViewState *tc_view_state_new(void) {
  return g_object_new(TC_TYPE_VIEW_STATE, NULL);
}

TcViewState *tc_view_state_copy(const TcViewState *self) {
  TcViewState *copy = tc_view_state_new();
  memcpy(&copy->parent + 1, &self->parent + 1, sizeof *self - sizeof self->parent);
  return copy;
}

void tc_view_state_changed(TcViewState *self) {
  g_signal_emit_by_name(self, "changed");
}

gboolean tc_view_state_set_choice(TcViewState *self, const char *property, const char *text,
                                  GError **error) {
  GParamSpec *spec = g_object_class_find_property(G_OBJECT_GET_CLASS(self), property);
  const GEnumValue *value = g_enum_get_value_by_nick(G_PARAM_SPEC_ENUM(spec)->enum_class, text);
  if (!value) {
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, _("“%s” is no choice for --%s"),
                text, property);
    return FALSE;
  }
  g_object_set(self, property, value->value, NULL);
  return TRUE;
}

void tc_view_state_step_frame(TcViewState *self, int step, int frames) {
  g_object_set(self, "playing", FALSE, "frame", ((self->frame + step) % frames + frames) % frames,
               NULL);
}

void tc_view_state_step_slice(TcViewState *self, int step, int slices) {
  g_object_set(self, "slice", CLAMP(self->slice + step, 0, slices - 1), NULL);
}

void tc_view_state_set_camera(TcViewState *self, TcCamera camera) {
  self->camera = camera;
  g_object_set(self, "framing", TC_FRAMING_FREE, NULL);
  tc_view_state_changed(self);
}

void tc_view_state_adjust_grey(TcViewState *self, double wider, double darker) {
  double width = CLAMP((self->white - self->black) * exp(2 * wider), 0.01, 20);
  double level = (self->white + self->black) / 2 + darker * MAX(width, 0.25);
  self->black = level - width / 2;
  self->white = level + width / 2;
  tc_view_state_changed(self);
}

void tc_view_state_reset_grey(TcViewState *self) {
  self->black = 0;
  self->white = 1;
  tc_view_state_changed(self);
}

int tc_view_state_get_origin(const TcViewState *self, int ed_frame) {
  if (self->origin == TC_ORIGIN_TEMPLATE)
    return TC_TEMPLATE;
  return self->origin == TC_ORIGIN_FRAME ? self->origin_frame : MAX(ed_frame, 0);
}

#define PLACE_TYPE "(iii(dddd)dd)"

char *tc_view_state_save_place(const TcViewState *self) {
  TcCamera camera = self->framing == TC_FRAMING_FREE ? self->camera : (TcCamera){0};
  g_autoptr(GVariant) place = g_variant_ref_sink(
      g_variant_new(PLACE_TYPE, self->slice, self->frame, self->framing, camera.centre.x,
                    camera.centre.y, camera.width, camera.height, self->black, self->white));
  return g_variant_print(place, FALSE);
}

gboolean tc_view_state_restore_place(TcViewState *self, const char *place,
                                     const TcGeometry *geometry) {
  int slice = geometry->slices / 2, frame = 0, framing = TC_FRAMING_HEART;
  double x = 0, y = 0, width = 0, height = 0, black = 0, white = 1;
  g_autoptr(GVariant) parsed =
      place ? g_variant_parse(G_VARIANT_TYPE(PLACE_TYPE), place, NULL, NULL, NULL) : NULL;
  if (parsed)
    g_variant_get(parsed, PLACE_TYPE, &slice, &frame, &framing, &x, &y, &width, &height, &black,
                  &white);
  gboolean has_camera = fabs(x) + fabs(y) + width + height < 1e5 && width >= 1 && height >= 1;
  gboolean has_grey = fabs(black) + fabs(white) < 1e3 && white - black > 1e-3;
  if (framing != TC_FRAMING_IMAGE)
    framing = has_camera ? TC_FRAMING_FREE : TC_FRAMING_HEART;
  self->camera = has_camera ? (TcCamera){{x, y}, width, height} : (TcCamera){0};
  self->black = has_grey ? black : 0;
  self->white = has_grey ? white : 1;
  self->tracked.set = self->line_set = FALSE;
  g_object_set(self, "slice", CLAMP(slice, 0, geometry->slices - 1), "frame",
               CLAMP(frame, 0, geometry->frames - 1), "framing", framing, "iteration",
               TC_ITERATION_LAST, "origin-frame", 0, "long-axis-index", 0, "flick", FALSE,
               "segment", -1, NULL);
  return parsed != NULL;
}
