#include "window/tc-window.h"

#include "model/tc-inquiry.h"
#include "model/tc-signal.h"
#include "window/tc-actions.h"
#include "window/tc-application.h"
#include "window/tc-keys.h"
#include "window/tc-panel.h"
#include "window/tc-questions.h"
#include "window/tc-start-page.h"
#include "window/tc-study-list.h"

#include <glib/gi18n.h>

G_DEFINE_FINAL_TYPE(TcWindow, tc_window, ADW_TYPE_APPLICATION_WINDOW)

static void forget_toast(TcWindow *self) {
  g_clear_weak_pointer(&self->toast);
}

void tc_window_tell(TcWindow *self, const char *message) {
  if (self->toast)
    adw_toast_dismiss(self->toast);
  GtkWidget *label =
      g_object_new(GTK_TYPE_LABEL, "label", message, "wrap", TRUE, "max-width-chars", 90, NULL);
  g_set_weak_pointer(&self->toast, g_object_new(ADW_TYPE_TOAST, "custom-title", label, NULL));
  tc_signal_follow(self->toast, "dismissed", forget_toast, self);
  adw_toast_overlay_add_toast(self->toasts, self->toast);
}

void tc_window_report(TcWindow *self, const char *heading, const char *message) {
  g_autofree char *valid = g_utf8_make_valid(message, -1);
  GtkWidget *dialog = adw_message_dialog_new(GTK_WINDOW(self), heading, valid);
  adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", _("_Close"));
  adw_message_dialog_set_default_response(ADW_MESSAGE_DIALOG(dialog), "close");
  g_object_set(dialog, "title", heading, "destroy-with-parent", TRUE, NULL);
  gtk_window_present(GTK_WINDOW(dialog));
}

static void on_failed(TcWindow *self, const char *message) {
  tc_window_report(self, _("Could Not Open It"), message);
}

static char *describe_activity(const TcDocument *opening) {
  if (!opening || opening->activity == TC_ACTIVITY_OPENING ||
      opening->activity == TC_ACTIVITY_LOADING)
    return g_strdup(_("Opening…"));
  return g_strdup_printf(opening->activity == TC_ACTIVITY_READING ? _("Reading: %d of %d slices")
                                                                  : _("Computing: %d of %d slices"),
                         opening->done, opening->total);
}

static char *describe_study(TcDocument *document) {
  const TcStudyInfo *info = tc_study_get_info(document->study);
  const TcGeometry *geometry = &info->geometry;
  GString *text = g_string_new(NULL);
  const char *facts[] = {
      info->patient.name && g_strcmp0(info->patient.name, info->patient.id) != 0 ? info->patient.id
                                                                                 : NULL,
      info->patient.study_date, tc_study_is_editable(document->study) ? NULL : _("Read-only")};
  for (gsize i = 0; i < G_N_ELEMENTS(facts); i++)
    if (facts[i])
      g_string_append_printf(text, "%s · ", facts[i]);
  g_string_append_printf(text, ngettext("%d slice", "%d slices", geometry->slices),
                         geometry->slices);
  g_string_append(text, " · ");
  g_string_append_printf(text, ngettext("%d frame", "%d frames", geometry->frames),
                         geometry->frames);
  return g_string_free(text, FALSE);
}

static void show_progress(TcWindow *self) {
  TcDocument *document = self->session->document, *opening = self->session->opening;
  gboolean busy = opening || self->inquiry;
  g_autofree char *subtitle = busy       ? describe_activity(opening)
                              : document ? describe_study(document)
                                         : NULL;
  adw_window_title_set_subtitle(self->title, subtitle);
  gtk_widget_set_visible(self->cancel_button, busy);
  gtk_widget_set_visible(GTK_WIDGET(self->progress),
                         opening && opening->activity == TC_ACTIVITY_COMPUTING);
  if (opening && opening->total > 0)
    gtk_progress_bar_set_fraction(self->progress, (opening->done + 0.2) / (opening->total + 0.2));
  gtk_stack_set_visible_child_name(self->pages, document ? "study" : busy ? "busy" : "start");
  tc_actions_update(self);
}

static void show_review(TcWindow *self) {
  TcDocument *document = self->session->document;
  g_autofree char *title = document ? tc_document_get_title(document) : g_strdup("Tricine");
  adw_window_title_set_title(self->title, title);
  gtk_widget_set_visible(self->panel_button, document != NULL);
  gtk_widget_set_visible(self->review_box, document && document->complete);
  if (document)
    tc_status_label_show(self->status_label, document->review->status);
  show_progress(self);
}

static void on_loaded(TcWindow *self) {
  TcDocument *document = self->session->document;
  if (document->request->path)
    tc_start_page_remember(document->path);
}

