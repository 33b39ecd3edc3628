#include "window/tc-panel.h"

#include "base/tc-note.h"
#include "model/tc-signal.h"
#include "window/tc-application.h"
#include "window/tc-panel-charts.h"
#include "window/tc-patient-form.h"
#include "window/tc-value-table.h"

#include <glib/gi18n.h>
#include <math.h>

struct _TcPanel {
  GtkBox parent;
  TcSession *session;

  GtkStackPage *checks_page;
  GtkLabel *lv_ef, *rv_ef, *ranges_note, *scores_note, *balance, *facts;
  GtkGrid *table;
  TcPatientForm *patient;
  GtkDropDown *regional_kind;
  TcSketch *volume_chart, *strain_chart, *bullseye, *psnr_chart, *ssim_chart, *dice_chart;
  GtkWidget *scores;
  GtkListBox *warnings;
};

G_DEFINE_FINAL_TYPE(TcPanel, tc_panel, GTK_TYPE_BOX)

static void add_line(GString *text, const char *line) {
  g_string_append_printf(text, "%s%s", text->len > 0 ? "\n" : "", line);
}

static void add_quantity(GString *text, const TcAnalysis *analysis, TcQuantity quantity) {
  if (!analysis || isnan(analysis->measurements.values[quantity]))
    return;
  g_autofree char *value = tc_quantity_format(quantity, analysis->measurements.values[quantity]);
  g_autofree char *line = g_strdup_printf(_("%s: %s %s"), tc_quantity_name(quantity), value,
                                          tc_quantity_unit(quantity));
  add_line(text, line);
}

static void show_conventions(TcPanel *self, const TcDocument *document) {
  const TcAnalysis *analysis = document->contents->analysis;
  g_autoptr(GString) text = g_string_new(NULL);
  add_quantity(text, analysis, TC_BSA);
  if (analysis && !isnan(analysis->normals[TC_LV_EF].low))
    for (TcSource source = 0; source < TC_N_SOURCES; source++)
      add_line(text, tc_source_describe(source));
  else if (analysis)
    add_line(text, document->review->choices.sex == TC_SEX_UNKNOWN
                       ? _("Normal ranges need the patient’s sex.")
                       : _("Normal ranges need a stack that covers the whole heart."));
  add_line(text, _("Papillary muscles count as cavity. For research only."));
  gtk_label_set_text(self->ranges_note, text->str);
}

static void show_warnings(TcPanel *self, const TcAnalysis *analysis) {
  for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(self->warnings, 0));)
    gtk_list_box_remove(self->warnings, GTK_WIDGET(row));
  guint count = analysis ? analysis->warnings->len : 0;
  for (guint i = 0; i < count; i++) {
    const TcWarning *warning = &g_array_index(analysis->warnings, TcWarning, i);
    g_autofree char *text = tc_warning_describe(warning);
    gboolean leads = warning->slice >= 0 || warning->frame >= 0;
    GtkBox *box = g_object_new(GTK_TYPE_BOX, "spacing", 8, NULL);
    gtk_box_append(box, g_object_new(GTK_TYPE_IMAGE, "icon-name", "dialog-warning-symbolic",
                                     "css-classes", (const char *[]){"warning", NULL}, NULL));
    gtk_box_append(box, g_object_new(GTK_TYPE_LABEL, "label", text, "wrap", TRUE, "xalign", 0.0,
                                     "hexpand", TRUE, NULL));
    if (leads)
      gtk_box_append(box, gtk_image_new_from_icon_name("go-next-symbolic"));
    gtk_list_box_append(self->warnings, g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box,
                                                     "activatable", leads, NULL));
  }
  g_autofree char *title =
      count > 0 ? g_strdup_printf(_("Checks (%u)"), count) : g_strdup(_("Checks"));
  gtk_stack_page_set_title(self->checks_page, title);
  gtk_widget_set_visible(GTK_WIDGET(self->warnings), analysis != NULL);

  g_autoptr(GString) balance = g_string_new(NULL);
  add_quantity(balance, analysis, TC_MASS_DIFFERENCE);
  add_quantity(balance, analysis, TC_SV_DIFFERENCE);
  gtk_label_set_text(self->balance, balance->str);
}

static void on_warning_activated(TcPanel *self, GtkListBoxRow *row) {
  const TcAnalysis *analysis = self->session->document->contents->analysis;
  TcWarning warning = g_array_index(analysis->warnings, TcWarning, gtk_list_box_row_get_index(row));
  if (warning.check == TC_CHECK_FOLD)
    g_object_set(self->session->view, "map", TC_MAP_JACOBIAN, NULL);
  tc_session_go_to(self->session, warning.slice, warning.frame);
}

static void show_facts(TcPanel *self, const TcDocument *document) {
  const TcStudyInfo *info = tc_study_get_info(document->study);
  const TcReview *review = document->review;
  g_autoptr(GString) text = g_string_new(NULL);
  g_autoptr(GDateTime) utc =
      review->approved_at ? g_date_time_new_from_iso8601(review->approved_at, NULL) : NULL;
  g_autoptr(GDateTime) local = utc ? g_date_time_to_local(utc) : NULL;
  g_autofree char *when = local ? g_date_time_format(local, "%F %R") : NULL;
  if (when)
    g_string_append_printf(text, _("Approved by %s on %s\n"), review->approved_by, when);
  if (review->flag_comment)
    g_string_append_printf(text, _("Flagged: %s\n"), review->flag_comment);
  g_autofree char *path = g_filename_display_name(document->path);
  g_string_append_printf(text, _("Input: %s, %d × %d\nModel: %s\nKept in: %s"), info->format,
                         info->geometry.nx, info->geometry.ny, info->model_name, path);
  for (char **note = info->notes; *note; note++) {
    g_autofree char *translated = tc_note_translate(*note);
    g_string_append_printf(text, "\n\n%s", translated);
  }
  gtk_label_set_text(self->facts, text->str);
}

