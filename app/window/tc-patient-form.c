#include "window/tc-patient-form.h"

#include "model/tc-review-commands.h"
#include "model/tc-signal.h"
#include "window/tc-application.h"

#include <glib/gi18n.h>
#include <math.h>

#define FIELDS 3

struct _TcPatientForm {
  GtkGrid parent;
  TcSession *session;
  gboolean filling;
  gboolean typed[FIELDS]; /* and not yet taken */
  GtkDropDown *sex;
  GtkWidget *entries[FIELDS];
};

G_DEFINE_FINAL_TYPE(TcPatientForm, tc_patient_form, GTK_TYPE_GRID)

static double *get_field(TcChoices *choices, int field) {
  return (double *[FIELDS]){&choices->height_cm, &choices->weight_kg,
                            &choices->heart_rate_bpm}[field];
}

static void fill(TcPatientForm *self) {
  TcDocument *document = self->session->document;
  if (!document)
    return;
  gtk_widget_set_sensitive(GTK_WIDGET(self),
                           document->complete && tc_study_is_editable(document->study));
  self->filling = TRUE;
  gtk_drop_down_set_selected(self->sex, document->review->choices.sex);
  for (int field = 0; field < FIELDS; field++) {
    double value = *get_field(&document->review->choices, field);
    g_autofree char *text = isnan(value) ? g_strdup("") : g_strdup_printf("%.4g", value);
    if (!self->typed[field])
      gtk_editable_set_text(GTK_EDITABLE(self->entries[field]), text);
  }
  self->filling = FALSE;
}

/* What was typed for one patient must not be taken for the next. */
static void forget_typing(TcPatientForm *self) {
  memset(self->typed, 0, sizeof self->typed);
}

static void note_typing(TcPatientForm *self, GtkWidget *entry) {
  for (int field = 0; field < FIELDS; field++)
    self->typed[field] |= !self->filling && entry == self->entries[field];
}

static void take(TcPatientForm *self) {
  TcDocument *document = self->session->document;
  if (self->filling || !document || !tc_document_is_editable(document))
    return;
  TcChoices choices = document->review->choices;
  gboolean changed = choices.sex != gtk_drop_down_get_selected(self->sex);
  g_autoptr(GError) error = NULL;
  choices.sex = gtk_drop_down_get_selected(self->sex);
  for (int field = 0; field < FIELDS; field++) {
    changed |= self->typed[field];
    if (self->typed[field] && !error)
      tc_number_parse(gtk_editable_get_text(GTK_EDITABLE(self->entries[field])),
                      get_field(&choices, field), &error);
  }
  forget_typing(self);
  if (error) {
    tc_session_notify(self->session, error->message);
    fill(self);
  } else if (changed) {
    tc_session_choose(self->session, &choices);
  }
}

/* Hands the keys back to the images. */
static void on_activate(TcPatientForm *self) {
  take(self);
  gtk_root_set_focus(gtk_widget_get_root(GTK_WIDGET(self)), NULL);
}

void tc_patient_form_set_session(TcPatientForm *self, TcSession *session) {
  self->session = g_object_ref(session);
  tc_signal_follow(session, "switched", forget_typing, self);
  tc_signal_follow(session, "reviewed", fill, self);
  tc_signal_follow(self->sex, "notify::selected", take, self);
  for (int field = 0; field < FIELDS; field++) {
    GtkEventController *focus = gtk_event_controller_focus_new();
    tc_signal_follow(focus, "leave", take, self);
    gtk_widget_add_controller(self->entries[field], focus);
    tc_signal_follow(self->entries[field], "changed", note_typing, self);
    tc_signal_follow(self->entries[field], "activate", on_activate, self);
  }
}

static void tc_patient_form_finalize(GObject *object) {
  g_clear_object(&TC_PATIENT_FORM(object)->session);
  G_OBJECT_CLASS(tc_patient_form_parent_class)->finalize(object);
}

static void tc_patient_form_class_init(TcPatientFormClass *class) {
  static const char *const names[FIELDS] = {"height", "weight", "heart_rate"};
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = tc_patient_form_finalize;
  gtk_widget_class_set_template_from_resource(widget_class, TC_RESOURCES "ui/tc-patient-form.ui");
  gtk_widget_class_bind_template_child(widget_class, TcPatientForm, sex);
  for (int field = 0; field < FIELDS; field++)
    gtk_widget_class_bind_template_child_full(widget_class, names[field], FALSE,
                                              G_STRUCT_OFFSET(TcPatientForm, entries) +
                                                  field * sizeof(GtkWidget *));
}

static void tc_patient_form_init(TcPatientForm *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