static void on_listed(TcWindow *self) {
  if (!self->session->opening)
    tc_study_list_open_first(TC_STUDY_LIST(self->study_list));
}

static void on_inquired(gpointer owner, gpointer data, const GError *error) {
  TcWindow *self = owner;
  TcInquiry *inquiry = data;
  if (self->inquiry != inquiry)
    return;
  self->inquiry = NULL;
  if (error) {
    on_failed(self, error->message);
  } else if (inquiry->members) {
    tc_library_list(self->library, inquiry->members);
    gtk_widget_set_visible(self->list_button, TRUE);
    gtk_widget_set_visible(self->study_list, TRUE);
  } else if (inquiry->stacks) {
    tc_ask_series(self, inquiry);
  } else if (inquiry->lacks_spacing) {
    tc_ask_spacing(self, inquiry);
  } else {
    tc_session_open(self->session, inquiry->request);
  }
  show_progress(self);
}

void tc_window_inquire(TcWindow *self, const TcRequest *request) {
  self->inquiry = tc_inquiry_new(request);
  tc_job_start(self, tc_inquiry_run, on_inquired, self->inquiry, (GDestroyNotify)tc_inquiry_free);
  show_progress(self);
}

void tc_window_open_path(TcWindow *self, const char *path) {
  g_autoptr(TcRequest) request = tc_request_new(path);
  tc_window_inquire(self, request);
}

void tc_window_cancel(TcWindow *self) {
  self->inquiry = NULL;
  tc_session_cancel(self->session);
}

static gboolean on_drop(TcWindow *self, const GValue *value) {
  const char *path = g_file_peek_path(g_value_get_object(value));
  if (path)
    tc_window_open_path(self, path);
  return path != NULL;
}

TcWindow *tc_window_new(GtkApplication *application) {
  TcWindow *self = g_object_new(TC_TYPE_WINDOW, "application", application, NULL);
  tc_keys_install(self);
  return self;
}

/* Also when the application removes a window that something else still holds. */
static void tc_window_unrealize(GtkWidget *widget) {
  TcWindow *self = TC_WINDOW(widget);
  self->inquiry = NULL;
  gtk_window_set_focus(GTK_WINDOW(self), NULL); /* which takes what was being typed */
  if (self->learning)
    gtk_window_destroy(self->learning);
  tc_library_list(self->library, NULL);
  tc_session_close(self->session);
  GTK_WIDGET_CLASS(tc_window_parent_class)->unrealize(widget);
}

static void tc_window_dispose(GObject *object) {
  TcWindow *self = TC_WINDOW(object);
  G_OBJECT_CLASS(tc_window_parent_class)->dispose(object);
  g_clear_weak_pointer(&self->toast);
  g_clear_weak_pointer(&self->learning);
  g_clear_object(&self->library);
  g_clear_object(&self->session);
}

static void tc_window_class_init(TcWindowClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = tc_window_dispose;
  widget_class->unrealize = tc_window_unrealize;
  g_type_ensure(TC_TYPE_PANEL);
  g_type_ensure(TC_TYPE_START_PAGE);
  g_type_ensure(TC_TYPE_STUDY_LIST);
  g_type_ensure(TC_TYPE_VIEWER);
  gtk_widget_class_set_template_from_resource(widget_class, TC_RESOURCES "ui/tc-window.ui");
#define BIND(name) gtk_widget_class_bind_template_child(widget_class, TcWindow, name)
  BIND(title);
  BIND(toasts);
  BIND(pages);
  BIND(progress);
  BIND(cancel_button);
  BIND(review_box);
  BIND(status_label);
  BIND(list_button);
  BIND(panel_button);
  BIND(start_page);
  BIND(study_list);
  BIND(panel);
  BIND(viewer);
  BIND(recent_menu);
}

static void tc_window_init(TcWindow *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  self->session = tc_session_new();
  self->library = tc_library_new(self->session);
  tc_viewer_set_session(self->viewer, self->session);
  tc_panel_set_session(TC_PANEL(self->panel), self->session);
  tc_study_list_set_library(TC_STUDY_LIST(self->study_list), self->library, self->session);
  tc_start_page_set_menu(TC_START_PAGE(self->start_page), self->recent_menu);
  tc_actions_install(self);
  tc_signal_follow(self->session, "changed", show_progress, self);
  tc_signal_follow(self->session, "reviewed", show_review, self);
  tc_signal_follow(self->session, "loaded", on_loaded, self);
  tc_signal_follow(self->session, "failed", on_failed, self);
  tc_signal_follow(self->session, "notice", tc_window_tell, self);
  tc_signal_follow(self->library, "listed", on_listed, self);

  GtkDropTarget *target = gtk_drop_target_new(G_TYPE_FILE, GDK_ACTION_COPY);
  tc_signal_follow(target, "drop", on_drop, self);
  gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(target));
  show_review(self);
}