static void want_scores(TcPanel *self) {
  gboolean any = gtk_widget_get_visible(GTK_WIDGET(self->psnr_chart)) ||
                 gtk_widget_get_visible(GTK_WIDGET(self->dice_chart));
  tc_session_want_scores(self->session, any && gtk_widget_get_mapped(self->scores));
}

static void on_switched(TcPanel *self) {
  TcDocument *document = self->session->document;
  const TcStudyInfo *info = document ? tc_study_get_info(document->study) : NULL;
  gboolean reference = info && info->has_reference,
           labels = info && (info->ed_labels || info->es_labels);
  gtk_widget_set_visible(GTK_WIDGET(self->psnr_chart), reference);
  gtk_widget_set_visible(GTK_WIDGET(self->ssim_chart), reference);
  gtk_widget_set_visible(GTK_WIDGET(self->dice_chart), labels);
  gtk_label_set_text(
      self->scores_note,
      reference || labels
          ? _("For the slice in view, by iteration; −1 is zero-filled and 0 view-shared. "
              "Simulated k-space flatters the scores.")
          : _("Scores need a reference or labels. Undersample a fully sampled cine to have one."));
  want_scores(self);
}

static void on_reviewed(TcPanel *self) {
  TcDocument *document = self->session->document;
  if (!document)
    return;
  const TcAnalysis *analysis = document->contents->analysis;
  tc_value_label_show(self->lv_ef, analysis, TC_LV_EF);
  tc_value_label_show(self->rv_ef, analysis, TC_RV_EF);
  tc_value_table_show(self->table, analysis);
  show_conventions(self, document);
  show_warnings(self, analysis);
  show_facts(self, document);
}

static void show_regional_kind(TcPanel *self) {
  tc_sketch_set_variant(self->bullseye, gtk_drop_down_get_selected(self->regional_kind));
}

static void set_up_chart(TcPanel *self, TcSketch *chart, const TcSketchKind *kind, int variant) {
  tc_sketch_set_up(chart, self->session, kind);
  tc_sketch_set_variant(chart, variant);
}

void tc_panel_set_session(TcPanel *self, TcSession *session) {
  self->session = g_object_ref(session);
  set_up_chart(self, self->volume_chart, &tc_curve_chart, TC_CURVE_VOLUME);
  set_up_chart(self, self->strain_chart, &tc_curve_chart, TC_CURVE_STRAIN);
  set_up_chart(self, self->bullseye, &tc_bullseye_chart, TC_REGIONAL_ED_THICKNESS);
  set_up_chart(self, self->psnr_chart, &tc_score_chart, TC_CHART_PSNR);
  set_up_chart(self, self->ssim_chart, &tc_score_chart, TC_CHART_SSIM);
  set_up_chart(self, self->dice_chart, &tc_score_chart, TC_CHART_DICE);
  tc_patient_form_set_session(self->patient, session);
  tc_signal_follow(session, "switched", on_switched, self);
  tc_signal_follow(session, "reviewed", on_reviewed, self);
  tc_signal_follow(self->warnings, "row-activated", on_warning_activated, self);
  tc_signal_follow(self->regional_kind, "notify::selected", show_regional_kind, self);
  g_signal_connect_object(self->scores, "map", G_CALLBACK(want_scores), self,
                          G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  g_signal_connect_object(self->scores, "unmap", G_CALLBACK(want_scores), self,
                          G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  gtk_drop_down_set_selected(self->regional_kind, TC_REGIONAL_CIRCUMFERENTIAL);
}

static void tc_panel_finalize(GObject *object) {
  g_clear_object(&TC_PANEL(object)->session);
  G_OBJECT_CLASS(tc_panel_parent_class)->finalize(object);
}

static void tc_panel_class_init(TcPanelClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = tc_panel_finalize;
  g_type_ensure(TC_TYPE_PATIENT_FORM);
  g_type_ensure(TC_TYPE_SKETCH);
  gtk_widget_class_set_template_from_resource(widget_class, TC_RESOURCES "ui/tc-panel.ui");
#define BIND(name) gtk_widget_class_bind_template_child(widget_class, TcPanel, name)
  BIND(checks_page);
  BIND(lv_ef);
  BIND(rv_ef);
  BIND(ranges_note);
  BIND(scores_note);
  BIND(balance);
  BIND(facts);
  BIND(table);
  BIND(patient);
  BIND(regional_kind);
  BIND(volume_chart);
  BIND(strain_chart);
  BIND(bullseye);
  BIND(psnr_chart);
  BIND(ssim_chart);
  BIND(dice_chart);
  BIND(scores);
  BIND(warnings);
}

static void tc_panel_init(TcPanel *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  tc_value_table_build(self->table);
  g_autoptr(GtkStringList) kinds = gtk_string_list_new(NULL);
  for (TcRegionalKind kind = 0; kind < TC_N_REGIONALS; kind++)
    gtk_string_list_take(
        kinds, g_strdup_printf(_("%s (%s)"), tc_regional_name(kind), tc_regional_unit(kind)));
  gtk_drop_down_set_model(self->regional_kind, G_LIST_MODEL(kinds));
}
